package io.lakegate.sql.parse;

import static io.lakegate.sql.parse.GrammarSupport.node;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Parses MySQL's statements that change rows. */
final class MysqlChangeParser {
  private final MysqlTokens in;
  private final MysqlQueryParser queries;
  private final MysqlExpressionParser expressions;

  MysqlChangeParser(MysqlTokens in, MysqlQueryParser queries) {
    this.in = in;
    this.queries = queries;
    this.expressions = queries.expressions();
  }

  /** Empty, with nothing read, for any other statement. */
  Optional<Command> parse() {
    String verb = in.skipAny("insert", "update", "delete", "truncate");
    if (verb.isEmpty()) {
      return Optional.empty();
    }
    in.skipAny("low_priority", "high_priority", "delayed");
    if (in.is("ignore")) {
      throw in.unsupported(verb.toUpperCase(Locale.ROOT) + " IGNORE");
    }
    return Optional.of(
        switch (verb) {
          case "insert" -> insert();
          case "update" -> update();
          case "delete" -> delete();
          default -> {
            in.skip("table");
            yield new Command.Delete(
                "TRUNCATE TABLE", new Command.Target(in.qualifiedName(), null), null, null);
          }
        });
  }

  private Command insert() {
    in.skip("into");
    SqlIdentifier table = in.qualifiedName();
    SqlParserPos position = in.position();
    SqlNodeList columns =
        !in.skip("(", ")") && in.is("(") && !in.startsQuery(1) ? in.nameList() : null;
    SqlNode source;
    if (columns == null && in.skip("set")) {
      List<Command.Assignment> set = in.list(this::assignment);
      columns = new SqlNodeList(set.stream().map(Command.Assignment::column).toList(), position);
      source =
          node(
              position,
              new Syntax.Values(List.of(set.stream().map(Command.Assignment::value).toList())));
    } else if (in.skip("values") || in.skip("value")) {
      source =
          node(
              position,
              new Syntax.Values(
                  in.list(
                      () -> {
                        in.skip("row");
                        return in.skip("(", ")")
                            ? List.of()
                            : in.parenthesized(expressions::expressions);
                      })));
    } else {
      source = queries.query();
    }
    if (in.is("on", "duplicate") || in.is("as")) {
      throw in.unsupported("ON DUPLICATE KEY UPDATE").withHint("Iceberg tables have no keys.");
    }
    return new Command.Insert(table, columns, source);
  }

  private Command.Assignment assignment() {
    SqlIdentifier column = in.qualifiedName();
    if (!in.skip(":=")) {
      in.expect("=");
    }
    return new Command.Assignment(column, expressions.expression());
  }

  private Command update() {
    SqlNode sources = queries.tables().from();
    in.expect("set");
    List<Command.Assignment> set = in.list(this::assignment);
    List<String> owners =
        set.stream()
            .map(each -> each.column().names)
            .filter(name -> name.size() > 1)
            .map(name -> name.get(name.size() - 2))
            .distinct()
            .toList();
    if (owners.size() > 1) {
      throw in.unsupported("changing several tables in one statement");
    }
    Split split = split(sources, owners.isEmpty() ? null : owners.get(0));
    return new Command.Update(
        split.target(),
        set.stream()
            .map(
                each ->
                    new Command.Assignment(
                        each.column().getComponent(each.column().names.size() - 1), each.value()))
            .toList(),
        split.others(),
        split.where());
  }

  private Command delete() {
    in.skip("quick");
    boolean from = in.skip("from");
    SqlNode sources = queries.tables().from();
    String name = null;
    if (!from || in.is("using")) {
      if (sources instanceof SqlJoin) {
        throw in.unsupported("changing several tables in one statement");
      }
      name = nameOf(sources);
      in.skip(".", "*");
      in.expect(from ? "using" : "from");
      sources = queries.tables().from();
    } else if (sources instanceof SqlJoin) {
      throw in.syntaxError();
    }
    Split split = split(sources, name);
    return new Command.Delete("DELETE", split.target(), split.others(), split.where());
  }

  /** The table to change, apart from those that it is joined with. */
  private record Split(Command.Target target, @Nullable SqlNode others, @Nullable SqlNode where) {}

  /** Also reads the rest of the statement. With no name, the first table is the one to change. */
  private Split split(SqlNode sources, @Nullable String name) {
    List<SqlNode> tables = new ArrayList<>();
    List<SqlNode> conditions = new ArrayList<>();
    flatten(sources, tables, conditions);
    if (in.skip("where")) {
      conditions.add(expressions.expression());
    }
    if (in.isAny("order", "limit")) {
      throw in.unsupported("ORDER BY or LIMIT in a statement that changes rows");
    }
    SqlNode target =
        tables.stream()
            .filter(table -> name == null || name.equals(nameOf(table)))
            .findFirst()
            .orElseThrow(
                () ->
                    new GatewayException(
                        ErrorCode.UNDEFINED_TABLE, "the statement has no table \"" + name + "\""));
    tables.remove(target);
    return new Split(
        target(target),
        tables.stream()
            .reduce((left, right) -> GrammarSupport.join(left, JoinType.COMMA, false, right, null))
            .orElse(null),
        conditions.isEmpty()
            ? null
            : node(sources.getParserPosition(), new Syntax.And(conditions)));
  }

  private void flatten(SqlNode source, List<SqlNode> tables, List<SqlNode> conditions) {
    if (!(source instanceof SqlJoin join)) {
      tables.add(source);
      return;
    }
    if (join.isNatural()
        || join.getCondition() instanceof SqlNodeList
        || join.getJoinType() == JoinType.LEFT
        || join.getJoinType() == JoinType.RIGHT) {
      throw in.unsupported("this join in a statement that changes rows")
          .withHint("Use an inner JOIN with ON, or a subquery.");
    }
    flatten(join.getLeft(), tables, conditions);
    flatten(join.getRight(), tables, conditions);
    if (join.getCondition() != null) {
      conditions.add(join.getCondition());
    }
  }

  private static String nameOf(SqlNode source) {
    return SyntaxNode.of(source) instanceof Syntax.Alias alias
        ? alias.name()
        : SyntaxNode.of(source) instanceof Syntax.Table table
            ? table.name().names.get(table.name().names.size() - 1)
            : "";
  }

  private Command.Target target(SqlNode source) {
    Syntax.Alias alias = SyntaxNode.of(source) instanceof Syntax.Alias given ? given : null;
    if (SyntaxNode.of(alias == null ? source : alias.operand()) instanceof Syntax.Table table
        && table.version() == null) {
      return new Command.Target(
          table.name(),
          alias == null ? null : new SqlIdentifier(alias.name(), source.getParserPosition()));
    }
    throw in.unsupported("changing anything but a table's current version");
  }
}
