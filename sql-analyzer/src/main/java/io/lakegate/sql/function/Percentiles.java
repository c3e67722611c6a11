package io.lakegate.sql.function;

import static io.lakegate.sql.tree.Routine.Kind.ORDERED_SET;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.sql.tree.Arguments;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Invocation;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * The ordered-set aggregates. An engine computes a percentile of a constant fraction. For any
 * other, it gathers the values in order, and Java picks among them.
 */
final class Percentiles {
  private static final String PLACE = "$1 * (cardinality(s) - 1)";
  private static final String BELOW = "s[CAST(floor(" + PLACE + ") AS BIGINT) + 1]";
  private static final String ABOVE = "s[CAST(ceil(" + PLACE + ") AS BIGINT) + 1]";
  private static final String NATIVE = "percentile_cont($1) WITHIN GROUP ($O)$@";

  private Percentiles() {}

  static void addTo(FunctionTable table) {
    table
        .add(ORDERED_SET, "percentile_cont(float8, float8) float8")
        .means(call -> inEngine(call) ? call.plain() : inJava(call, "_interpolated"))
        .duckdb(NATIVE)
        .trino(trino(BELOW + " + mod(" + PLACE + ", 1) * (" + ABOVE + " - " + BELOW + ")"));
    table
        .add(ORDERED_SET, "percentile_cont(float8[], float8) float8[]")
        .means(call -> inEngine(call) ? call.plain() : inJava(call, "_interpolated"))
        .duckdb(NATIVE);
    table
        .add(ORDERED_SET, "percentile_cont(float8, interval) interval")
        .means(
            """
            _picked(_gather($2), _below(count($2), $1)) + (_picked(_gather($2), _above(count($2), $1))
            - _picked(_gather($2), _below(count($2), $1))) * ($1 * (count($2) - 1) - floor($1 * (count($2) - 1)))""");
    table
        .add(ORDERED_SET, "percentile_disc(float8, T) T")
        .means(call -> inEngine(call) ? call.plain() : inJava(call, "_picked"))
        .duckdb(
            "invoke(lambda s: s[greatest(CAST(ceil($1 * len(s)) AS BIGINT), 1)], list_filter(list($2$O)$@, lambda e: e IS NOT NULL))")
        .trino(trino("s[greatest(CAST(ceil($1 * cardinality(s)) AS BIGINT), 1)]"));
    table
        .add(ORDERED_SET, "percentile_disc(float8[], T) T[]")
        .means(call -> inJava(call, "_picked"));
    table.add(ORDERED_SET, "mode(T) T").duckdb("mode($1$O)$@");

    table.scalar("_picked(T[], float8) T").java(call -> of(call, Percentiles::picked));
    table.scalar("_picked(T[], float8[]) T[]").java(call -> of(call, Percentiles::picked));
    table
        .scalar("_interpolated(float8[], float8) float8")
        .java(call -> of(call, Percentiles::interpolated));
    table
        .scalar("_interpolated(float8[], float8[]) float8[]")
        .java(call -> of(call, Percentiles::interpolated));
    // The fractions at which _picked gives the two values that a percentile lies between.
    for (String side : List.of("below", "above")) {
      table
          .scalar("_" + side + "(int8, float8) float8")
          .means(
              "case when $2 between 0 and 1 then ("
                  + (side.equals("below") ? "floor" : "ceil")
                  + "($2 * ($1 - 1)) + 0.5) / nullif($1, 0) else $2 end");
    }
  }

  private static boolean inEngine(Invocation call) {
    return call.argument(0) instanceof Expr.Literal literal
        && (literal.value() instanceof List<?> fractions
            ? !fractions.isEmpty() && fractions.stream().allMatch(Percentiles::isFraction)
            : isFraction(literal.value()));
  }

  private static boolean isFraction(@Nullable Object value) {
    return value instanceof Double fraction && fraction >= 0 && fraction <= 1;
  }

  private static Expr inJava(Invocation call, String routine) {
    // Without an aggregate, the query would not be grouped.
    return call.argument(0).isNullConstant()
        ? call.sql("case when count($1) < 0 then $2 end", call.argument(1), unknown(call))
        : call.sql(routine + "(_gather($2), $1)", call.arguments());
  }

  private static Expr unknown(Invocation call) {
    return new Expr.Literal(call.plain().type(), null);
  }

  private static String trino(String pick) {
    return "transform(ARRAY[filter(array_agg($2$O)$@, e -> e IS NOT NULL)], s -> IF(cardinality(s) > 0, "
        + pick
        + "))[1]";
  }

  private static @Nullable Object of(Arguments call, BiFunction<List<?>, Double, Object> pick) {
    List<?> values = call.list(0).stream().filter(Objects::nonNull).toList();
    List<?> fractions = call.get(1) instanceof List<?> several ? several : List.of(call.get(1));
    for (Object fraction : fractions) {
      if (fraction != null && !isFraction(fraction)) {
        throw new GatewayException(
            ErrorCode.NUMERIC_OUT_OF_RANGE,
            "percentile value " + fraction + " is not between 0 and 1");
      }
    }
    if (values.isEmpty()) {
      return null;
    }
    List<?> picked =
        fractions.stream()
            .map(fraction -> fraction == null ? null : pick.apply(values, (Double) fraction))
            .toList();
    return call.get(1) instanceof List ? picked : picked.get(0);
  }

  private static Object picked(List<?> values, double fraction) {
    return values.get(Math.max((int) Math.ceil(fraction * values.size()), 1) - 1);
  }

  private static Object interpolated(List<?> values, double fraction) {
    double place = fraction * (values.size() - 1);
    double below = (Double) values.get((int) Math.floor(place));
    double above = (Double) values.get((int) Math.ceil(place));
    return place == Math.floor(place)
        ? below
        : below + (place - Math.floor(place)) * (above - below);
  }
}
