package io.lakegate.sql.parse;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.sql.parse.generated.Token;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.Span;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** What the grammar's actions call: building nodes, and raising errors. */
public abstract class GrammarSupport extends Lookahead {
  /** Keeps every recursion over the tree within a worker's stack. */
  private static final int MAX_DEPTH = 1000;

  private int depth;

  GatewayException syntaxErrorAt(Token token) {
    return Cursor.errorNear("syntax error", ((Lexeme) token).written(), token.beginColumn);
  }

  public GatewayException syntaxError() {
    return syntaxErrorAt(getToken(1));
  }

  protected void descend() {
    if (++depth > MAX_DEPTH) {
      throw new GatewayException(
              ErrorCode.STATEMENT_TOO_COMPLEX, "the statement is nested too deeply")
          .withHint("Use at most " + MAX_DEPTH / 2 + " levels of parentheses.")
          .at(getToken(1).beginColumn);
    }
  }

  protected void ascend() {
    depth--;
  }

  protected String text() {
    return getToken(0).image;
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

  protected static SqlNode node(SqlParserPos position, Syntax syntax) {
    return new SyntaxNode(position, syntax);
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
  protected static SqlNode call(
      SqlParserPos position, String name, @Nullable SqlNode... arguments) {
    return call(position, name, Arrays.stream(arguments).filter(Objects::nonNull).toList());
  }

  protected static SqlNode call(SqlParserPos position, String name, List<SqlNode> arguments) {
    return node(
        position,
        new Syntax.Call(List.of(name), arguments, false, false, List.of(), false, null, null));
  }

  protected static SqlNode in(SqlParserPos position, SqlNode left, List<SqlNode> list) {
    boolean query = list.size() == 1 && SyntaxNode.isQuery(list.get(0));
    return node(
        position,
        query
            ? new Syntax.Quantified(left, "=", false, list.get(0))
            : new Syntax.InList(left, list));
  }

  /** The condition is an expression for {@code ON}, a list for {@code USING}. */
  protected static SqlNode join(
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

  protected static SqlOperator setOperator(int keyword, boolean all) {
    return switch (keyword) {
      case UNION -> all ? SqlStdOperatorTable.UNION_ALL : SqlStdOperatorTable.UNION;
      case INTERSECT -> all ? SqlStdOperatorTable.INTERSECT_ALL : SqlStdOperatorTable.INTERSECT;
      default -> all ? SqlStdOperatorTable.EXCEPT_ALL : SqlStdOperatorTable.EXCEPT;
    };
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

  protected static String withoutSystemSchema(SqlIdentifier name) {
    boolean system = name.names.size() == 2 && name.names.get(0).equals("pg_catalog");
    return system ? name.names.get(1) : String.join(".", name.names);
  }

  protected int modifier() {
    if (!text().matches("\\d{1,9}")) {
      throw syntaxErrorAt(getToken(0));
    }
    return Integer.parseInt(text());
  }

  protected SqlNode required(@Nullable SqlNode node) {
    if (node == null) {
      throw syntaxErrorAt(getToken(0));
    }
    return node;
  }

  protected void refuseSecond(@Nullable SqlNode first) {
    if (first != null) {
      throw syntaxErrorAt(getToken(0));
    }
  }

  protected void refuseChainedComparison(int level) {
    if (level == COMPARISON_LEVEL
        && infixLevel() == COMPARISON_LEVEL
        && getToken(0).kind != RPAREN) {
      throw syntaxError();
    }
  }

  protected Command unsupportedStatement() {
    int kind = getToken(1).kind;
    boolean twoWords = kind == CREATE || kind == DROP || kind == ALTER;
    String name =
        getToken(1).image + (twoWords ? " " + getToken(getToken(2).kind == OR ? 4 : 2).image : "");
    return new Command.Unsupported(name.toUpperCase(Locale.ROOT));
  }

  private GatewayException unsupported(String what) {
    return new GatewayException(ErrorCode.FEATURE_NOT_SUPPORTED, what + " is not supported")
        .at(getToken(0).beginColumn);
  }

  protected void refuse(String what) {
    throw unsupported(what);
  }

  protected void refuseSelectInto() {
    throw unsupported("SELECT INTO").withHint("Use CREATE TABLE name AS SELECT.");
  }

  protected void refuseChangeInWith() {
    if (startsChange(getToken(1))) {
      throw unsupported("a statement that changes rows inside WITH");
    }
  }

  protected void refuseConstraint() {
    throw unsupported(text().toUpperCase(Locale.ROOT) + " in a table's definition")
        .withHint(
            "Remove it: other writers of an Iceberg table would not enforce it. NOT NULL is supported.");
  }

  protected void refusePartitionMethod() {
    throw unsupported("PARTITION BY " + text().toUpperCase(Locale.ROOT))
        .withHint("Use Iceberg's transforms, as in PARTITIONED BY (day(placed), bucket(16, id)).");
  }
}
