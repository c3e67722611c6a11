package io.lakegate.sql.function;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;

/** What Spark's views need, and PostgreSQL has no function for. */
final class SparkFunctions {
  private SparkFunctions() {}

  static void addTo(FunctionTable table) {
    table.scalar("_spark_upper(text) text").java(call -> call.text(0).toUpperCase(Locale.ROOT));
    table.scalar("_spark_lower(text) text").java(call -> call.text(0).toLowerCase(Locale.ROOT));
    table
        .scalar("_spark_round(float8, int4) float8")
        .java(call -> roundDigits(call.floating(0), (int) call.integer(1)));
  }

  /** Spark rounds the number as it is printed. */
  private static double roundDigits(double value, int places) {
    return Double.isFinite(value)
        ? BigDecimal.valueOf(value).setScale(places, RoundingMode.HALF_UP).doubleValue()
        : value;
  }
}
