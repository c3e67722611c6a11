package io.lakegate.sql.trino.function;

import static io.lakegate.sql.trino.function.ArrayFunctions.distinctly;
import static io.lakegate.sql.trino.function.DuckDbText.let;
import static io.lakegate.sql.trino.function.StringFunctions.require;

import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Template;
import io.lakegate.sql.tree.Trait;
import io.lakegate.sql.trino.type.TimeArithmetic;
import io.lakegate.sql.value.Errors;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/** The aggregates that count, add, choose and collect. */
final class AggregateFunctions {
  /** Trino's limit on the {@code n} of {@code max(x, n)} and its kin. */
  private static final int MAX_KEPT = 10_000;

  private AggregateFunctions() {}

  static void addTo(TrinoFunctions table) {
    table.aggregate("count() bigint").means("count(*)");
    table
        .aggregate("count(T) bigint")
        .means(
            call -> {
              if (call.modifiers().distinct()
                  && DuckDbText.contains(call.typeOf(0), TypeKind.MAP)) {
                throw call.unsupportedFor(call.typeOf(0));
              }
              return call.sql("count($1)", call.arguments());
            });
    table.aggregate("count_if(boolean) bigint").means("count(nullif($1, false))");
    table.aggregate("bool_and(boolean) boolean").means("bool_and($1)");
    table.aggregate("bool_or(boolean) boolean").means("bool_or($1)");
    table.alias("every", "bool_and");
    for (String operator : List.of("and", "or", "xor")) {
      table
          .aggregate("bitwise_" + operator + "_agg(bigint) bigint")
          .duckdb("bit_" + operator + "($D$1)$@");
    }
    table.aggregate("any_value(T) T").duckdb("any_value($1$O)$@");
    table.alias("arbitrary", "any_value");
    sums(table);
    extremes(table, "min");
    extremes(table, "max");
    collections(table);
  }

  private static void sums(TrinoFunctions table) {
    String sum = "sum($D$1)$@";
    String count = "count($D$1)$@";
    table.aggregate("sum(bigint) bigint").duckdb(sum);
    table
        .aggregate("sum(decimal) decimal(38)")
        .typed(call -> DataType.numeric(DataType.MAX_PRECISION, call.typeOf(0).scale()))
        .means("sum($1)");
    table.aggregate("avg(bigint) double").duckdb("(CAST(" + sum + " AS DOUBLE) / " + count + ")");
    table
        .aggregate("avg(decimal) $1")
        .duckdb(
            (operands, type) ->
                new Template(
                    // The sum's digits are divided as an integer, and a half goes away from zero.
                    "invoke(lambda u, n: CAST(u // n + sign(u) * CAST(2 * abs(u %% n) >= n AS INTEGER) AS DECIMAL(38, 0)) * CAST('1e-%1$d' AS DECIMAL(38, %1$d)), CAST(replace(CAST(%2$s AS VARCHAR), '.', '') AS HUGEINT), nullif(%3$s, 0))"
                        .formatted(type.scale(), sum, count),
                    operands));
    for (String type : MathFunctions.FLOATS) {
      table.aggregate("sum(" + type + ") $1").duckdb(sum);
      table.aggregate("avg(" + type + ") $1").duckdb("avg($D$1)$@");
    }
    Map.of(
            "sum(months) $1", "sum($1)",
            "sum(millis) $1", "sum($1)::int8",
            "avg(months) $1", "floor(sum($1)::float8 / count($1) + 0.5)::int8",
            "avg(millis) $1", "floor(sum($1 / 1000)::float8 / count($1) + 0.5)::int8 * 1000")
        .forEach(
            (signature, amount) ->
                table
                    .aggregate(signature)
                    .means(
                        call -> {
                          TimeArithmetic times = new TimeArithmetic(call.binding());
                          return times.interval(
                              call.sql(amount, times.amount(call.argument(0))), call.type());
                        }));
  }

  /** Trino takes NaN only if there is nothing else, which DuckDB does only for a minimum. */
  private static void extremes(TrinoFunctions table, String name) {
    BiFunction<String, Expr, String> by =
        (template, key) ->
            name.equals("max") && key.type().kind().isFloat()
                ? template.formatted("min", "-")
                : template.formatted(name, "");
    table
        .aggregate(name + "(O) O")
        .means(
            call ->
                call.type().kind().isFloat()
                    ? call.plain()
                    : call.sql(name + "($1)", call.arguments()))
        .duckdb(
            (operands, type) ->
                new Template(by.apply("(%2$s%1$s(%2$s$1)$@)", operands.get(0)), operands));
    table
        .aggregate(name + "_by(T, O) T")
        .with(Trait.NULL_AWARE)
        .duckdb(
            (operands, type) ->
                new Template(by.apply("arg_%s_null($1, %s$2$O)$@", operands.get(1)), operands));
    table
        .aggregate(name + "(O, bigint) array(O)")
        .means(AggregateFunctions::withCount)
        .duckdb(
            (operands, type) ->
                new Template(by.apply("arg_%s($D$1, %s$1, $2)$@", operands.get(0)), operands));
    table
        .aggregate(name + "_by(T, O, bigint) array(T)")
        .with(Trait.NULL_AWARE)
        .means(AggregateFunctions::withCount)
        .duckdb(
            (operands, type) ->
                new Template(
                    by.apply(
                        "list_transform(arg_%s($D{'v': $1}, %s$2, $3)$@, lambda e: e['v'])",
                        operands.get(1)),
                    operands));
  }

  private static Expr withCount(Call call) {
    long count =
        Call.integer(call.argument(call.arguments().size() - 1))
            .orElseThrow(
                () -> Errors.unsupported("the number of values to keep must be a constant"));
    require(
        count > 0 && count <= MAX_KEPT,
        "the number of values to keep must be from 1 to " + MAX_KEPT);
    return call.plain();
  }

  private static void collections(TrinoFunctions table) {
    table.aggregate("array_agg(T) array(T)").with(Trait.NULL_AWARE).duckdb("array_agg($D$1$O)$@");
    table.aggregate("listagg(varchar, varchar) varchar").means("string_agg($1, $2)");
    String entries = "list_filter(list($D{'k': $1, 'v': $2}$O)$@, lambda e: e['k'] IS NOT NULL)";
    UnaryOperator<String> unlessEmpty =
        map -> let("kept", entries, "CASE WHEN len(kept) > 0 THEN " + map + " END");
    distinctly(table.aggregate("map_agg(K, V) map(K, V)"))
        .with(Trait.NULL_AWARE)
        .duckdb(unlessEmpty.apply(DuckDbText.mapOfFirsts("kept")));
    distinctly(table.aggregate("multimap_agg(K, V) map(K, array(V))"))
        .with(Trait.NULL_AWARE)
        .duckdb(unlessEmpty.apply(DuckDbText.multimap("kept")));
    distinctly(table.aggregate("histogram(K) map(K, bigint)"))
        .duckdb("CAST(histogram($D$1)$@ AS $T)");
    table
        .aggregate("map_union(map(K, V)) map(K, V)")
        .duckdb(
            "CASE WHEN count($1)$@ > 0 THEN "
                + DuckDbText.mapOfFirsts("flatten(list(map_entries($1)$O)$@)")
                + " END");
  }
}
