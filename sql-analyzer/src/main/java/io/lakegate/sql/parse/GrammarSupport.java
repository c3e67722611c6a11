package io.lakegate.sql.parse;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.sql.parse.generated.CommonConstants;
import io.lakegate.sql.parse.generated.ParseException;
import io.lakegate.sql.parse.generated.Token;
import io.lakegate.sql.value.Errors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.Span;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** What the common productions call: looking ahead, building nodes, and raising errors. */
public abstract class GrammarSupport {
  /** Keeps every recursion over the tree within a worker's stack. */
  private static final int MAX_DEPTH = 1000;

  private int depth;

  /** Whether nulls come first in an order that does not say, given whether that descends. */
  protected UnaryOperator<Boolean> nullsComeFirst = descending -> descending;

  /** One of the grammar's entries. */
  public interface Production<T> {
    T parse() throws ParseException;
  }

  /** The token so far ahead; 0 is the one last consumed. */
  public abstract Token getToken(int index);

  /** The precedence of the next token as an infix or postfix operator; 0 if it is none. */
  protected abstract int infixLevel();

  /** Names the statement that comes next, which the grammar has no production for. */
  protected abstract Command unsupportedStatement();

  /** The name that the last token stands for. */
  protected String name() {
    return text();
  }

  /** The form in which the names of windows, arguments and the like are compared. */
  protected String fold(String name) {
    return name;
  }

  public <T> T parse(Production<T> production) {
    try {
      return production.parse();
    } catch (ParseException e) {
      throw syntaxError();
    }
  }

  protected static GatewayException syntaxErrorAt(Token token) {
    return ((Lexeme) token).syntaxError();
  }

  protected GatewayException syntaxError() {
    return syntaxErrorAt(getToken(1));
  }

  protected void descend() {
    if (++depth > MAX_DEPTH) {
      throw new GatewayException(
              ErrorCode.STATEMENT_TOO_COMPLEX, "the statement is nested too deeply")
          .withHint("Use fewer than " + MAX_DEPTH / 2 + " levels of parentheses.")
          .at(getToken(1).beginColumn);
    }
  }

  protected void ascend() {
    depth--;
  }

  protected boolean isOutermost() {
    return depth == 0;
  }

  protected String text() {
    return getToken(0).image;
  }

  protected String upperText() {
    return text().toUpperCase(Locale.ROOT);
  }

  /** The word or symbol so far ahead; empty for any other token. */
  protected String word(int index) {
    return ((Lexeme) getToken(index)).word();
  }

  protected static boolean isAny(String word, String... words) {
    return Arrays.asList(words).contains(word);
  }

  protected boolean startsWindowClause() {
    return isAny(word(1), "partition", "rows", "range", "groups");
  }

  /** The value of the last token, which has to be a whole number. */
  protected long wholeNumber(int maxDigits) {
    if (text().length() > maxDigits || !text().chars().allMatch(Character::isDigit)) {
      throw syntaxErrorAt(getToken(0));
    }
    return Long.parseLong(text());
  }

  protected SqlParserPos getPos() {
    return new SqlParserPos(1, getToken(0).beginColumn);
  }

  protected SqlParserPos nextPos() {
    return new SqlParserPos(1, getToken(1).beginColumn);
  }

  protected Span span() {
    return Span.of(getPos());
  }

  public static SqlNode node(SqlParserPos position, Syntax syntax) {
    return new SyntaxNode(position, syntax);
  }

  /** Unlike {@link SqlOperator#createCall}, keeps the position, which errors point at. */
  public static SqlNode apply(SqlParserPos position, SqlOperator operator, List<SqlNode> operands) {
    return new SqlBasicCall(operator, operands, position);
  }

  protected static SqlNode apply(SqlParserPos position, SqlOperator operator, SqlNode... operands) {
    return apply(position, operator, List.of(operands));
  }

  protected static List<SqlNode> listOf(SqlNode first) {
    List<SqlNode> list = new ArrayList<>();
    list.add(first);
    return list;
  }

  protected static SqlNode operator(SqlParserPos position, String symbol, SqlNode... operands) {
    return node(position, new Syntax.Operator(symbol, List.of(operands)));
  }

  /**
   * A minus sign is part of the number that follows it, so that the least integer is an integer.
   */
  protected static SqlNode signed(SqlParserPos position, String sign, SqlNode operand) {
    if (sign.equals("-") && SyntaxNode.of(operand) instanceof Syntax.Numeral number) {
      String digits = number.digits();
      String negated = digits.startsWith("-") ? digits.substring(1) : "-" + digits;
      return node(position, new Syntax.Numeral(negated));
    }
    return operator(position, sign, operand);
  }

  /** A plain call. Arguments that are null were left out. */
  public static SqlNode call(SqlParserPos position, String name, @Nullable SqlNode... arguments) {
    return call(position, name, Arrays.stream(arguments).filter(Objects::nonNull).toList());
  }

  public static SqlNode call(SqlParserPos position, String name, List<SqlNode> arguments) {
    return node(
        position,
        new Syntax.Call(List.of(name), arguments, false, false, List.of(), false, null, null));
  }

  protected static SqlNode in(SqlParserPos position, SqlNode left, List<SqlNode> list) {
    return list.size() == 1 && SyntaxNode.isQuery(list.get(0))
        ? node(position, new Syntax.Quantified(left, "=", false, list.get(0)))
        : apply(position, SqlStdOperatorTable.IN, left, new SqlNodeList(list, position));
  }

  /** The condition is an expression for {@code ON}, a list for {@code USING}. */
  public static SqlNode join(
      SqlNode left, JoinType type, boolean natural, SqlNode right, @Nullable SqlNode condition) {
    SqlParserPos position = right.getParserPosition();
    JoinConditionType conditionType =
        condition == null
            ? JoinConditionType.NONE
            : condition instanceof SqlNodeList ? JoinConditionType.USING : JoinConditionType.ON;
    return new SqlJoin(
        position,
        left,
        SqlLiteral.createBoolean(natural, position),
        type.symbol(position),
        right,
        conditionType.symbol(position),
        condition);
  }

  /** The query as it is, if it has none of the clauses. */
  protected static SqlNode ordered(
      SqlNode query,
      List<SqlNode> order,
      @Nullable SqlNode limit,
      @Nullable SqlNode offset,
      boolean withTies) {
    return order.isEmpty() && limit == null && offset == null
        ? query
        : node(
            query.getParserPosition(), new Syntax.Ordered(query, order, limit, offset, withTies));
  }

  protected static void defineWindow(
      Map<String, Syntax.Window> windows, String name, Syntax.Window window) {
    if (window.base() != null && !windows.containsKey(window.base())) {
      throw new GatewayException(
          ErrorCode.UNDEFINED_OBJECT, "window \"" + window.base() + "\" does not exist");
    }
    if (windows.putIfAbsent(name, window) != null) {
      throw new GatewayException(
          ErrorCode.WINDOWING_ERROR, "window \"" + name + "\" is already defined");
    }
  }

  protected void refuseSecond(@Nullable SqlNode first) {
    if (first != null) {
      throw syntaxErrorAt(getToken(0));
    }
  }

  protected GatewayException unsupported(String what) {
    return Errors.unsupported(what + " is not supported").at(getToken(0).beginColumn);
  }

  protected void refuse(String what) {
    throw unsupported(what);
  }

  protected void refuse(String what, String hint) {
    throw unsupported(what).withHint(hint);
  }

  protected void refuseSelectInto() {
    refuse("SELECT INTO", "Use CREATE TABLE name AS SELECT.");
  }

  protected void refusePartitionMethod(String method) {
    refuse(
        "PARTITION BY " + method.toUpperCase(Locale.ROOT),
        "Use Iceberg's transforms, as in PARTITIONED BY (day(placed), bucket(16, id)).");
  }

  protected static Token afterParentheses(Token open) {
    Token token = open;
    int depth = 0;
    do {
      depth +=
          token.kind == CommonConstants.LPAREN ? 1 : token.kind == CommonConstants.RPAREN ? -1 : 0;
      token = token.next;
    } while (depth > 0 && token.kind != CommonConstants.EOF);
    return token;
  }

  protected static boolean isChangeVerb(String word) {
    return isAny(word, "insert", "update", "delete", "merge");
  }

  protected boolean isWithBeforeChange() {
    if (!word(1).equals("with")) {
      return false;
    }
    for (Token token = getToken(1); token.kind != CommonConstants.EOF; ) {
      if (token.kind != CommonConstants.LPAREN) {
        token = token.next;
      } else {
        token = afterParentheses(token);
        if (!token.image.equals("as") && token.kind != CommonConstants.COMMA) {
          return isChangeVerb(token.image);
        }
      }
    }
    return false;
  }
}
