package io.lakegate.sql.mysql;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.Introspection;
import io.lakegate.api.table.TableName;
import io.lakegate.sql.mysql.value.MysqlUnit;
import io.lakegate.sql.parse.AssignedValues;
import io.lakegate.sql.parse.Command;
import io.lakegate.sql.parse.GrammarSupport;
import io.lakegate.sql.parse.Lexeme;
import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.parse.SyntaxNode;
import io.lakegate.sql.parse.generated.Token;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** What MySQL's own productions call: looking ahead, and building nodes. */
abstract class MysqlSupport extends GrammarSupport implements MysqlGrammarConstants {
  // The precedence of the operators on values, loosest first.
  static final int BIT_OR_LEVEL = 1;
  static final int BIT_AND_LEVEL = 2;
  static final int SHIFT_LEVEL = 3;
  static final int SUM_LEVEL = 4;
  static final int PRODUCT_LEVEL = 5;
  static final int BIT_XOR_LEVEL = 6;
  static final int CONCAT_LEVEL = 7;

  private static final Set<String> UNSUPPORTED_VERBS =
      Set.of(
          """
          analyze binlog check checksum deallocate do execute explain flush grant handler help install load optimize prepare purge repair reset revoke unlock xa"""
              .split("\\s+"));

  /** Otherwise {@code ||} is {@code OR}. */
  Set<String> modes = Set.of();

  /** The variables that {@code LOAD DATA} fills from its file. */
  final Set<String> loadedVariables = new HashSet<>();

  /** Whether the statement is a query, and the variables that its {@code INTO} names. */
  boolean takesInto;

  final List<String> into = new ArrayList<>();

  Command query(SqlNode query) {
    return into.isEmpty() ? new Command.Query(query) : AssignedValues.into(query, into);
  }

  /** The value of the last token. One that is loaded is a column of the file. */
  SqlNode variable(SqlParserPos position) {
    return loadedVariables.contains(text())
        ? new SqlIdentifier(text(), position)
        : call(position, "@", text(position, text()));
  }

  @Override
  protected int infixLevel() {
    return switch (word(1)) {
      case "|" -> BIT_OR_LEVEL;
      case "&" -> BIT_AND_LEVEL;
      case "<<", ">>" -> SHIFT_LEVEL;
      case "+", "-" -> SUM_LEVEL;
      case "*", "/", "%", "div", "mod" -> PRODUCT_LEVEL;
      case "^" -> BIT_XOR_LEVEL;
      case "||" -> modes.contains("PIPES_AS_CONCAT") ? CONCAT_LEVEL : 0;
      default -> 0;
    };
  }

  @Override
  protected Command unsupportedStatement() {
    String name = isAny(word(1), "describe", "desc") ? "explain" : word(1);
    if (isAny(name, "create", "drop", "alter", "rename") && isWord(2)) {
      name += " " + word(getToken(2).kind == OR ? 4 : 2);
    } else if (!UNSUPPORTED_VERBS.contains(name)) {
      throw syntaxError();
    }
    return new Command.Unsupported(name.toUpperCase(Locale.ROOT));
  }

  /** Names keep their case. */
  @Override
  protected String name() {
    return getToken(0).kind == QUOTED_IDENTIFIER ? text() : textSince(getToken(0));
  }

  @Override
  protected String fold(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  String textSince(Token first) {
    return Lexeme.text(first, getToken(0));
  }

  private boolean isWord(int index) {
    return getToken(index).kind == IDENTIFIER
        || MysqlGrammar.KEYWORDS.words().contains(word(index));
  }

  /** Tells {@code ((select 1) union select 2)} from {@code ((select 1) + 2)}, so far ahead. */
  boolean startsQuery(int index) {
    Token token = getToken(index);
    int leading = 0;
    for (; token.kind == LPAREN; token = token.next) {
      leading++;
    }
    if (token.kind != SELECT
        && token.kind != WITH
        && token.kind != TABLE
        && (token.kind != VALUES || token.next.kind != ROW)) {
      return false;
    }
    for (int depth = leading; leading > 0 && token.kind != EOF; token = token.next) {
      depth += token.kind == LPAREN ? 1 : token.kind == RPAREN ? -1 : 0;
      if (depth < leading) {
        leading = depth;
        if (!mayFollowQuery(token.next)) {
          return false;
        }
      }
    }
    return true;
  }

  private static boolean mayFollowQuery(Token token) {
    return switch (token.kind) {
      case RPAREN, UNION, INTERSECT, EXCEPT, ORDER, LIMIT, EOF -> true;
      default -> false;
    };
  }

  boolean startsInterval() {
    return getToken(1).kind == INTERVAL && startsAmount(2);
  }

  /**
   * Tells {@code INTERVAL (a + 1) DAY} from the function {@code INTERVAL(a, 1, 2)}, by the rest.
   */
  boolean startsAmount(int index) {
    int depth = getToken(index).kind == LPAREN ? 1 : 0;
    for (Token token = getToken(index + 1); depth > 0 && token.kind != EOF; token = token.next) {
      depth += token.kind == LPAREN ? 1 : token.kind == RPAREN ? -1 : 0;
      if (depth == 1 && token.kind == COMMA) {
        return startsQuery(index + 1);
      }
    }
    return true;
  }

  boolean startsFullJoin() {
    return getToken(1).kind == FULL && isAny(word(2), "join", "outer");
  }

  /** Whether {@code DESCRIBE} or {@code EXPLAIN} is about a table rather than a statement. */
  boolean describesTable() {
    return !startsQuery(2)
        && !isAny(word(2), "insert", "update", "delete", "replace", "analyze", "for")
        && getToken(3).kind != EQ;
  }

  /** The type that the last token names in an ODBC escape, as in <code>{d '2024-01-31'}</code>. */
  @Nullable String escapedType() {
    return Map.of("d", "date", "t", "time", "ts", "timestamp").get(text());
  }

  /** The last token, which has to be a unit of time. */
  SqlNode unit() {
    String unit = text().replaceFirst("^sql_tsi_", "");
    if (MysqlUnit.named(unit).isEmpty()) {
      throw syntaxErrorAt(getToken(0));
    }
    return text(getPos(), unit);
  }

  static SqlNode text(SqlParserPos position, String value) {
    return node(position, new Syntax.Text(value));
  }

  static SqlNode numeral(SqlParserPos position, long value) {
    return node(position, new Syntax.Numeral(String.valueOf(value)));
  }

  /** Bytes become the text that they encode. */
  static SqlNode decoded(SqlNode string) {
    return SyntaxNode.of(string) instanceof Syntax.Bytes bytes
        ? text(
            string.getParserPosition(),
            new String(HexFormat.of().parseHex(bytes.hex()), StandardCharsets.UTF_8))
        : string;
  }

  /** The names in {@code information_schema} may be in any case. */
  SqlIdentifier identifier(List<String> parts, SqlParserPos position) {
    if (parts.size() > 1 && parts.get(0).equalsIgnoreCase(Introspection.INFORMATION_SCHEMA)) {
      parts.set(0, Introspection.INFORMATION_SCHEMA);
      parts.set(1, fold(parts.get(1)));
    }
    return new SqlIdentifier(parts, position);
  }

  static SqlNode negated(SqlNode test) {
    return apply(test.getParserPosition(), SqlStdOperatorTable.NOT, test);
  }

  static SqlNode prefixed(SqlParserPos position, String symbol, SqlNode operand) {
    return switch (symbol) {
      case "+" -> operand;
      case "!" -> negated(operand);
      case "binary" -> call(position, "cast as binary", operand);
      default ->
          symbol.equals("-") && SyntaxNode.of(operand) instanceof Syntax.Numeral
              ? signed(position, symbol, operand)
              : call(position, symbol, operand);
    };
  }

  /** Calls a function with a point in time, and the amount and unit of an interval. */
  static SqlNode shifted(String function, SqlNode point, SqlNode interval) {
    List<SqlNode> parts = ((Syntax.Call) requireNonNull(SyntaxNode.of(interval))).arguments();
    return call(interval.getParserPosition(), function, point, parts.get(0), parts.get(1));
  }

  /** A number in the order names an argument. MySQL finds distinct values by sorting them. */
  static SqlNode groupConcat(
      SqlParserPos position,
      boolean distinct,
      List<SqlNode> values,
      List<SqlNode> written,
      String separator) {
    List<SqlNode> order = new ArrayList<>();
    for (SqlNode node : written) {
      Syntax.SortKey key = (Syntax.SortKey) requireNonNull(SyntaxNode.of(node));
      SqlNode operand = key.operand();
      if (SyntaxNode.of(operand) instanceof Syntax.Numeral number
          && number.digits().matches("\\d{1,9}")) {
        int index = Integer.parseInt(number.digits()) - 1;
        if (index < 0 || index >= values.size()) {
          throw new GatewayException(
              ErrorCode.UNDEFINED_COLUMN,
              "Unknown column '" + number.digits() + "' in 'order clause'");
        }
        operand = values.get(index);
      }
      order.add(node(position, new Syntax.SortKey(operand, key.descending(), key.nullsFirst())));
    }
    if (distinct && order.isEmpty()) {
      values.forEach(value -> order.add(node(position, new Syntax.SortKey(value, false, true))));
    }
    List<SqlNode> arguments = new ArrayList<>(values);
    arguments.add(text(position, separator));
    return node(
        position,
        new Syntax.Call(
            List.of(distinct ? "group_concat distinct" : "group_concat"),
            arguments,
            false,
            false,
            order,
            false,
            null,
            null));
  }

  /** A constant that is no position, as in {@code ORDER BY NULL}. */
  static boolean isIdle(SqlNode key) {
    Syntax syntax = SyntaxNode.of(key);
    return key instanceof SqlLiteral
        || syntax instanceof Syntax.Text
        || (syntax instanceof Syntax.Numeral number && !number.digits().matches("\\d+"));
  }

  static SqlNodeList grouping(SqlParserPos position, List<SqlNode> written, boolean rollup) {
    List<SqlNode> keys =
        written.stream().map(key -> isIdle(key) ? call(position, "coalesce", key) : key).toList();
    return new SqlNodeList(
        rollup ? List.of(SqlStdOperatorTable.ROLLUP.createCall(position, keys)) : keys, position);
  }

  static SqlNodeList columnsOf(SqlParserPos position, List<Command.Assignment> set) {
    return new SqlNodeList(set.stream().map(Command.Assignment::column).toList(), position);
  }

  static SqlNode rowOf(SqlParserPos position, List<Command.Assignment> set) {
    return node(
        position, new Syntax.Values(List.of(set.stream().map(Command.Assignment::value).toList())));
  }

  /** {@code DROP TEMPORARY TABLE}, which must never reach another table of the same name. */
  static Command temporaryOnly(Command.DropTables drop) {
    return new Command.DropTables(
        drop.names().stream()
            .map(
                name ->
                    new SqlIdentifier(
                        List.of(TableName.TEMP_SCHEMA, name.names.get(name.names.size() - 1)),
                        name.getParserPosition()))
            .toList(),
        drop.ifExists());
  }

  static GatewayException undefinedFunction(SqlIdentifier name) {
    return new GatewayException(
            ErrorCode.UNDEFINED_FUNCTION,
            "FUNCTION " + String.join(".", name.names) + " does not exist")
        .at(SyntaxNode.position(name));
  }
}
