package io.lakegate.sql.function;

import io.lakegate.api.engine.EngineSql;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.sql.tree.Expr;
import java.util.List;

/**
 * DuckDB's SQL for the functions that make large values from small ones. DuckDB computes them for
 * 2,048 rows at once, outside its memory limit and deaf to cancellation, so each checks its size
 * first. A constant is computed once, and may be larger.
 */
final class Growth {
  private static final int CONSTANT_TEXT = 64 << 20;
  private static final int ROW_TEXT = 1 << 20;
  private static final int CONSTANT_SERIES = 10_000_000;
  private static final int ROW_SERIES = 100_000;

  /** A constant width or replacement up to this needs no check. */
  private static final int HARMLESS = 100;

  private Growth() {}

  static Template repeat(List<Expr> operands) {
    return new Template(
        "repeat($1, " + checked("$2", "INTEGER", "strlen($1) * $2", operands) + ")", operands);
  }

  static Template pad(String function, List<Expr> operands) {
    boolean harmless =
        operands.get(1) instanceof Expr.Literal width
            && width.value() instanceof Long characters
            && characters <= HARMLESS;
    return new Template(
        function + "($1, " + (harmless ? "$2" : checked("$2", "INTEGER", "$2", operands)) + ", $3)",
        operands);
  }

  static Template replace(List<Expr> operands) {
    boolean harmless =
        operands.get(2) instanceof Expr.Literal fresh
            && String.valueOf(fresh.value()).length() <= HARMLESS;
    String added =
        "(strlen($1) - strlen(replace($1, $2, ''))) // greatest(strlen($2), 1) * (strlen($3) - strlen($2))";
    return new Template(
        "replace($1, $2, " + (harmless ? "$3" : checked("$3", "VARCHAR", added, operands)) + ")",
        operands);
  }

  static Template numbers(List<Expr> operands) {
    return series("CAST($2 AS DOUBLE) - $1", "CAST($3 AS DOUBLE)", operands);
  }

  static Template times(List<Expr> operands) {
    return series("epoch($2) - epoch($1)", "epoch($3)", operands);
  }

  private static String checked(String argument, String type, String size, List<Expr> operands) {
    int most = areConstant(operands) ? CONSTANT_TEXT : ROW_TEXT;
    return "CASE WHEN %s > %d THEN CAST(%s AS %s) ELSE %s END"
        .formatted(
            size,
            most,
            failure("a computed text is longer than " + (most >> 20) + " MB"),
            type,
            argument);
  }

  private static Template series(String span, String step, List<Expr> operands) {
    int most = areConstant(operands) ? CONSTANT_SERIES : ROW_SERIES;
    String failure =
        failure(
            "a series here has at most " + most + " values; move it to FROM, with a constant step");
    return new Template(
        "CAST(generate_series($1, CASE WHEN (%1$s) * sign(%2$s) >= %3$d * abs(%2$s) THEN CAST(CAST(%4$s AS VARCHAR) AS $T)[1] ELSE $2 END, $3) AS $T)"
            .formatted(span, step, most, failure),
        operands);
  }

  /** An integer. It must stand in an argument: a call in a branch is folded even if not taken. */
  private static String failure(String message) {
    return "CAST('"
        + EngineSql.RAISED
        + ErrorCode.LIMIT_EXCEEDED.sqlState()
        + ":"
        + message
        + EngineSql.RAISED
        + "' AS INTEGER)";
  }

  private static boolean areConstant(List<Expr> operands) {
    return operands.stream()
        .noneMatch(
            operand ->
                operand.isVolatile()
                    || operand.anyMatch(
                        part ->
                            part instanceof Expr.ColumnRef
                                || part instanceof Expr.Variable
                                || part instanceof Expr.Subquery
                                || part instanceof Expr.Aggregate
                                || part instanceof Expr.Unnest));
  }
}
