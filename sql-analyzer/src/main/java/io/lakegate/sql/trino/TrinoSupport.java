package io.lakegate.sql.trino;

import io.lakegate.api.error.TrinoError;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TrinoTypes;
import io.lakegate.sql.parse.Command;
import io.lakegate.sql.parse.GrammarSupport;
import io.lakegate.sql.parse.Lexeme;
import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.parse.SyntaxNode;
import io.lakegate.sql.parse.generated.Token;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.jspecify.annotations.Nullable;

/** What Trino's own productions call. */
abstract class TrinoSupport extends GrammarSupport implements TrinoGrammarConstants {
  // The precedence of the operators on values, loosest first.
  protected static final int CONCATENATION_LEVEL = 1;
  protected static final int SUM_LEVEL = 2;
  protected static final int PRODUCT_LEVEL = 3;
  protected static final int ZONE_LEVEL = 4;
  protected static final int POSTFIX_LEVEL = 5;

  private static final Set<String> UNSUPPORTED_VERBS =
      Set.of(
          "alter",
          "analyze",
          "comment",
          "create",
          "deallocate",
          "delete",
          "deny",
          "desc",
          "describe",
          "drop",
          "execute",
          "explain",
          "grant",
          "insert",
          "merge",
          "prepare",
          "refresh",
          "reset",
          "revoke",
          "set",
          "show",
          "update");

  /** Trino has another name for an unknown type in a cast than in a definition. */
  protected boolean inCast;

  @Override
  protected int infixLevel() {
    return switch (getToken(1).kind) {
      case CONCATENATION -> CONCATENATION_LEVEL;
      case PLUS, MINUS -> SUM_LEVEL;
      case STAR, SLASH_OR_PERCENT -> PRODUCT_LEVEL;
      case AT -> getToken(2).kind == TIME ? ZONE_LEVEL : 0;
      case LBRACKET, DOT -> POSTFIX_LEVEL;
      default -> 0;
    };
  }

  @Override
  protected String name() {
    return text().toLowerCase(Locale.ROOT);
  }

  /** The last token's name, in the case in which it was written. */
  protected String spelling() {
    return spelling(getToken(0));
  }

  private static String spelling(Token name) {
    return name.kind == QUOTED_IDENTIFIER ? name.image : Lexeme.text(name, name);
  }

  /** An output column that is called as the last token. */
  protected SqlNode named(SqlNode item) {
    return node(item.getParserPosition(), new Syntax.Alias(item, spelling(), List.of()));
  }

  /** An output column that is a column or a field is called as that was written. */
  protected SqlNode implied(SqlNode item, Token first) {
    SqlNode base = item;
    while (SyntaxNode.of(base) instanceof Syntax.Field field) {
      base = field.operand();
    }
    if (!(base instanceof SqlIdentifier)) {
      return item;
    }
    Token name = first;
    for (Token token = first; token != getToken(1); token = token.next) {
      name = token.kind == RPAREN ? name : token;
    }
    return node(item.getParserPosition(), new Syntax.Alias(item, spelling(name), List.of()));
  }

  @Override
  protected Command unsupportedStatement() {
    if (!UNSUPPORTED_VERBS.contains(word(1))) {
      throw syntaxError();
    }
    String name = word(1) + " " + word(getToken(2).kind == OR ? 4 : 2);
    return new Command.Unsupported(name.strip().toUpperCase(Locale.ROOT));
  }

  protected boolean startsQuery(int ahead) {
    return startsQuery(getToken(ahead));
  }

  private static boolean startsQuery(Token token) {
    return token.kind == SELECT
        || token.kind == WITH
        || (token.kind == TABLE && token.next.kind != LPAREN)
        || token.kind == VALUES;
  }

  /** Tells {@code ((select 1) union select 2)} from {@code ((select 1) + 2)}. */
  protected boolean isParenthesizedQuery() {
    Token open = getToken(1);
    while (open.next.kind == LPAREN) {
      Token after = afterParentheses(open.next);
      if (after.kind != RPAREN) {
        return isAny(
            after.image, "union", "intersect", "except", "order", "limit", "offset", "fetch");
      }
      open = open.next;
    }
    return startsQuery(open.next);
  }

  /** Whether the next word, which could be an alias, begins a clause. */
  protected boolean startsClause() {
    int second = getToken(2).kind;
    return switch (getToken(1).kind) {
      case LIMIT -> second == NUMBER_CONSTANT || second == PARAMETER_MARKER || second == ALL;
      case OFFSET -> second == NUMBER_CONSTANT || second == PARAMETER_MARKER;
      case FETCH -> second == FIRST || second == NEXT;
      case WINDOW -> getToken(3).kind == AS && getToken(4).kind == LPAREN;
      case TABLESAMPLE -> second == BERNOULLI || second == SYSTEM;
      default -> false;
    };
  }

  /** Whether a word such as {@code ALL} is a keyword in front of a value, and not a column. */
  protected boolean isQuantifier() {
    return getToken(1).kind == DISTINCT
        || !(getToken(2).kind == EOF || isAny(word(2), ",", ")", ".", "from", "as", "="));
  }

  protected boolean isNotNull() {
    return getToken(1).kind == NOT && getToken(2).kind == NULL;
  }

  /** A row of {@code VALUES}. What is not written as a row may yet have the type of one. */
  protected static List<SqlNode> cells(SqlNode row) {
    return row.getKind() == SqlKind.ROW
        ? fields(row)
        : List.of(operator(row.getParserPosition(), "cell", row));
  }

  private static List<SqlNode> fields(SqlNode row) {
    return row.getKind() == SqlKind.ROW ? SyntaxNode.operands(row) : List.of(row);
  }

  protected static SqlNode onlyColumns(SqlNode set) {
    for (SqlNode key : set instanceof SqlNodeList none ? none : fields(set)) {
      if (!(key instanceof SqlIdentifier)) {
        throw TrinoError.INVALID_COLUMN_REFERENCE
            .error("GROUP BY expression must be a column reference")
            .at(SyntaxNode.position(key));
      }
    }
    return set;
  }

  protected void requirePositive(SqlNode count) {
    if (SyntaxNode.of(count) instanceof Syntax.Numeral number && number.digits().matches("0+")) {
      throw TrinoError.NUMERIC_VALUE_OUT_OF_RANGE.error("FETCH FIRST row count must be positive");
    }
  }

  protected void requireOrder(List<SqlNode> order) {
    if (order.isEmpty()) {
      throw TrinoError.MISSING_ORDER_BY.error("FETCH FIRST WITH TIES clause requires ORDER BY");
    }
  }

  protected void requireSymbol(String symbol) {
    if (!text().equals(symbol)) {
      throw syntaxErrorAt(getToken(0));
    }
  }

  /** Always holds, so that it can stand in a condition. */
  protected boolean refuseInlineRoutine() {
    if (isAny(word(2), "function", "session")
        && getToken(3).kind != AS
        && getToken(3).kind != LPAREN) {
      refuse("WITH " + word(2).toUpperCase(Locale.ROOT));
    }
    return true;
  }

  protected void refuseRowPattern() {
    if (word(1).equals("match_recognize")) {
      refuse("MATCH_RECOGNIZE");
    }
  }

  protected void refuseGroupByAuto() {
    if (word(1).equals("auto")) {
      refuse("GROUP BY AUTO");
    }
  }

  /** The function that gives the field which the last token names. */
  protected String extractedField() {
    return switch (name()) {
      case "dow" -> "day_of_week";
      case "doy" -> "day_of_year";
      case "yow" -> "year_of_week";
      case "year",
          "quarter",
          "month",
          "week",
          "day",
          "day_of_month",
          "day_of_week",
          "day_of_year",
          "year_of_week",
          "hour",
          "minute",
          "second",
          "timezone_hour",
          "timezone_minute" ->
          name();
      default -> throw syntaxErrorAt(getToken(0));
    };
  }

  protected int size() {
    return (int) Math.min(wholeNumber(18), Integer.MAX_VALUE);
  }

  /** A field's name is followed by a type, and a type's first word by none but these. */
  protected boolean startsNamedField() {
    return !(isAny(word(1) + " " + word(2), "double precision", "interval day", "interval year")
        || word(2).equals("without")
        || (word(2).equals("array") && isAny(word(3), ",", ")")));
  }

  protected static Column field(int index, @Nullable String name, DataType type) {
    return name == null ? TrinoTypes.anonymous(index, type) : new Column(name, type);
  }

  protected DataType rowType(List<Column> fields) {
    if (fields.stream().map(field -> field.name().toLowerCase(Locale.ROOT)).distinct().count()
        < fields.size()) {
      refuse("a row with two fields of one name");
    }
    return DataType.struct(fields);
  }

  protected DataType simpleType(String name, List<Integer> sizes) {
    return TrinoTypeNames.find(name, sizes)
        .orElseThrow(
            () ->
                (inCast ? TrinoError.TYPE_MISMATCH : TrinoError.TYPE_NOT_FOUND)
                    .error("Unknown type: " + name)
                    .at(getToken(0).beginColumn));
  }
}
