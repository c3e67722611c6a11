package io.lakegate.sql.function;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;

/** What Spark's and Trino's views need, and PostgreSQL has no function for. */
final class ForeignFunctions {
  private ForeignFunctions() {}

  static void addTo(FunctionTable table) {
    table.scalar("_spark_upper(text) text").java(call -> call.text(0).toUpperCase(Locale.ROOT));
    table.scalar("_spark_lower(text) text").java(call -> call.text(0).toLowerCase(Locale.ROOT));
    table
        .scalar("_spark_round(float8, int4) float8")
        .java(call -> roundDigits(call.floating(0), (int) call.integer(1)));
    table
        .scalar("_trino_round(float8, int4) float8")
        .trino("round($1, $2)")
        .java(call -> roundScaled(call.floating(0), Math.pow(10, (double) call.integer(1))));
    table.scalar("_trino_btrim(text) text").trino("trim($1)").java(call -> call.text(0).strip());
    table
        .scalar("_trino_ltrim(text) text")
        .trino("ltrim($1)")
        .java(call -> call.text(0).stripLeading());
    table
        .scalar("_trino_rtrim(text) text")
        .trino("rtrim($1)")
        .java(call -> call.text(0).stripTrailing());
  }

  /** Spark rounds the number as it is printed. */
  private static double roundDigits(double value, int places) {
    return Double.isFinite(value)
        ? BigDecimal.valueOf(value).setScale(places, RoundingMode.HALF_UP).doubleValue()
        : value;
  }

  /** Trino rounds its product with a power of ten. */
  private static double roundScaled(double value, double factor) {
    long whole = Math.round(Math.abs(value) * factor);
    return Double.isNaN(value) || whole == Long.MAX_VALUE
        ? value
        : (value < 0 ? -1 : 1) * (whole / factor);
  }
}
