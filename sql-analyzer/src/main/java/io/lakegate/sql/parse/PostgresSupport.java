package io.lakegate.sql.parse;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.sql.parse.generated.Token;
import java.util.Locale;
import java.util.Set;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** What PostgreSQL's own productions call, mostly for choices that take many tokens to make. */
abstract class PostgresSupport extends GrammarSupport implements PostgresGrammarConstants {
  // PostgreSQL's operator precedence, loosest first.
  protected static final int OR_LEVEL = 1;
  protected static final int AND_LEVEL = 2;
  protected static final int NOT_LEVEL = 3;
  protected static final int IS_LEVEL = 4;
  protected static final int COMPARISON_LEVEL = 5;
  protected static final int PREDICATE_LEVEL = 6;
  protected static final int OTHER_LEVEL = 7;
  protected static final int SUM_LEVEL = 8;
  protected static final int PRODUCT_LEVEL = 9;
  protected static final int POWER_LEVEL = 10;
  protected static final int ZONE_LEVEL = 11;
  protected static final int COLLATE_LEVEL = 12;
  protected static final int SIGN_LEVEL = 13;
  protected static final int POSTFIX_LEVEL = 14;

  private static final Set<String> UNSUPPORTED_VERBS =
      Set.of(
          "analyse",
          "analyze",
          "checkpoint",
          "close",
          "cluster",
          "copy",
          "declare",
          "do",
          "execute",
          "fetch",
          "grant",
          "import",
          "listen",
          "load",
          "move",
          "notify",
          "prepare",
          "reassign",
          "refresh",
          "reindex",
          "revoke",
          "security",
          "unlisten",
          "vacuum");

  /** The words that may follow {@code CREATE}. */
  private static final Set<String> CREATED =
      Set.of(
          "table",
          "schema",
          "index",
          "unique",
          "temp",
          "temporary",
          "global",
          "local",
          "unlogged",
          "sequence");

  /** Whether the statement is a query, and so may have {@code INTO}. */
  protected boolean mayHaveInto;

  /** The table that its {@code INTO} names. */
  protected TableCommand.@Nullable Create into;

  protected void requireOutermostInto() {
    if (!mayHaveInto || !isOutermost() || into != null) {
      throw new GatewayException(ErrorCode.SYNTAX_ERROR, "SELECT ... INTO is not allowed here")
          .at(getToken(0).beginColumn);
    }
  }

  /** The value of the last token, which has to be a whole number, with a sign in front. */
  protected long signedNumber(String sign) {
    try {
      return Long.parseLong(sign + text());
    } catch (NumberFormatException e) {
      throw syntaxErrorAt(getToken(0));
    }
  }

  @Override
  protected int infixLevel() {
    return switch (getToken(1).kind) {
      case OR -> OR_LEVEL;
      case AND -> AND_LEVEL;
      case IS, ISNULL, NOTNULL -> IS_LEVEL;
      case EQ, COMPARISON -> COMPARISON_LEVEL;
      case BETWEEN, IN, LIKE, ILIKE, OVERLAPS -> PREDICATE_LEVEL;
      case SIMILAR -> getToken(2).kind == TO ? PREDICATE_LEVEL : 0;
      case NOT -> getToken(2).kind == NULL ? 0 : PREDICATE_LEVEL;
      case OTHER_OPERATOR -> OTHER_LEVEL;
      case OPERATOR -> getToken(2).kind == LPAREN ? OTHER_LEVEL : 0;
      case PLUS, MINUS -> SUM_LEVEL;
      case STAR, SLASH_OR_PERCENT -> PRODUCT_LEVEL;
      case CARET -> POWER_LEVEL;
      case AT -> getToken(2).kind == TIME ? ZONE_LEVEL : 0;
      case COLLATE -> COLLATE_LEVEL;
      case DOUBLE_COLON, LBRACKET, DOT -> POSTFIX_LEVEL;
      default -> 0;
    };
  }

  protected boolean startsQuery() {
    return getToken(1).kind == LPAREN || startsQuery(getToken(1));
  }

  private static boolean startsQuery(Token token) {
    return token.kind == SELECT
        || token.kind == WITH
        || token.kind == TABLE
        || (token.kind == VALUES && token.next.kind == LPAREN);
  }

  /** Tells {@code ((select 1) union select 2)} from {@code ((select 1) a join b on true)}. */
  protected boolean isParenthesizedQuery() {
    Token open = getToken(1);
    while (open.kind == LPAREN && open.next.kind == LPAREN) {
      int after = afterParentheses(open.next).kind;
      if (after != RPAREN) {
        return after == UNION
            || after == INTERSECT
            || after == EXCEPT
            || after == ORDER
            || after == LIMIT
            || after == OFFSET
            || after == FETCH;
      }
      open = open.next;
    }
    return open.kind == LPAREN && startsQuery(open.next);
  }

  protected boolean isUnsupportedStatement() {
    Token second = getToken(2);
    return switch (getToken(1).kind) {
      case CREATE -> second.kind != EOF && !CREATED.contains(word(2));
      case DROP -> second.kind != EOF && !isAny(word(2), "table", "schema", "index");
      case ALTER -> second.kind != EOF && !isAny(word(2), "table", "index", "sequence");
      case EXPLAIN -> second.kind != ROUTE;
      case STRING_CONSTANT, QUOTED_IDENTIFIER -> false;
      default -> UNSUPPORTED_VERBS.contains(getToken(1).image);
    };
  }

  protected boolean isSpecialCall() {
    return switch (getToken(1).kind) {
      case EXISTS, ROW, EXTRACT, POSITION, OVERLAY, SUBSTRING, TRIM -> getToken(2).kind == LPAREN;
      default -> false;
    };
  }

  /** Whether a type's name and then a string follow, as in {@code date '2024-01-31'}. */
  protected boolean isTypedConstant() {
    int ahead = getToken(2).kind == PRECISION || getToken(2).kind == VARYING ? 3 : 2;
    if (getToken(ahead).kind == LPAREN && getToken(ahead + 1).kind == NUMBER_CONSTANT) {
      ahead += getToken(ahead + 2).kind == COMMA ? 5 : 3;
      if (getToken(ahead - 1).kind != RPAREN) {
        return false;
      }
    }
    int kind = getToken(ahead).kind;
    if ((kind == WITH || kind == WITHOUT) && getToken(ahead + 1).kind == TIME) {
      ahead += 3;
    }
    return getToken(ahead).kind == STRING_CONSTANT;
  }

  protected static String withoutSystemSchema(SqlIdentifier name) {
    boolean system = name.names.size() == 2 && name.names.get(0).equals("pg_catalog");
    return system ? name.names.get(1) : String.join(".", name.names);
  }

  protected SqlNode required(@Nullable SqlNode node) {
    if (node == null) {
      throw syntaxErrorAt(getToken(0));
    }
    return node;
  }

  protected void refuseChainedComparison(int level) {
    if (level == COMPARISON_LEVEL
        && infixLevel() == COMPARISON_LEVEL
        && getToken(0).kind != RPAREN) {
      throw syntaxError();
    }
  }

  @Override
  protected Command unsupportedStatement() {
    int kind = getToken(1).kind;
    boolean twoWords = kind == CREATE || kind == DROP || kind == ALTER;
    String name =
        getToken(1).image + (twoWords ? " " + getToken(getToken(2).kind == OR ? 4 : 2).image : "");
    return new Command.Unsupported(name.toUpperCase(Locale.ROOT));
  }

  protected void refuseChangeInWith() {
    if (isChangeVerb(word(1))) {
      throw unsupported("a statement that changes rows inside WITH");
    }
  }

  /** For {@code ORDER BY … USING}. */
  final boolean sortsDescending(String operator) {
    if (!operator.equals("<") && !operator.equals(">")) {
      throw new GatewayException(
          ErrorCode.WRONG_OBJECT_TYPE,
          "operator " + operator + " is not a valid ordering operator");
    }
    return operator.equals(">");
  }
}
