package io.lakegate.sql.parse;

import static io.lakegate.sql.parse.GrammarSupport.call;
import static io.lakegate.sql.parse.GrammarSupport.node;
import static io.lakegate.sql.parse.GrammarSupport.operator;
import static io.lakegate.sql.parse.generated.PostgresGrammarConstants.COMMA;
import static io.lakegate.sql.parse.generated.PostgresGrammarConstants.EOF;
import static io.lakegate.sql.parse.generated.PostgresGrammarConstants.IDENTIFIER;
import static io.lakegate.sql.parse.generated.PostgresGrammarConstants.LPAREN;
import static io.lakegate.sql.parse.generated.PostgresGrammarConstants.NUMBER_CONSTANT;
import static io.lakegate.sql.parse.generated.PostgresGrammarConstants.PARAMETER_MARKER;
import static io.lakegate.sql.parse.generated.PostgresGrammarConstants.RPAREN;
import static io.lakegate.sql.parse.generated.PostgresGrammarConstants.STRING_CONSTANT;
import static java.util.Objects.requireNonNull;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.sql.value.MysqlUnit;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * Parses expressions by MySQL's precedence. Its own operators become calls, named by their symbols.
 */
final class MysqlExpressionParser {
  /** The binary operators on values, loosest first. */
  private static final List<Set<String>> LEVELS =
      List.of(
          Set.of("|"),
          Set.of("&"),
          Set.of("<<", ">>"),
          Set.of("+", "-"),
          Set.of("*", "/", "%", "div", "mod"),
          Set.of("^"),
          Set.of("||"));

  private final MysqlTokens in;
  private final MysqlQueryParser queries;
  private final MysqlCallParser calls;
  private final boolean pipesConcatenate;

  MysqlExpressionParser(MysqlTokens in, MysqlQueryParser queries, Set<String> modes) {
    this.in = in;
    this.queries = queries;
    this.calls = new MysqlCallParser(in, this, queries);
    this.pipesConcatenate = modes.contains("PIPES_AS_CONCAT");
  }

  SqlNode expression() {
    return in.nested(
        () -> {
          SqlParserPos position = in.position();
          List<SqlNode> terms = new ArrayList<>();
          do {
            terms.add(exclusive());
          } while (in.skip("or") || in.skip("||"));
          if (in.is(":=")) {
            throw in.unsupported("assigning a variable inside an expression")
                .withHint("Use SET, or a window function.");
          }
          return terms.size() == 1 ? terms.get(0) : node(position, new Syntax.Or(terms));
        });
  }

  List<SqlNode> expressions() {
    return in.list(this::expression);
  }

  private SqlNode exclusive() {
    SqlNode left = conjunction();
    while (in.skip("xor")) {
      left = call(left.getParserPosition(), "xor", left, conjunction());
    }
    return left;
  }

  private SqlNode conjunction() {
    SqlParserPos position = in.position();
    List<SqlNode> terms = new ArrayList<>();
    do {
      terms.add(negation());
    } while (in.skip("and") || in.skip("&&"));
    return terms.size() == 1 ? terms.get(0) : node(position, new Syntax.And(terms));
  }

  private SqlNode negation() {
    SqlParserPos position = in.position();
    return in.skip("not")
        ? node(position, new Syntax.Not(in.nested(this::negation)))
        : comparison();
  }

  private SqlNode comparison() {
    SqlNode left = predicate();
    while (in.isAny("is", "<=>", "=", "<>", "<", "<=", ">", ">=")) {
      SqlParserPos position = in.position();
      String symbol = in.next().image;
      if (symbol.equals("is")) {
        boolean not = in.skip("not");
        if (!in.isAny("null", "true", "false", "unknown")) {
          throw in.syntaxError();
        }
        left = negated(not, node(position, new Syntax.Is(left, in.next().image)));
      } else if (symbol.equals("<=>")) {
        left = negated(true, node(position, new Syntax.DistinctFrom(left, predicate())));
      } else if (in.isAny("any", "some", "all") && in.word(1).equals("(")) {
        boolean all = in.next().image.equals("all");
        left =
            node(
                position,
                new Syntax.Quantified(left, symbol, all, in.parenthesized(queries::query)));
      } else {
        left = operator(position, symbol, left, predicate());
      }
    }
    return left;
  }

  private static SqlNode negated(boolean not, SqlNode test) {
    return not ? node(test.getParserPosition(), new Syntax.Not(test)) : test;
  }

  private SqlNode predicate() {
    SqlNode left = arithmetic();
    SqlParserPos position = in.position();
    if (in.skip("member", "of")) {
      return call(position, "member of", left, in.parenthesized(this::expression));
    }
    boolean not =
        Set.of("in", "between", "like", "regexp", "rlike").contains(in.word(1)) && in.skip("not");
    return negated(
        not,
        switch (in.skipAny("in", "between", "like", "regexp", "rlike")) {
          case "in" -> GrammarSupport.in(position, left, in.parenthesized(this::queryOrList));
          case "between" -> {
            SqlNode low = arithmetic();
            in.expect("and");
            yield node(position, new Syntax.Between(left, low, in.nested(this::predicate), false));
          }
          case "like" ->
              call(position, "like", left, arithmetic(), in.skip("escape") ? unary() : null);
          case "regexp", "rlike" -> call(position, "regexp_like", left, arithmetic());
          default -> left;
        });
  }

  private List<SqlNode> queryOrList() {
    return in.startsQuery(0) ? List.of(queries.query()) : expressions();
  }

  /** An expression with no comparison or logic at its top. */
  SqlNode arithmetic() {
    return binary(0);
  }

  private int level() {
    for (int level = 0; level < LEVELS.size() - (pipesConcatenate ? 0 : 1); level++) {
      if (LEVELS.get(level).contains(in.word(0))) {
        return level;
      }
    }
    return -1;
  }

  private SqlNode binary(int loosest) {
    SqlNode left = unary();
    for (int level = level(); level >= loosest; level = level()) {
      SqlParserPos position = in.position();
      String symbol = in.next().image;
      if ((symbol.equals("+") || symbol.equals("-")) && atInterval()) {
        left = shifted(symbol.equals("+") ? "date_add" : "date_sub", left, interval());
      } else {
        left = call(position, symbol.equals("||") ? "concat" : symbol, left, binary(level + 1));
      }
    }
    return left;
  }

  /** Tells {@code INTERVAL (a + 1) DAY} from the function {@code INTERVAL(a, 1, 2)}. */
  boolean atInterval() {
    if (!in.is("interval", "(")) {
      return in.is("interval");
    }
    int depth = 1;
    for (int i = 2; depth > 0 && in.peek(i).kind != EOF; i++) {
      depth += in.peek(i).kind == LPAREN ? 1 : in.peek(i).kind == RPAREN ? -1 : 0;
      if (depth == 1 && in.peek(i).kind == COMMA && !in.startsQuery(2)) {
        return false;
      }
    }
    return true;
  }

  /** {@code INTERVAL amount unit}, as a call with those two arguments. */
  SqlNode interval() {
    SqlParserPos position = in.position();
    in.expect("interval");
    return call(position, "interval of", expression(), unit());
  }

  static SqlNode shifted(String function, SqlNode point, SqlNode interval) {
    List<SqlNode> parts = ((Syntax.Call) requireNonNull(SyntaxNode.of(interval))).arguments();
    return call(interval.getParserPosition(), function, point, parts.get(0), parts.get(1));
  }

  SqlNode unit() {
    SqlParserPos position = in.position();
    String unit = in.word(0).replaceFirst("^sql_tsi_", "");
    if (MysqlUnit.named(unit).isEmpty()) {
      throw in.syntaxError();
    }
    in.next();
    return node(position, new Syntax.Text(unit));
  }

  private SqlNode unary() {
    SqlParserPos position = in.position();
    String symbol = in.skipAny("-", "+", "~", "!", "binary");
    if (symbol.isEmpty()) {
      SqlNode value = primary();
      while (in.skip("collate")) {
        value =
            call(position, "collate", value, node(position, new Syntax.Text(in.labelOrString())));
      }
      return value;
    }
    SqlNode operand = in.nested(this::unary);
    return switch (symbol) {
      case "+" -> operand;
      case "!" -> negated(true, operand);
      case "binary" -> call(position, "cast as binary", operand);
      default ->
          symbol.equals("-") && SyntaxNode.of(operand) instanceof Syntax.Numeral
              ? GrammarSupport.signed(position, symbol, operand)
              : call(position, symbol, operand);
    };
  }

  private SqlNode primary() {
    SqlParserPos position = in.position();
    Syntax constant = constant();
    if (constant != null) {
      return node(position, constant);
    } else if (in.peek(0).kind == MysqlLexer.VARIABLE) {
      return call(position, "@", node(position, new Syntax.Text(in.next().image)));
    } else if (in.is("(") || (in.is("row", "(") && in.skip("row"))) {
      List<SqlNode> items = in.parenthesized(this::queryOrList);
      return items.size() == 1 ? items.get(0) : node(position, new Syntax.Row(items));
    } else if (in.skip("exists")) {
      return node(position, new Syntax.Exists(in.parenthesized(queries::query)));
    } else if (in.skip("case")) {
      return choice(position);
    } else if (in.isAny("date", "time", "timestamp") && in.peek(1).kind == STRING_CONSTANT) {
      return typedConstant(in.next().image);
    } else if (in.skip("{")) {
      String kind = in.next(IDENTIFIER);
      String type = Map.of("d", "date", "t", "time", "ts", "timestamp").get(kind);
      SqlNode escaped = type != null && in.atString() ? typedConstant(type) : expression();
      in.expect("}");
      return escaped;
    } else if (atInterval()) {
      SqlNode interval = interval();
      in.expect("+");
      return shifted("date_add", in.nested(() -> binary(4)), interval);
    }
    return calls.startsCall() ? calls.parse() : column();
  }

  private SqlNode typedConstant(String type) {
    SqlParserPos position = in.position();
    return call(position, type + " constant", node(position, new Syntax.Text(in.next().image)));
  }

  private @Nullable Syntax constant() {
    int following = in.peek(1).kind;
    if (in.isAny("_utf8mb4", "_utf8", "_utf8mb3", "_ascii", "_binary")
        && (following == STRING_CONSTANT || following == MysqlLexer.BYTES)) {
      if (!in.next().image.equals("_binary") && following == MysqlLexer.BYTES) {
        return new Syntax.Text(
            new String(HexFormat.of().parseHex(in.next().image), StandardCharsets.UTF_8));
      }
    }
    if (in.atString()) {
      StringBuilder text = new StringBuilder();
      while (in.atString()) {
        text.append(in.next().image);
      }
      return new Syntax.Text(text.toString());
    }
    return switch (in.peek(0).kind) {
      case NUMBER_CONSTANT -> new Syntax.Numeral(in.next().image);
      case MysqlLexer.BYTES -> new Syntax.Bytes(in.next().image);
      case PARAMETER_MARKER -> new Syntax.Parameter(Integer.parseInt(in.next().image));
      default ->
          switch (in.word(1).equals(".") ? "" : in.skipAny("null", "true", "false", "default")) {
            case "null" -> new Syntax.Null();
            case "true" -> new Syntax.Bool(true);
            case "false" -> new Syntax.Bool(false);
            case "default" -> new Syntax.Default();
            default -> null;
          };
    };
  }

  private SqlNode column() {
    SqlIdentifier name = in.qualifiedName();
    SqlParserPos position = name.getParserPosition();
    if (in.skip(".", "*")) {
      return node(position, new Syntax.Star(name));
    } else if (in.is("(")) {
      throw new GatewayException(
              ErrorCode.UNDEFINED_FUNCTION,
              "FUNCTION " + String.join(".", name.names) + " does not exist")
          .at(position.getColumnNum());
    }
    SqlNode value = name;
    // MySQL has no arrays or maps, but a lake has.
    while (in.skip("[")) {
      value = node(position, new Syntax.Subscript(value, expression()));
      in.expect("]");
    }
    String arrow = in.skipAny("->", "->>");
    if (arrow.isEmpty()) {
      return value;
    }
    SqlNode found =
        call(
            position,
            "json_extract",
            value,
            node(position, new Syntax.Text(in.next(STRING_CONSTANT))));
    return arrow.equals("->") ? found : call(position, "json_unquote", found);
  }

  private SqlNode choice(SqlParserPos position) {
    SqlNode subject = in.is("when") ? null : expression();
    List<SqlNode> whens = new ArrayList<>();
    List<SqlNode> thens = new ArrayList<>();
    do {
      in.expect("when");
      whens.add(expression());
      in.expect("then");
      thens.add(expression());
    } while (in.is("when"));
    SqlNode otherwise = in.skip("else") ? expression() : null;
    in.expect("end");
    return node(position, new Syntax.Case(subject, whens, thens, otherwise));
  }
}
