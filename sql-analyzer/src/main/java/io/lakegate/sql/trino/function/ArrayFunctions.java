package io.lakegate.sql.trino.function;

import static io.lakegate.sql.trino.function.DuckDbText.fitting;
import static io.lakegate.sql.trino.function.DuckDbText.let;
import static io.lakegate.sql.trino.function.DuckDbText.strict;
import static io.lakegate.sql.trino.function.DuckDbText.unless;

import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.function.Growth;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Routine;
import io.lakegate.sql.tree.Template;
import io.lakegate.sql.tree.Trait;
import io.lakegate.sql.trino.type.TrinoCasts;
import io.lakegate.sql.value.Errors;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Arrays, and the lambdas over them. */
final class ArrayFunctions {
  private static final String WITHOUT_NULLS = "list_count(%1$s) = len(%1$s)";

  private ArrayFunctions() {}

  static void addTo(TrinoFunctions table) {
    access(table);
    building(table);
    searching(table);
    sets(table);
    sorting(table);
    lambdas(table);
  }

  private static void access(TrinoFunctions table) {
    table
        .scalar("cardinality(array(T)) bigint")
        .duckdb("len($1)")
        .java(call -> (long) call.list(0).size());
    table
        .scalar("subscript(array(T), bigint) T")
        .duckdb(
            unless(
                "$1 IS NOT NULL AND $2 NOT BETWEEN 1 AND len($1)",
                "Array subscript must be from 1 to the length of the array",
                "$1[$2]"))
        .trino("$1[$2]");
    table
        .scalar("element_at(array(T), bigint) T")
        .duckdb(unless("$2 = 0 AND $1 IS NOT NULL", "SQL array indices start at 1", "$1[$2]"));
    String start = "CASE WHEN $2 < 0 THEN len($1) + $2 + 1 ELSE least($2, len($1) + 1) END";
    table
        .scalar("slice(array(T), bigint, bigint) array(T)")
        .duckdb(
            strict(
                3,
                unless(
                    "$2 = 0 OR $3 < 0",
                    "slice needs a start other than 0, and a length that is not negative",
                    let(
                        "s",
                        start,
                        "list_slice($1, greatest(s, 1), CASE WHEN s < 1 THEN 0 ELSE s + least($3, len($1)) - 1 END)"))));
    table
        .scalar("trim_array(array(T), bigint) array(T)")
        .duckdb(
            unless(
                "$1 IS NOT NULL AND $2 NOT BETWEEN 0 AND len($1)",
                "size must be from 0 to the length of the array",
                "list_slice($1, 1, len($1) - $2)"));
    table.scalar("reverse(array(T)) array(T)").duckdb(strict(1, "list_reverse($1)"));
    table
        .scalar("shuffle(array(T)) array(T)")
        .with(Trait.VOLATILE)
        .duckdb("list_select($1, list_grade_up(list_transform($1, lambda e: random())))");
  }

  private static void building(TrinoFunctions table) {
    Entry pair =
        table
            .scalar("_concat(array(T), array(T)) array(T)")
            .trino("concat($1, $2)")
            .duckdb(
                (operands, type) -> {
                  Template checked = Growth.concatArrays(operands);
                  return new Template(strict(2, checked.text()), checked.operands());
                });
    Entry single =
        table
            .scalar("_single(T) array(T)")
            .duckdb(strict(1, "[$1]"))
            .trino("IF($1 IS NOT NULL, ARRAY[$1])");
    table
        .scalar("concat(array(T), array(T)...) array(T)")
        .means(
            call ->
                call.arguments().stream()
                    .reduce((all, next) -> pair.call(List.of(all, next)))
                    .orElseThrow());
    table
        .scalar("concat(array(T), T) array(T)")
        .means(
            call -> pair.call(List.of(call.argument(0), single.call(List.of(call.argument(1))))));
    table
        .scalar("concat(T, array(T)) array(T)")
        .means(
            call -> pair.call(List.of(single.call(List.of(call.argument(0))), call.argument(1))));
    table.scalar("flatten(array(array(T))) array(T)").duckdb("flatten($1)");
    table
        .scalar("repeat(T, bigint) array(T)")
        .with(Trait.NULL_AWARE)
        .duckdb(
            unless(
                "$2 NOT BETWEEN 0 AND " + Sequences.MAX_LENGTH,
                "count argument of repeat function must be from 0 to " + Sequences.MAX_LENGTH,
                fitting(
                    "$2 * (16e0 + coalesce(strlen(CAST($1 AS VARCHAR)), 0))",
                    "list_transform(range($2), lambda i: $1)")));
    table
        .scalar("ngrams(array(T), integer) array(array(T))")
        .duckdb(
            strict(
                2,
                unless(
                    "$2 <= 0",
                    "N must be positive",
                    fitting(
                        "16e0 * len($1) * least($2, len($1))",
                        "list_transform(range(greatest(len($1) - $2, 0) + 1), lambda i: list_slice($1, i + 1, i + $2))"))));
    for (int count = 2; count <= 5; count++) {
      List<String> letters = List.of("A", "B", "C", "D", "E").subList(0, count);
      table
          .scalar(
              "zip(array(%s)) array(row(%s))"
                  .formatted(String.join("), array(", letters), String.join(", ", letters)))
          .duckdb(strict(count, "CAST(list_zip($*) AS $T)"));
    }
    table
        .scalar("array_join(array(T), varchar) varchar")
        .means(call -> call.sql("array_to_string($1, $2)", texts(call), call.argument(1)));
    table
        .scalar("array_join(array(T), varchar, varchar) varchar")
        .means(
            call ->
                call.sql(
                    "case when $3 is not null then array_to_string($1, $2, $3) end",
                    texts(call),
                    call.argument(1),
                    call.argument(2)));
  }

  private static Expr texts(Call call) {
    return new TrinoCasts(call.binding()).cast(call.argument(0), DataType.array(DataType.TEXT));
  }

  private static void searching(TrinoFunctions table) {
    seeking(
        table.scalar("contains(array(T), T) boolean"),
        "CASE WHEN list_contains($1, $2)%s THEN true WHEN $2 IS NOT NULL AND "
            + WITHOUT_NULLS.formatted("$1")
            + " THEN false END");
    seeking(
        table.scalar("array_position(array(T), T) bigint"),
        strict(2, "coalesce(CASE WHEN true%s THEN list_position($1, $2) END, 0)"));
    seeking(
        table.scalar("array_remove(array(T), T) array(T)"),
        strict(2, "list_filter($1, lambda e: NOT (e IS NOT DISTINCT FROM $2%s))"));
    table
        .scalar("arrays_overlap(array(T), array(T)) boolean")
        .means(call -> plainElements(call, call.typeOf(0).element().kind().isFloat()))
        .duckdb(
            strict(
                2,
                "CASE WHEN len($1) = 0 OR len($2) = 0 THEN false WHEN list_has_any($1, $2) THEN true WHEN %s AND %s THEN false END"
                    .formatted(WITHOUT_NULLS.formatted("$1"), WITHOUT_NULLS.formatted("$2"))));
    distinctly(table.scalar("contains_sequence(array(T), array(T)) boolean"))
        .duckdb(
            strict(
                2,
                "list_contains(list_transform(range(len($1) + 1), lambda i: list_slice($1, i + 1, i + len($2)) = $2), true)"));
    for (String name : List.of("min", "max")) {
      table
          .scalar("array_" + name + "(array(O)) O")
          .duckdb(
              (operands, type) ->
                  new Template(
                      "CASE WHEN %s THEN %s END"
                          .formatted(
                              WITHOUT_NULLS.formatted("$1"),
                              name.equals("max") && type.kind().isFloat()
                                  ? "-list_min(list_transform($1, lambda e: -e))"
                                  : "list_" + name + "($1)"),
                      operands));
    }
  }

  /**
   * For what tests by {@code =}. The template has room for the condition that NaN equals nothing.
   */
  private static void seeking(Entry entry, String template) {
    entry
        .means(call -> plainElements(call, false))
        .duckdb(
            (operands, type) ->
                new Template(
                    template.formatted(
                        operands.get(1).type().kind().isFloat() ? " AND NOT isnan($2)" : ""),
                    operands));
  }

  /** A null inside an element leaves its equality open, which DuckDB's does not. */
  private static Expr plainElements(Call call, boolean refused) {
    DataType element = call.typeOf(0).element();
    if (refused || !element.fields().isEmpty()) {
      throw call.unsupportedFor(element);
    }
    return call.plain();
  }

  /** For what tests by {@code IS DISTINCT FROM}. To DuckDB, the order of a map's entries counts. */
  static Entry distinctly(Entry entry) {
    return entry.means(
        call -> {
          DataType type = call.typeOf(0);
          DataType key =
              call.routine().kind() == Routine.Kind.SCALAR ? type.fields().get(0).type() : type;
          if (DuckDbText.contains(key, TypeKind.MAP)) {
            throw call.unsupportedFor(key);
          }
          return call.plain();
        });
  }

  private static void sets(TrinoFunctions table) {
    UnaryOperator<String> distinct =
        list -> let("l", list, "list_select(l, " + DuckDbText.firsts("l") + ")");
    String pair = "(array(T), array(T)) array(T)";
    distinctly(table.scalar("array_distinct(array(T)) array(T)")).duckdb(distinct.apply("$1"));
    distinctly(table.scalar("array_union" + pair))
        .duckdb(strict(2, distinct.apply("list_concat($1, $2)")));
    // If there is nothing to take away, Trino keeps even the repeats.
    distinctly(table.scalar("array_except" + pair))
        .duckdb(
            strict(
                2,
                "CASE WHEN len($2) = 0 THEN $1 ELSE "
                    + distinct.apply("list_filter($1, lambda e: list_position($2, e) IS NULL)")
                    + " END"));
    // The result is in the order of the longer array.
    distinctly(table.scalar("array_intersect" + pair))
        .duckdb(
            strict(
                2,
                distinct.apply(
                    "list_filter(IF(len($1) < len($2), $2, $1), lambda e: list_position($1, e) IS NOT NULL AND list_position($2, e) IS NOT NULL)")));
    distinctly(table.scalar("array_histogram(array(T)) map(T, bigint)"))
        .duckdb(
            let(
                "ks",
                distinct.apply("list_filter($1, lambda e: e IS NOT NULL)"),
                "map(ks, list_transform(ks, lambda k: len(list_filter($1, lambda e: e = k))))"));
  }

  /** A comparator need not be consistent, so Java's sort is given its answer for every pair. */
  private static void sorting(TrinoFunctions table) {
    table.scalar("array_sort(array(O)) array(O)").duckdb("list_sort($1, 'ASC', 'NULLS LAST')");
    Entry pairs =
        table
            .scalar("_pairs(array(T), function(T, T, integer)) array(array(integer))")
            .duckdb(
                fitting(
                    "64e0 * len($1) * len($1)",
                    "list_transform($1, lambda a: list_transform($1, lambda b: invoke($2, a, b)))"));
    Entry order =
        table
            .scalar("_order(array(array(integer))) array(bigint)")
            .java(call -> order(call.list(0)));
    table
        .scalar("array_sort(array(T), function(T, T, integer)) array(T)")
        .duckdb(
            (operands, type) ->
                Template.of(
                    "list_select($1, $2)",
                    operands.get(0),
                    order.call(List.of(pairs.call(operands)))));
  }

  private static List<Long> order(List<?> answers) {
    return IntStream.range(0, answers.size())
        .boxed()
        .sorted(
            (left, right) -> {
              if (((List<?>) answers.get(left)).get(right) instanceof Long answer
                  && Math.abs(answer) <= 1) {
                return answer.intValue();
              }
              throw Errors.invalidArgument("Lambda comparator must return either -1, 0, or 1");
            })
        .map(index -> index + 1L)
        .toList();
  }

  private static void lambdas(TrinoFunctions table) {
    table.scalar("transform(array(T), function(T, U)) array(U)").duckdb("list_transform($1, $2)");
    table.scalar("filter(array(T), function(T, boolean)) array(T)").duckdb("list_filter($1, $2)");
    Map.of("any", "true) THEN true", "all", "false) THEN false", "none", "true) THEN false")
        .forEach(
            (name, decided) ->
                table
                    .scalar(name + "_match(array(T), function(T, boolean)) boolean")
                    .duckdb(
                        let(
                            "r",
                            "list_transform($1, $2)",
                            "CASE WHEN list_contains(r, %s WHEN %s THEN %s END"
                                .formatted(
                                    decided, WITHOUT_NULLS.formatted("r"), !name.equals("any")))));
    table
        .scalar("reduce(array(T), S, function(S, T, S), function(S, R)) R")
        .with(Trait.NULL_AWARE)
        .duckdb(strict(1, "invoke($4, list_reduce($1, $3, $2))"));
    table
        .scalar("zip_with(array(T), array(U), function(T, U, R)) array(R)")
        .duckdb(
            strict(
                2,
                "list_transform(range(1, greatest(len($1), len($2)) + 1), lambda i: invoke($3, $1[i], $2[i]))"));
  }
}
