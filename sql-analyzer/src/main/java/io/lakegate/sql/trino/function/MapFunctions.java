package io.lakegate.sql.trino.function;

import static io.lakegate.sql.trino.function.DuckDbText.let;
import static io.lakegate.sql.trino.function.DuckDbText.strict;
import static io.lakegate.sql.trino.function.DuckDbText.unless;
import static java.util.stream.Collectors.joining;

import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.tree.Template;
import java.util.stream.IntStream;

/** Maps, and the lambdas over them. Their entries keep the order in which they were put in. */
final class MapFunctions {
  private static final String KEY = "struct_extract_at(e, 1)";
  private static final String VALUE = "struct_extract_at(e, 2)";
  private static final String APPLIED = "invoke($2, " + KEY + ", " + VALUE + ")";

  private MapFunctions() {}

  static void addTo(TrinoFunctions table) {
    table.scalar("cardinality(map(K, V)) bigint").duckdb("cardinality($1)");
    keyed(table.scalar("element_at(map(K, V), K) V")).duckdb("map_extract_value($1, $2)");
    keyed(table.scalar("subscript(map(K, V), K) V"))
        .duckdb(
            unless(
                "$2 IS NOT NULL AND NOT map_contains($1, $2)",
                "Key not present in map",
                "map_extract_value($1, $2)"))
        .trino("$1[$2]");
    table.scalar("map_keys(map(K, V)) array(K)").duckdb("map_keys($1)");
    table.scalar("map_values(map(K, V)) array(V)").duckdb("map_values($1)");
    table
        .scalar("map_entries(map(K, V)) array(row(K, V))")
        .duckdb("CAST(" + each("map_entries($1)", "ROW(" + KEY + ", " + VALUE + ")") + " AS $T)");
    building(table);
    table
        .scalar("map_filter(map(K, V), function(K, V, boolean)) map(K, V)")
        .duckdb("map_from_entries(list_filter(map_entries($1), lambda e: " + APPLIED + "))");
    table
        .scalar("transform_values(map(K, V), function(K, V, U)) map(K, U)")
        .duckdb("map(map_keys($1), " + each("map_entries($1)", APPLIED) + ")");
    table
        .scalar("transform_keys(map(K, V), function(K, V, U)) map(U, V)")
        .duckdb(checked(each("map_entries($1)", APPLIED), "map_values($1)"));
    keyed(table.scalar("map_zip_with(map(K, V), map(K, W), function(K, V, W, U)) map(K, U)"))
        .duckdb(
            strict(
                2,
                let(
                    "ks",
                    "list_concat(map_keys($1), list_filter(map_keys($2), lambda k: NOT map_contains($1, k)))",
                    "map(ks, list_transform(ks, lambda k: invoke($3, k, map_extract_value($1, k), map_extract_value($2, k))))")));
  }

  private static void building(TrinoFunctions table) {
    table.scalar("map() map(unknown, unknown)").duckdb("CAST(map() AS $T)");
    keyed(table.scalar("map(array(K), array(V)) map(K, V)")).duckdb(strict(2, checked("$1", "$2")));
    keyed(table.scalar("map_from_entries(array(row(K, V))) map(K, V)"))
        .duckdb(checked(each("$1", KEY), each("$1", VALUE)));
    keyed(table.scalar("multimap_from_entries(array(row(K, V))) map(K, array(V))"))
        .duckdb(
            unless(
                "list_count(" + each("$1", KEY) + ") < len($1)",
                "map key cannot be null",
                DuckDbText.multimap("$1")));
    // The last map wins, and comes first.
    keyed(table.scalar("map_concat(map(K, V), map(K, V)...) map(K, V)"))
        .duckdb(
            (operands, type) ->
                new Template(
                    strict(
                        operands.size(),
                        DuckDbText.mapOfFirsts(
                            IntStream.iterate(
                                    operands.size(), number -> number > 0, number -> number - 1)
                                .mapToObj(number -> "map_entries($" + number + ")")
                                .collect(joining(", ", "list_concat(", ")")))),
                    operands));
  }

  private static Entry keyed(Entry entry) {
    return entry.means(
        call -> {
          DataType map = call.typeOf(0).is(TypeKind.MAP) ? call.typeOf(0) : call.type();
          if (DuckDbText.contains(map.fields().get(0).type(), TypeKind.MAP)) {
            throw call.unsupportedFor(map);
          }
          return call.plain();
        });
  }

  private static String each(String entries, String value) {
    return "list_transform(" + entries + ", lambda e: " + value + ")";
  }

  private static String checked(String keys, String values) {
    return "invoke(lambda ks, vs: %s, %s, %s)"
        .formatted(
            unless(
                "list_unique(ks) <> len(ks) OR len(ks) <> len(vs)",
                "a map needs as many keys as values, none of them null or repeated",
                "map(ks, vs)"),
            keys,
            values);
  }
}
