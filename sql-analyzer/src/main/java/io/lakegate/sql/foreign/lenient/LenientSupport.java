package io.lakegate.sql.foreign.lenient;

import io.lakegate.sql.parse.Command;
import io.lakegate.sql.parse.GrammarSupport;
import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.parse.generated.Token;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** What the lenient productions call, mostly to find where something that they skip ends. */
abstract class LenientSupport extends GrammarSupport implements LenientGrammarConstants {
  protected static final int CONCATENATION_LEVEL = 1;
  protected static final int SUM_LEVEL = 2;
  protected static final int PRODUCT_LEVEL = 3;
  protected static final int ZONE_LEVEL = 4;
  protected static final int POSTFIX_LEVEL = 5;

  private static final Pattern UNIT =
      Pattern.compile("(?:year|quarter|month|week|day|hour|minute|(?:milli|micro)?second)s?");

  /** Where skipping stops. Each also stops where those before it do. */
  protected enum Until {
    CLOSE,
    LIMIT,
    SET_OPERATOR,
    SELECT_END,
    CLAUSE,
    LATERAL_END,
    TABLE_END,
    VALUE_END,
    NOWHERE
  }

  @Override
  protected int infixLevel() {
    return switch (getToken(1).kind) {
      case CONCATENATION -> CONCATENATION_LEVEL;
      case PLUS, MINUS -> SUM_LEVEL;
      case STAR, SLASH_OR_PERCENT -> PRODUCT_LEVEL;
      case AT -> getToken(2).kind == TIME ? ZONE_LEVEL : 0;
      case DOUBLE_COLON, COLON, LBRACKET, DOT -> POSTFIX_LEVEL;
      default -> 0;
    };
  }

  @Override
  protected Command unsupportedStatement() {
    return new Command.Unsupported(word(1));
  }

  protected boolean stops(Until until) {
    return firstToStop(1).compareTo(until) <= 0;
  }

  private Until firstToStop(int ahead) {
    return switch (getToken(ahead).kind) {
      case EOF, RPAREN, RBRACKET -> Until.CLOSE;
      case UNION, INTERSECT, EXCEPT -> Until.SET_OPERATOR;
      case ORDER -> Until.SELECT_END;
      case FROM, WHERE, GROUP, HAVING, QUALIFY -> Until.CLAUSE;
      case ON, USING, COMMA, SET, WHEN -> Until.TABLE_END;
      case AND, OR, AS, THEN, ELSE, END -> Until.VALUE_END;
      default -> {
        if (startsLimit(ahead)) {
          yield Until.LIMIT;
        } else if (startsJoin(ahead) && !word(ahead - 1).equals("view")) {
          yield Until.LATERAL_END;
        }
        yield startsOtherClause(ahead) ? Until.CLAUSE : Until.NOWHERE;
      }
    };
  }

  /** Whether no operator follows a value: at most an alias does. */
  protected boolean endsValue() {
    return stops(Until.VALUE_END) || (isName(getToken(1)) && firstToStop(2) != Until.NOWHERE);
  }

  protected boolean isAlias() {
    return !stops(Until.VALUE_END)
        && !isAny(word(1), "tablesample", "sample", "pivot", "unpivot", "match_recognize");
  }

  protected boolean startsLimit() {
    return startsLimit(1);
  }

  /** Few of these words are reserved, so what follows them decides. */
  private boolean startsLimit(int ahead) {
    int next = getToken(ahead + 1).kind;
    return switch (word(ahead)) {
      case "limit", "offset" -> next == NUMBER_CONSTANT || next == PARAMETER_MARKER || next == ALL;
      case "fetch" -> isAny(word(ahead + 1), "first", "next");
      default -> false;
    };
  }

  private boolean startsOtherClause(int ahead) {
    return switch (word(ahead)) {
      case "cluster", "distribute", "sort", "connect" -> getToken(ahead + 1).kind == BY;
      case "window" -> getToken(ahead + 2).kind == AS;
      case "start" -> getToken(ahead + 1).kind == WITH;
      case "with" -> isAny(word(ahead + 1), "data", "no");
      default -> false;
    };
  }

  protected boolean startsJoin() {
    return startsJoin(1);
  }

  private boolean startsJoin(int ahead) {
    return switch (getToken(ahead).kind) {
      case JOIN, NATURAL, INNER, CROSS, OUTER, LEFT, RIGHT, FULL, LATERAL -> true;
      case SEMI, ANTI, ASOF -> getToken(ahead + 1).kind == JOIN;
      default -> false;
    };
  }

  protected boolean startsTimeTravel() {
    return (isAny(word(1), "at", "before", "changes") && getToken(2).kind == LPAREN)
        || IntStream.of(2, 3).anyMatch(i -> word(i).equals("as") && word(i + 1).equals("of"));
  }

  /** Tells {@code ((select 1) union select 2)} from {@code ((select 1) + 2)}. */
  protected static boolean startsQuery(Token token) {
    if (token.kind != LPAREN) {
      Token name = token.next;
      return token.kind == SELECT
          || (token.kind == VALUES && token.next.kind != RPAREN && token.next.kind != COMMA)
          || (token.kind == WITH
              && (name.kind == RECURSIVE
                  || (name.next.kind == LPAREN ? afterParentheses(name.next) : name.next).kind
                      == AS));
    }
    return startsQuery(token.next)
        && (token.next.kind != LPAREN
            || isAny(
                afterParentheses(token.next).image,
                ")",
                "union",
                "intersect",
                "except",
                "minus",
                "order",
                "limit",
                "offset",
                "fetch"));
  }

  protected boolean isUnit(int ahead) {
    return UNIT.matcher(word(ahead)).matches();
  }

  protected static boolean isName(Token token) {
    return token.kind == IDENTIFIER
        || token.kind == QUOTED_IDENTIFIER
        || (LenientGrammar.KEYWORDS.kind(token.image) == token.kind
            && !LenientGrammar.KEYWORDS.isReserved(token.image));
  }

  protected static int depthChange(Token token) {
    return switch (token.kind) {
      case LPAREN, LBRACKET, CASE -> 1;
      case RPAREN, RBRACKET, END -> -1;
      default -> 0;
    };
  }

  protected SqlNode unknown(List<SqlNode> parts) {
    return call(getPos(), LenientNodes.UNKNOWN, parts);
  }

  /** The query that finds the rows which a statement changes. */
  protected static SqlNode rowsOf(SqlParserPos position, SqlNode from, @Nullable SqlNode where) {
    return node(
        position,
        new Syntax.Select(false, List.of(), List.of(), from, where, null, null, Map.of()));
  }
}
