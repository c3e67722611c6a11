package io.lakegate.sql.parse;

import static io.lakegate.sql.parse.GrammarSupport.node;
import static io.lakegate.sql.parse.generated.PostgresGrammarConstants.COMMA;
import static io.lakegate.sql.parse.generated.PostgresGrammarConstants.EOF;
import static io.lakegate.sql.parse.generated.PostgresGrammarConstants.IDENTIFIER;
import static io.lakegate.sql.parse.generated.PostgresGrammarConstants.STRING_CONSTANT;

import io.lakegate.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Parses MySQL's statements about the session: SET, SHOW, USE, KILL and transactions. */
final class MysqlSessionParser {
  private static final Map<String, String> SYNONYMS =
      Map.of(
          "schemas",
          "databases",
          "fields",
          "columns",
          "indexes",
          "index",
          "keys",
          "index",
          "charset",
          "character set",
          "char set",
          "character set",
          "create schema",
          "create database",
          "storage engines",
          "engines");

  private final MysqlTokens in;
  private final MysqlExpressionParser expressions;
  private boolean global;

  MysqlSessionParser(MysqlTokens in, MysqlExpressionParser expressions) {
    this.in = in;
    this.expressions = expressions;
  }

  /** Empty, with nothing read, for any other statement. */
  Optional<Command> parse() {
    if (in.skip("set")) {
      return Optional.of(set());
    }
    if (in.isAny("describe", "desc", "explain") && describesTable()) {
      in.next();
      List<String> table = in.qualifiedName().names;
      return Optional.of(
          new Command.Session(
              new Statement.ShowListing(
                  "columns",
                  Set.of(),
                  qualifier(table),
                  table.get(table.size() - 1),
                  in.atEnd() ? null : in.labelOrString(),
                  null)));
    }
    Statement.SessionCommand command =
        switch (in.skipAny(
            "show",
            "use",
            "kill",
            "begin",
            "start",
            "commit",
            "rollback",
            "savepoint",
            "release")) {
          case "show" -> show();
          case "use" -> new Statement.Use(String.join(".", in.qualifiedName().names));
          case "kill" -> {
            boolean queryOnly = in.skipAny("query", "connection").equals("query");
            yield new Statement.Kill(in.number(), queryOnly);
          }
          case "begin" -> {
            in.skip("work");
            yield new Statement.Begin("BEGIN", new Statement.TransactionModes(null, null));
          }
          case "start" -> {
            in.expect("transaction");
            yield new Statement.Begin("START TRANSACTION", modes());
          }
          case "commit" -> {
            in.skip("work");
            yield new Statement.Commit();
          }
          case "rollback" -> rollback();
          case "savepoint" -> new Statement.Savepoint(savepoint());
          case "release" -> {
            in.expect("savepoint");
            yield new Statement.ReleaseSavepoint(savepoint());
          }
          default -> null;
        };
    return Optional.ofNullable(command).map(Command.Session::new);
  }

  private boolean describesTable() {
    return !in.startsQuery(1)
        && !Set.of("insert", "update", "delete", "replace", "analyze", "for").contains(in.word(1))
        && !in.word(2).equals("=");
  }

  private String savepoint() {
    return in.name().toLowerCase(Locale.ROOT);
  }

  private Statement.SessionCommand rollback() {
    in.skip("work");
    if (!in.skip("to")) {
      return new Statement.Rollback();
    }
    in.skip("savepoint");
    return new Statement.RollbackToSavepoint(savepoint());
  }

  private Statement.TransactionModes modes() {
    String isolation = null;
    Boolean readOnly = null;
    do {
      if (in.skip("isolation", "level")) {
        isolation =
            Stream.of("serializable", "repeatable read", "read committed", "read uncommitted")
                .filter(level -> in.skip(level.split(" ")))
                .findFirst()
                .orElseThrow(in::syntaxError);
      } else if (in.skip("read", "only")) {
        readOnly = true;
      } else if (in.skip("read", "write")) {
        readOnly = false;
      } else if (in.is("with", "consistent")) {
        throw in.unsupported("WITH CONSISTENT SNAPSHOT")
            .withHint("Each statement reads the newest snapshot. FOR VERSION AS OF pins one.");
      }
    } while (in.skip(","));
    return new Statement.TransactionModes(isolation, readOnly);
  }

  private Command set() {
    boolean session = in.skip("session", "transaction") || in.skip("local", "transaction");
    if (session || in.skip("transaction")) {
      return new Command.Session(new Statement.SetTransaction(modes(), session));
    }
    return new Command.SetVariables(
        in.list(this::assignments).stream().flatMap(List::stream).toList());
  }

  private List<Command.VariableAssignment> assignments() {
    if (in.skip("names") || in.skip("character", "set") || in.skip("charset")) {
      SqlNode name = in.skip("default") ? text("utf8mb4") : text(in.labelOrString());
      List<Command.VariableAssignment> all = new ArrayList<>();
      Stream.of("client", "connection", "results")
          .forEach(
              use -> all.add(new Command.VariableAssignment(false, "character_set_" + use, name)));
      if (in.skip("collate")) {
        all.add(
            new Command.VariableAssignment(
                false, "collation_connection", text(in.labelOrString())));
      }
      return all;
    }
    String scope = in.skipAny("global", "persist", "persist_only", "session", "local");
    global = scope.isEmpty() ? global : !scope.equals("session") && !scope.equals("local");
    boolean signed = in.peek(0).kind == MysqlLexer.VARIABLE;
    String written =
        signed
            ? in.next().image
            : String.join(".", in.qualifiedName().names).toLowerCase(Locale.ROOT);
    String name = written.replaceFirst("^@@((global|persist|persist_only|session|local)\\.)?", "");
    if (!in.skip(":=")) {
      in.expect("=");
    }
    boolean bareWord =
        !name.startsWith("@")
            && (in.peek(1).kind == EOF || in.peek(1).kind == COMMA)
            && (in.atName() || in.isAny("on", "all", "binary"));
    SqlNode value =
        bareWord
            ? text(in.isAny("on", "off") ? in.label().toUpperCase(Locale.ROOT) : in.label())
            : expressions.expression();
    return List.of(
        new Command.VariableAssignment(
            signed ? written.matches("@@(global|persist\\w*)\\..*") : global, name, value));
  }

  private SqlNode text(String value) {
    return node(in.position(), new Syntax.Text(value));
  }

  private Statement.SessionCommand show() {
    Set<String> options = new HashSet<>();
    while (in.isAny("full", "extended", "global", "session", "local")) {
      options.add(in.next().image);
    }
    if (in.skip("count", "(", "*", ")")) {
      options.add("count");
    }
    StringJoiner words = new StringJoiner(" ").add(in.next(IDENTIFIER));
    boolean create = words.toString().equals("create");
    if (create) {
      words.add(in.next(IDENTIFIER));
      in.skip("if", "not", "exists");
    }
    while (!create
        && in.peek(0).kind == IDENTIFIER
        && !in.isAny("from", "in", "like", "where", "limit", "for")) {
      words.add(in.next().image);
    }
    String what = SYNONYMS.getOrDefault(words.toString(), words.toString());
    String schema = null;
    String name = null;
    if (what.equals("create database")) {
      name = String.join(".", in.qualifiedName().names);
      schema = name;
    } else if (create || ((what.equals("columns") || what.equals("index")) && skipFrom())) {
      List<String> table = in.qualifiedName().names;
      schema = qualifier(table);
      name = table.get(table.size() - 1);
    }
    if (skipFrom()) {
      schema = String.join(".", in.qualifiedName().names);
    }
    if (in.skip("for", "current_user")) {
      in.skip("(", ")");
    }
    String like = in.skip("like") ? in.next(STRING_CONSTANT) : null;
    return new Statement.ShowListing(
        what, Set.copyOf(options), schema, name, like, in.skip("where") ? condition() : null);
  }

  private boolean skipFrom() {
    return !in.skipAny("from", "in").isEmpty();
  }

  private String condition() {
    Lexeme first = in.peek(0);
    expressions.expression();
    return in.textSince(first);
  }

  private static @Nullable String qualifier(List<String> name) {
    return name.size() == 1 ? null : String.join(".", name.subList(0, name.size() - 1));
  }
}
