package io.lakegate.sql.parse;

import static io.lakegate.sql.parse.GrammarSupport.node;
import static io.lakegate.sql.parse.generated.PostgresGrammarConstants.IDENTIFIER;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Parses MySQL's dialect. */
public final class MysqlParser {
  private static final Set<String> UNSUPPORTED_VERBS =
      Set.of(
          "analyze",
          "binlog",
          "check",
          "checksum",
          "deallocate",
          "do",
          "execute",
          "flush",
          "grant",
          "handler",
          "help",
          "install",
          "load",
          "lock",
          "optimize",
          "prepare",
          "purge",
          "repair",
          "replace",
          "reset",
          "revoke",
          "unlock",
          "xa");

  private final MysqlTokens in;
  private final MysqlQueryParser queries;
  private final MysqlExpressionParser expressions;

  private MysqlParser(MysqlTokens in, Set<String> modes) {
    this.in = in;
    this.queries = new MysqlQueryParser(in, modes);
    this.expressions = queries.expressions();
  }

  /** Parses every statement of a script, under these flags of {@code sql_mode}. */
  public static List<ParsedSql> script(String sql, Set<String> modes, SqlLimits limits) {
    limits.checkLength(sql);
    List<ParsedSql> statements = new ArrayList<>();
    MysqlLexer lexer = new MysqlLexer(sql, modes);
    while (!lexer.atEnd()) {
      List<Lexeme> tokens = lexer.nextStatement();
      limits.checkNesting(tokens);
      if (tokens.size() > 1) {
        MysqlTokens in = new MysqlTokens(sql, tokens);
        Command command = new MysqlParser(in, modes).statement();
        if (!in.atEnd()) {
          throw in.syntaxError();
        }
        statements.add(
            new ParsedSql(
                in.textSince(tokens.get(0)),
                command,
                SqlParser.parameterCount(tokens),
                Templates.of(tokens),
                Optional.empty(),
                true));
      }
    }
    return statements;
  }

  public static SqlNode expression(String sql) {
    return new MysqlParser(
            new MysqlTokens(sql, new MysqlLexer(sql, Set.of()).nextStatement()), Set.of())
        .expressions.expression();
  }

  private Command statement() {
    if (in.is("(") || in.startsQuery(0)) {
      return new Command.Query(queries.query());
    } else if (in.skip("explain", "route")) {
      return new Command.ExplainRoute(in.nested(this::statement));
    } else if (in.skip("call")) {
      SqlIdentifier name = in.qualifiedName();
      return new Command.Call(
          name,
          in.atEnd() || in.skip("(", ")")
              ? List.of()
              : in.parenthesized(() -> in.list(this::argument)));
    }
    return new MysqlChangeParser(in, queries)
        .parse()
        .or(() -> new MysqlDefinitionParser(in, queries).parse())
        .or(() -> new MysqlSessionParser(in, expressions).parse())
        .orElseGet(this::unsupported);
  }

  private SqlNode argument() {
    if (!in.word(1).equals("=>")) {
      return expressions.expression();
    }
    SqlParserPos position = in.position();
    String name = in.label().toLowerCase(Locale.ROOT);
    in.next();
    return node(position, new Syntax.Alias(expressions.expression(), name, List.of()));
  }

  private Command unsupported() {
    boolean twoWords =
        in.isAny("create", "drop", "alter", "rename") && in.peek(1).kind == IDENTIFIER;
    if (!twoWords
        && !UNSUPPORTED_VERBS.contains(in.word(0))
        && !in.isAny("explain", "describe", "desc")) {
      throw in.syntaxError();
    }
    String name =
        in.word(0).startsWith("desc")
            ? "explain"
            : in.word(0) + (twoWords ? " " + in.word(in.word(1).equals("or") ? 3 : 1) : "");
    while (!in.atEnd()) {
      in.next();
    }
    return new Command.Unsupported(name.toUpperCase(Locale.ROOT));
  }
}
