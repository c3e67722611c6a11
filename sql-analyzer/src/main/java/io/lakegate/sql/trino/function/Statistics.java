package io.lakegate.sql.trino.function;

import static io.lakegate.sql.trino.function.ArrayFunctions.distinctly;
import static io.lakegate.sql.trino.function.DuckDbText.let;
import static io.lakegate.sql.trino.function.DuckDbText.unless;

import io.lakegate.sql.tree.Trait;
import io.lakegate.sql.value.Errors;
import java.util.List;
import java.util.function.UnaryOperator;

/** The statistical aggregates. */
final class Statistics {
  private static final String VALUES = "list_filter(list($D$1)$@, lambda e: e IS NOT NULL)";

  private Statistics() {}

  static void addTo(TrinoFunctions table) {
    for (String name : List.of("stddev_samp", "stddev_pop", "var_samp", "var_pop")) {
      table.aggregate(name + "(double) double").duckdb(name + "($D$1)$@");
    }
    table.alias("stddev", "stddev_samp");
    table.alias("variance", "var_samp");
    String mean = "exp(avg($Dln(CAST($1 AS DOUBLE)))$@)";
    table.aggregate("geometric_mean(bigint) double").duckdb(mean);
    for (String type : MathFunctions.FLOATS) {
      table.aggregate("geometric_mean(" + type + ") $1").duckdb(mean);
      String pair = "(" + type + ", " + type + ") $1";
      for (String name : List.of("covar_pop", "covar_samp")) {
        table.aggregate(name + pair).duckdb(name + "($D$1, $2)$@");
      }
      for (String name : List.of("corr", "regr_slope", "regr_intercept")) {
        table
            .aggregate(name + pair)
            .duckdb(let("r", name + "($D$1, $2)$@", "CASE WHEN isfinite(r) THEN r END"));
      }
    }
    // DuckDB's own functions add up raw powers, which loses the digits of values far from zero.
    table.aggregate("skewness(double) double").duckdb(ofMoments(3, "sqrt(n) * m / pow(m2, 1.5)"));
    table
        .aggregate("kurtosis(double) double")
        .duckdb(
            ofMoments(
                4,
                "((n - 1) * n * (n + 1) * m / (m2 * m2) - 3 * (n - 1) * (n - 1)) / ((n - 2) * (n - 3))"));
    estimates(table);
  }

  /**
   * The formula has the count {@code n}, and the sums {@code m2} and {@code m} of the deviations'
   * powers.
   */
  private static String ofMoments(int power, String formula) {
    String sum = "list_sum(list_transform(l, lambda e: pow(e - mean, %d)))";
    return let(
        "l",
        VALUES,
        let(
            "mean",
            "list_avg(l)",
            "invoke(lambda n, m2, m: CASE WHEN n >= %d THEN %s END, CAST(len(l) AS DOUBLE), %s, %s)"
                .formatted(power, formula, sum.formatted(2), sum.formatted(power))));
  }

  /** DuckDB computes the value that Trino estimates. For a few dozen values the two are equal. */
  private static void estimates(TrinoFunctions table) {
    for (String error : List.of("", ", double")) {
      distinctly(table.aggregate("approx_distinct(T" + error + ") bigint"))
          .with(Trait.ESTIMATE)
          .duckdb(
              error.isEmpty()
                  ? "count(DISTINCT $1)$@"
                  : unless(
                      "min($2)$@ < 0.0040625 OR max($2)$@ > 0.26",
                      "Max standard error must be in [0.0040625, 0.26]",
                      "count(DISTINCT $1)$@"));
    }
    String pick =
        unless(
            "p NOT BETWEEN 0 AND 1",
            "Percentile must be between 0 and 1",
            "s[least(CAST(floor(p * len(s)) AS BIGINT) + 1, len(s))]");
    UnaryOperator<String> picking =
        picked ->
            "invoke(lambda s, p: CASE WHEN len(s) > 0 THEN "
                + picked
                + " END, list_sort("
                + VALUES
                + "), any_value($2)$@)";
    for (String type : List.of("bigint", "real", "double")) {
      table
          .aggregate("approx_percentile(" + type + ", double) $1")
          .with(Trait.ESTIMATE)
          .duckdb(picking.apply(pick));
      table
          .aggregate("approx_percentile(" + type + ", array(double)) array($1)")
          .with(Trait.ESTIMATE)
          .duckdb(picking.apply("list_transform(p, lambda p: " + pick + ")"));
      table
          .aggregate("approx_percentile(" + type + ", double, any...) $1")
          .means(
              call -> {
                throw Errors.unsupported("approx_percentile with weights is not supported");
              });
    }
  }
}
