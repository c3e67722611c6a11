package io.lakegate.server.admin;

import io.lakegate.server.state.TableUse.Pattern;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** A column, with its Iceberg type, and how many recorded reads used it in each way. */
record ColumnUse(
    String name,
    String type,
    boolean required,
    @Nullable String comment,
    long reads,
    long filters,
    long joins,
    long groupings) {

  static List<ColumnUse> of(Schema schema, List<Pattern> patterns) {
    return schema.columns().stream()
        .map(
            column ->
                new ColumnUse(
                    column.name(),
                    column.type().toString(),
                    column.isRequired(),
                    column.doc(),
                    count(column, patterns, Pattern::projected),
                    count(column, patterns, Pattern::filtered),
                    count(column, patterns, Pattern::joined),
                    count(column, patterns, Pattern::grouped)))
        .toList();
  }

  private static long count(
      NestedField column, List<Pattern> patterns, Function<Pattern, Set<Integer>> use) {
    return patterns.stream()
        .filter(pattern -> use.apply(pattern).contains(column.fieldId()))
        .mapToLong(Pattern::reads)
        .sum();
  }
}
