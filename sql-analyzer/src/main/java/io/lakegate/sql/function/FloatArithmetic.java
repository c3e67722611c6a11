package io.lakegate.sql.function;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Routine;
import io.lakegate.sql.tree.Template;
import java.util.ArrayList;
import java.util.List;

/**
 * Engines let a float overflow to infinity and underflow to zero, where PostgreSQL fails. A tree of
 * operators is tested at its root, and only where the sizes of its operands leave a doubt.
 */
final class FloatArithmetic {
  /** A larger tree is tested in parts, since each test repeats what is below it. */
  private static final int MAX_DEPTH = 4;

  private final EngineDialect dialect;
  private final DataType type;
  private final List<Expr> operands = new ArrayList<>();
  private final List<String> overflows = new ArrayList<>();
  private final List<String> underflows = new ArrayList<>();

  /** SQL for a value, and the powers of ten between which it lies unless it is zero. */
  private record Sized(String sql, double least, double most) {}

  private FloatArithmetic(EngineDialect dialect, DataType type) {
    this.dialect = dialect;
    this.type = type;
  }

  static void checked(Routine routine, String operator) {
    for (EngineDialect dialect : EngineDialect.values()) {
      routine.on(
          dialect,
          (operands, type) -> new FloatArithmetic(dialect, type).template(operator, operands));
    }
  }

  /** A double as a real. */
  static void narrowing(Routine routine) {
    for (EngineDialect dialect : List.of(EngineDialect.DUCKDB, EngineDialect.TRINO)) {
      String sql =
          "CASE WHEN abs($1) BETWEEN 3.4028235677973366e38 AND 1.7976931348623157e308 OR ($1 <> 0 AND abs($1) <= 7.006492321624085e-46) THEN %s ELSE $1 END";
      routine.on(
          dialect,
          (operands, type) ->
              new Template(
                  sql.formatted(
                      GeneralFunctions.failureSql(
                          dialect, "22003", "value out of range for type real")),
                  operands));
    }
  }

  private Template template(String operator, List<Expr> sides) {
    String value = applied(operator, sides, 1).sql();
    String tests = failing(overflows, "overflow") + failing(underflows, "underflow");
    return new Template(
        tests.isEmpty() ? value : "CASE" + tests + " ELSE " + value + " END", operands);
  }

  private String failing(List<String> conditions, String what) {
    if (conditions.isEmpty()) {
      return "";
    }
    return " WHEN "
        + String.join(" OR ", conditions)
        + " THEN "
        + GeneralFunctions.failureSql(dialect, "22003", "value out of range: " + what);
  }

  private Sized applied(String operator, List<Expr> sides, int depth) {
    Sized left = sized(sides.get(0), depth);
    Sized right = sized(sides.get(1), depth);
    String sql = "(" + left.sql + " " + operator + " " + right.sql + ")";
    Sized result =
        switch (operator) {
          case "*" -> new Sized(sql, left.least + right.least, left.most + right.most);
          case "/" -> new Sized(sql, left.least - right.most, left.most - right.least);
          default ->
              new Sized(
                  sql, Math.min(left.least, right.least) - 17, Math.max(left.most, right.most) + 1);
        };
    boolean sum = operator.equals("+") || operator.equals("-");
    boolean real = type.is(TypeKind.REAL);
    // Adding what is far below the largest float cannot carry a value beyond that.
    if (sum ? Math.min(left.most, right.most) > (real ? 30 : 290) : result.most > most()) {
      overflows.add(
          "(%s AND NOT %s AND NOT %s)"
              .formatted(infinite(sql), infinite(left.sql), infinite(right.sql)));
    }
    if (!sum && result.least < least()) {
      underflows.add(
          "(%s = 0 AND %s <> 0 AND %s)"
              .formatted(
                  sql,
                  left.sql,
                  operator.equals("*") ? right.sql + " <> 0" : "NOT " + infinite(right.sql)));
    }
    return new Sized(sql, Math.max(result.least, least()), Math.min(result.most, most()));
  }

  private double most() {
    return Math.log10(type.is(TypeKind.REAL) ? Float.MAX_VALUE : Double.MAX_VALUE);
  }

  private double least() {
    return Math.log10(type.is(TypeKind.REAL) ? Float.MIN_VALUE : Double.MIN_VALUE);
  }

  private String infinite(String sql) {
    return switch (dialect) {
      case DUCKDB -> "isinf(" + sql + ")";
      case TRINO -> "is_infinite(" + sql + ")";
      case SNOWFLAKE -> "(abs(" + sql + ") = CAST('inf' AS DOUBLE))";
    };
  }

  private Sized sized(Expr value, int depth) {
    if (depth < MAX_DEPTH
        && value instanceof Expr.Call call
        && call.children().size() == 2
        && List.of("+", "-", "*", "_quotient").contains(call.routine().name())) {
      return applied(
          call.is("_quotient") ? "/" : call.routine().name(), call.children(), depth + 1);
    }
    operands.add(value);
    String sql = "$" + operands.size();
    if (value instanceof Expr.Literal literal && literal.value() instanceof Number number) {
      double size = Math.abs(number.doubleValue());
      return size == 0 || !Double.isFinite(size)
          ? new Sized(sql, 0, 0)
          : new Sized(sql, Math.log10(size), Math.log10(size));
    }
    DataType from = value instanceof Expr.Cast cast ? cast.operand().type() : type;
    if (from.is(TypeKind.REAL) && !type.is(TypeKind.REAL)) {
      return new Sized(sql, -45, 39);
    }
    return from.kind().isInteger() || (from.is(TypeKind.NUMERIC) && from.precision() > 0)
        ? new Sized(sql, -from.scale(), DataType.MAX_PRECISION)
        : new Sized(sql, least(), most());
  }
}
