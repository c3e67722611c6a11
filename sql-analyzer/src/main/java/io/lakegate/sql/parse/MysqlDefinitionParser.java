package io.lakegate.sql.parse;

import static io.lakegate.sql.parse.GrammarSupport.node;
import static io.lakegate.sql.parse.generated.PostgresGrammarConstants.IDENTIFIER;
import static io.lakegate.sql.parse.generated.PostgresGrammarConstants.STRING_CONSTANT;

import io.lakegate.api.error.GatewayException;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.MysqlValues;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;

/** Parses MySQL's statements that create, alter and drop databases and tables. */
final class MysqlDefinitionParser {
  private final MysqlTokens in;
  private final MysqlQueryParser queries;

  MysqlDefinitionParser(MysqlTokens in, MysqlQueryParser queries) {
    this.in = in;
    this.queries = queries;
  }

  /** Empty, with nothing read, for any other statement. */
  Optional<Command> parse() {
    Command command = null;
    if (in.skip("create", "database") || in.skip("create", "schema")) {
      boolean ifNotExists = in.skip("if", "not", "exists");
      command = new Command.CreateSchema(in.qualifiedName(), ifNotExists);
      skipEncoding();
    } else if (in.skip("drop", "database") || in.skip("drop", "schema")) {
      boolean ifExists = in.skip("if", "exists");
      command = new Command.DropSchema(in.qualifiedName(), ifExists, true);
    } else if (in.skip("create", "table")) {
      command = createTable();
    } else if (in.skip("drop", "table") || in.skip("drop", "tables")) {
      boolean ifExists = in.skip("if", "exists");
      command = new Command.DropTables(in.list(in::qualifiedName), ifExists);
      in.skipAny("cascade", "restrict");
    } else if (in.skip("alter", "table")) {
      SqlIdentifier table = in.qualifiedName();
      command = new Command.AlterTable(table, false, alteration(table));
      if (in.isAny(",", "first", "after")) {
        throw in.unsupported(
            in.is(",") ? "ALTER TABLE with more than one action" : "placing a column");
      }
    } else if (in.skip("rename", "table")) {
      SqlIdentifier table = in.qualifiedName();
      in.expect("to");
      command = new Command.AlterTable(table, false, renamed(table));
    }
    return Optional.ofNullable(command);
  }

  /** Reads the name of a character set, which has to be the one that Iceberg stores. */
  static void characterSet(MysqlTokens in) {
    String name = in.labelOrString();
    if (!name.matches("(?i)utf8(mb[34])?")) {
      throw in.unsupported("the character set " + name).withHint("Text is always in utf8mb4.");
    }
  }

  /** Whether a character set or a collation was there to skip. */
  private boolean skipEncoding() {
    boolean found = false;
    while (in.isAny("character", "charset", "collate")
        || (in.is("default") && Set.of("character", "charset", "collate").contains(in.word(1)))) {
      found = true;
      in.skip("default");
      boolean collation = in.next().image.equals("collate");
      in.skip("set");
      in.skip("=");
      if (collation) {
        MysqlValues.requireBinaryCollation(in.labelOrString());
      } else {
        characterSet(in);
      }
    }
    return found;
  }

  private Command createTable() {
    boolean ifNotExists = in.skip("if", "not", "exists");
    SqlIdentifier name = in.qualifiedName();
    if (in.is("like")) {
      throw in.unsupported("CREATE TABLE LIKE")
          .withHint("Use CREATE TABLE name AS SELECT * FROM other LIMIT 0.");
    }
    List<Command.ColumnDefinition> columns =
        in.is("(") && !in.startsQuery(1)
            ? in.parenthesized(() -> in.list(this::column))
            : List.of();
    List<SqlNode> partitioning = new ArrayList<>();
    Map<String, SqlNode> properties = new LinkedHashMap<>();
    while (skipEncoding() || option(partitioning, properties)) {
      in.skip(",");
    }
    SqlNode query = in.skip("as") || !in.atEnd() ? queries.query() : null;
    return new Command.CreateTable(
        name, ifNotExists, columns, partitioning, properties, query, true);
  }

  private boolean option(List<SqlNode> partitioning, Map<String, SqlNode> properties) {
    if (in.skip("engine")) {
      in.skip("=");
      if (!in.labelOrString().matches("(?i)iceberg|innodb")) {
        throw in.unsupported("this storage engine")
            .withHint("Leave out ENGINE: every table is an Iceberg table.");
      }
    } else if (in.skip("comment")) {
      in.skip("=");
      properties.put("comment", node(in.position(), new Syntax.Text(in.next(STRING_CONSTANT))));
    } else if (in.skip("partitioned", "by") || in.skip("partition", "by")) {
      if (!in.is("(")) {
        throw in.unsupported("PARTITION BY " + in.word(0).toUpperCase(Locale.ROOT))
            .withHint(
                "Use Iceberg's transforms, as in PARTITIONED BY (day(placed), bucket(16, id)).");
      }
      partitioning.addAll(in.parenthesized(queries.expressions()::expressions));
    } else if (in.skip("tblproperties")) {
      in.expect("(");
      do {
        String key = in.atString() ? in.next().image : String.join(".", in.qualifiedName().names);
        in.expect("=");
        properties.put(key, queries.expressions().expression());
      } while (in.skip(","));
      in.expect(")");
    } else {
      return in.skip("using", "iceberg");
    }
    return true;
  }

  private Command.ColumnDefinition column() {
    if (in.isAny(
        "primary",
        "unique",
        "key",
        "index",
        "constraint",
        "foreign",
        "check",
        "fulltext",
        "spatial")) {
      throw unenforced();
    }
    SqlIdentifier name = in.simpleName();
    TypeName type = type();
    boolean notNull = false;
    while (!in.atEnd() && !in.isAny(",", ")", "first", "after")) {
      if (in.skip("not", "null")) {
        notNull = true;
      } else if (!in.skip("null") && !in.skip("default", "null") && !skipEncoding()) {
        throw in.isAny(
                "default",
                "auto_increment",
                "primary",
                "unique",
                "key",
                "check",
                "references",
                "generated",
                "as",
                "on",
                "comment",
                "zerofill",
                "constraint")
            ? unenforced()
            : in.syntaxError();
      }
    }
    return new Command.ColumnDefinition(name, type, notNull);
  }

  private GatewayException unenforced() {
    return in.unsupported(in.word(0).toUpperCase(Locale.ROOT) + " in a table's definition")
        .withHint(
            "Remove it: other writers of an Iceberg table would not enforce it. NOT NULL is supported.");
  }

  /** The narrowest of our types that holds every value of MySQL's. */
  private TypeName type() {
    int position = in.peek(0).beginColumn;
    String name = in.next(IDENTIFIER);
    if (name.equals("enum") || name.equals("set")) {
      throw in.unsupported("the type " + name).withHint("Use varchar.");
    }
    in.skipAny("precision", "varying");
    List<Integer> sizes =
        in.is("(")
            ? in.parenthesized(() -> in.list(() -> (int) Math.min(in.number(), Integer.MAX_VALUE)))
            : List.of();
    boolean unsigned = in.skipAny("signed", "unsigned").equals("unsigned");
    if ((name.equals("tinyint") || name.equals("bit")) && sizes.equals(List.of(1))) {
      return new TypeName("bool", List.of(), 0, position);
    }
    String ours =
        switch (name) {
          case "bool", "boolean" -> "bool";
          case "tinyint", "year" -> "int2";
          case "smallint" -> unsigned ? "int4" : "int2";
          case "mediumint" -> "int4";
          case "int", "integer" -> unsigned ? "int8" : "int4";
          case "bigint" -> unsigned ? "numeric" : "int8";
          case "decimal", "dec", "numeric", "fixed" -> "numeric";
          case "float" -> sizes.size() == 1 && sizes.get(0) > 24 ? "float8" : "float4";
          case "double", "real" -> "float8";
          case "char", "character", "nchar", "varchar", "nvarchar" -> "varchar";
          case "tinytext", "text", "mediumtext", "longtext" -> "text";
          case "varbinary", "tinyblob", "blob", "mediumblob", "longblob" -> "bytea";
          case "date", "time" -> name;
          case "datetime" -> "timestamp";
          case "timestamp" -> "timestamptz";
          case "json" -> "jsonb";
          default ->
              throw Errors.unsupported("the type " + name + " is not supported").at(position);
        };
    if (ours.startsWith("float") && sizes.size() > 1) {
      throw Errors.unsupported("a float with a fixed number of decimals is not supported")
          .withHint("Use decimal.")
          .at(position);
    }
    List<Integer> kept =
        switch (ours) {
          case "numeric" ->
              name.equals("bigint") ? List.of(20) : sizes.isEmpty() ? List.of(10) : sizes;
          case "varchar" -> sizes.isEmpty() ? List.of(1) : sizes;
          default -> List.of();
        };
    return new TypeName(ours, kept, 0, position);
  }

  private Command.Alteration alteration(SqlIdentifier table) {
    String verb = in.skipAny("add", "drop", "rename", "modify", "change");
    boolean column = in.skip("column");
    if (verb.isEmpty()
        || (!column
            && in.isAny(
                "primary",
                "unique",
                "key",
                "index",
                "constraint",
                "foreign",
                "check",
                "partition"))) {
      throw in.unsupported("this form of ALTER TABLE");
    }
    return switch (verb) {
      case "add" -> new Command.AddColumn(column(), false);
      case "drop" -> new Command.DropColumn(in.simpleName(), false);
      case "rename" -> {
        if (!column) {
          in.skipAny("to", "as");
          yield renamed(table);
        }
        SqlIdentifier name = in.simpleName();
        in.expect("to");
        yield new Command.RenameColumn(name, in.simpleName());
      }
      case "modify" -> new Command.RedefineColumn(column());
      default ->
          throw in.unsupported("CHANGE COLUMN").withHint("Use RENAME COLUMN, then MODIFY COLUMN.");
    };
  }

  private Command.Alteration renamed(SqlIdentifier table) {
    SqlIdentifier to = in.qualifiedName();
    if (!to.skipLast(1).names.equals(table.skipLast(1).names)) {
      throw in.unsupported("moving a table to another database")
          .withHint("Give both names the same qualifier.");
    }
    return new Command.RenameTable(to.getComponent(to.names.size() - 1));
  }
}
