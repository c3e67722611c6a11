package io.lakegate.sql.parse;

import static io.lakegate.sql.parse.GrammarSupport.call;
import static io.lakegate.sql.parse.GrammarSupport.node;
import static io.lakegate.sql.parse.generated.PostgresGrammarConstants.EOF;
import static io.lakegate.sql.parse.generated.PostgresGrammarConstants.MINUS;
import static io.lakegate.sql.parse.generated.PostgresGrammarConstants.PARAMETER_MARKER;
import static io.lakegate.sql.parse.generated.PostgresGrammarConstants.STRING_CONSTANT;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Parses MySQL's queries into the same syntax as PostgreSQL's, with its defaults written out. */
final class MysqlQueryParser {
  /** MySQL cuts the name that it makes from an expression's text. */
  private static final int MAX_NAME_LENGTH = 255;

  private final MysqlTokens in;
  private final MysqlExpressionParser expressions;
  private final MysqlTableParser tables;

  MysqlQueryParser(MysqlTokens in, Set<String> modes) {
    this.in = in;
    this.expressions = new MysqlExpressionParser(in, this, modes);
    this.tables = new MysqlTableParser(in, this, expressions);
  }

  MysqlExpressionParser expressions() {
    return expressions;
  }

  MysqlTableParser tables() {
    return tables;
  }

  SqlNode query() {
    SqlParserPos position = in.position();
    if (!in.skip("with")) {
      return ordered(union());
    }
    SqlLiteral recursive = SqlLiteral.createBoolean(in.skip("recursive"), position);
    SqlNodeList items = new SqlNodeList(in.list(() -> commonTable(recursive)), position);
    if (in.isAny("update", "delete")) {
      throw in.unsupported("WITH in front of UPDATE or DELETE")
          .withHint("Write the query as a subquery.");
    }
    return new SqlWith(position, items, ordered(union()));
  }

  private SqlNode commonTable(SqlLiteral recursive) {
    SqlIdentifier name = in.simpleName();
    SqlNodeList columns = in.is("(") ? in.nameList() : null;
    in.expect("as");
    return new SqlWithItem(
        name.getParserPosition(), name, columns, in.parenthesized(this::query), recursive);
  }

  private SqlNode union() {
    SqlNode left = intersection();
    while (in.isAny("union", "except")) {
      left = combined(left, this::intersection);
    }
    return left;
  }

  private SqlNode intersection() {
    SqlNode left = simple();
    while (in.is("intersect")) {
      left = combined(left, this::simple);
    }
    return left;
  }

  private SqlNode combined(SqlNode left, Supplier<SqlNode> right) {
    SqlParserPos position = in.position();
    int keyword = Lexer.KEYWORDS.getOrDefault(in.next().image, EOF);
    boolean all = in.skipAny("all", "distinct").equals("all");
    return GrammarSupport.setOperator(keyword, all).createCall(position, left, right.get());
  }

  private SqlNode simple() {
    SqlParserPos position = in.position();
    if (in.is("(")) {
      return in.parenthesized(this::query);
    } else if (in.skip("table")) {
      return SqlStdOperatorTable.EXPLICIT_TABLE.createCall(position, in.qualifiedName());
    } else if (in.skip("values")) {
      return values(position);
    }
    in.expect("select");
    boolean distinct = false;
    while (in.isAny(
        "all",
        "distinct",
        "distinctrow",
        "straight_join",
        "high_priority",
        "sql_no_cache",
        "sql_small_result",
        "sql_big_result",
        "sql_buffer_result")) {
      distinct |= in.next().image.startsWith("distinct");
    }
    if (in.is("sql_calc_found_rows")) {
      throw in.unsupported("SQL_CALC_FOUND_ROWS").withHint("Use COUNT(*) OVER ().");
    }
    List<SqlNode> items = in.list(this::item);
    refuseInto();
    SqlNode from = in.skip("from") && !in.skip("dual") ? tables.from() : null;
    SqlNode where = in.skip("where") ? expressions.expression() : null;
    SqlNodeList groupBy = in.skip("group", "by") ? groupBy() : null;
    SqlNode having = in.skip("having") ? expressions.expression() : null;
    return node(
        position,
        new Syntax.Select(
            distinct, List.of(), items, from, where, groupBy, having, namedWindows()));
  }

  private void refuseInto() {
    if (in.is("into")) {
      throw in.unsupported("SELECT INTO").withHint("Use CREATE TABLE name AS SELECT.");
    }
  }

  /** The columns are {@code column_0} and so on. */
  private SqlNode values(SqlParserPos position) {
    List<List<SqlNode>> rows =
        in.list(
            () -> {
              in.expect("row");
              return in.parenthesized(expressions::expressions);
            });
    SqlNode named =
        node(
            position,
            new Syntax.Alias(
                node(position, new Syntax.Derived(node(position, new Syntax.Values(rows)), false)),
                "values",
                IntStream.range(0, rows.get(0).size()).mapToObj(i -> "column_" + i).toList()));
    return node(
        position,
        new Syntax.Select(
            false,
            List.of(),
            List.of(node(position, new Syntax.Star(null))),
            named,
            null,
            null,
            null,
            Map.of()));
  }

  /** Anything but a column is named after its text. */
  private SqlNode item() {
    SqlParserPos position = in.position();
    if (in.skip("*")) {
      return node(position, new Syntax.Star(null));
    }
    Lexeme first = in.peek(0);
    SqlNode value = expressions.expression();
    Syntax syntax = SyntaxNode.of(value);
    String name;
    if (syntax instanceof Syntax.Star) {
      return value;
    } else if (in.skip("as") || in.atName() || in.atString()) {
      name = in.labelOrString();
    } else if (value instanceof SqlIdentifier) {
      return value;
    } else if (syntax instanceof Syntax.Text text) {
      name = shortened(first.kind == STRING_CONSTANT ? first.image : text.value());
    } else {
      name =
          syntax instanceof Syntax.Null
              ? "NULL"
              : syntax instanceof Syntax.Numeral number
                      && !number.digits().startsWith("-")
                      && first.kind != MINUS
                  ? number.digits()
                  : shortened(in.textSince(first));
    }
    return node(position, new Syntax.Alias(value, name.stripLeading(), List.of()));
  }

  private static String shortened(String text) {
    return text.codePoints()
        .limit(MAX_NAME_LENGTH)
        .takeWhile(c -> c != 0)
        .mapToObj(Character::toString)
        .collect(joining());
  }

  private SqlNodeList groupBy() {
    SqlParserPos position = in.position();
    boolean rollup = in.is("rollup", "(") && in.skip("rollup");
    List<SqlNode> keys =
        (rollup ? in.parenthesized(expressions::expressions) : expressions.expressions())
            .stream().map(key -> isIdle(key) ? call(position, "coalesce", key) : key).toList();
    return new SqlNodeList(
        rollup || in.skip("with", "rollup")
            ? List.of(SqlStdOperatorTable.ROLLUP.createCall(position, keys))
            : keys,
        position);
  }

  /** A constant that is no position, as in {@code ORDER BY NULL}. */
  private static boolean isIdle(SqlNode key) {
    Syntax syntax = SyntaxNode.of(key);
    return syntax instanceof Syntax.Null
        || syntax instanceof Syntax.Text
        || syntax instanceof Syntax.Bool
        || (syntax instanceof Syntax.Numeral number && !number.digits().matches("\\d+"));
  }

  /** Empty if no {@code ORDER BY} comes next. Nulls are the least values. */
  List<SqlNode> orderBy() {
    List<SqlNode> keys = new ArrayList<>();
    if (in.skip("order", "by")) {
      do {
        SqlNode key = expressions.expression();
        boolean descending = in.skipAny("asc", "desc").equals("desc");
        if (!isIdle(key)) {
          keys.add(node(key.getParserPosition(), new Syntax.SortKey(key, descending, !descending)));
        }
      } while (in.skip(","));
    }
    return keys;
  }

  private SqlNode ordered(SqlNode query) {
    List<SqlNode> order = orderBy();
    SqlNode limit = in.skip("limit") ? count() : null;
    SqlNode offset = null;
    if (limit != null && in.skip(",")) {
      offset = limit;
      limit = count();
    } else if (limit != null && in.skip("offset")) {
      offset = count();
    }
    refuseInto();
    if (in.is("for", "update") || in.is("for", "share") || in.is("lock", "in")) {
      throw in.unsupported("row locking");
    }
    return order.isEmpty() && limit == null
        ? query
        : node(query.getParserPosition(), new Syntax.Ordered(query, order, limit, offset, false));
  }

  /** The largest unsigned number is how MySQL's users write "no limit". */
  private SqlNode count() {
    SqlParserPos position = in.position();
    if (in.peek(0).kind == PARAMETER_MARKER) {
      return node(position, new Syntax.Parameter(Integer.parseInt(in.next().image)));
    } else if (in.peek(0).written().matches("[1-9]\\d{18,19}")) {
      in.next();
      return node(position, new Syntax.Null());
    }
    return node(position, new Syntax.Numeral(String.valueOf(in.number())));
  }

  private Map<String, Syntax.Window> namedWindows() {
    Map<String, Syntax.Window> windows = new LinkedHashMap<>();
    if (in.skip("window")) {
      do {
        String name = in.name().toLowerCase(Locale.ROOT);
        in.expect("as");
        GrammarSupport.defineWindow(windows, name, in.parenthesized(this::specification));
      } while (in.skip(","));
    }
    return windows;
  }

  /** What follows {@code OVER}. */
  Syntax.Window window() {
    return in.is("(")
        ? in.parenthesized(this::specification)
        : new Syntax.Window(in.name().toLowerCase(Locale.ROOT), List.of(), List.of(), null);
  }

  private Syntax.Window specification() {
    String base = in.atName() ? in.name().toLowerCase(Locale.ROOT) : null;
    List<SqlNode> partition = in.skip("partition", "by") ? expressions.expressions() : List.of();
    List<SqlNode> order = orderBy();
    String unit = in.skipAny("rows", "range");
    if (unit.isEmpty()) {
      return new Syntax.Window(base, partition, order, null);
    }
    boolean between = in.skip("between");
    SqlNode start = bound();
    if (between) {
      in.expect("and");
    }
    return new Syntax.Window(
        base,
        partition,
        order,
        new Syntax.Frame(
            unit, start, between ? bound() : SqlWindow.createCurrentRow(in.position()), ""));
  }

  private SqlNode bound() {
    SqlParserPos position = in.position();
    if (in.skip("current", "row")) {
      return SqlWindow.createCurrentRow(position);
    } else if (in.skip("unbounded", "preceding")) {
      return SqlWindow.createUnboundedPreceding(position);
    } else if (in.skip("unbounded", "following")) {
      return SqlWindow.createUnboundedFollowing(position);
    }
    SqlNode offset = in.is("interval") ? expressions.interval() : expressions.arithmetic();
    if (in.skip("preceding")) {
      return SqlWindow.createPreceding(offset, position);
    }
    in.expect("following");
    return SqlWindow.createFollowing(offset, position);
  }
}
