package io.lakegate.lake.write;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.lake.duckdb.DuckDbSql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/** SQL that keeps out of a file what DuckDB would write but Iceberg does not allow. */
final class ValueChecks {
  private ValueChecks() {}

  /** The column's value, or an error. */
  static String checked(NestedField column, String value) {
    String name = "column \"" + column.name() + "\"";
    String cases =
        when(
                anywhere(column, value, ValueChecks::missing),
                ErrorCode.NOT_NULL_VIOLATION,
                "null value in " + name + " violates not-null constraint")
            + when(
                anywhere(column, value, ValueChecks::endless),
                ErrorCode.DATETIME_OUT_OF_RANGE,
                name + " cannot store infinity or 24:00:00, which Iceberg lacks")
            + when(
                anywhere(column, value, ValueChecks::ofOtherLength),
                ErrorCode.DATA_EXCEPTION,
                name
                    + " has the Iceberg type "
                    + column.type()
                    + ", and a value has another length")
            + when(
                anywhere(column, value, ValueChecks::known),
                ErrorCode.DATA_EXCEPTION,
                name + " can store only null where its Iceberg type is unknown");
    return cases.isEmpty() ? value : "CASE" + cases + " ELSE " + value + " END";
  }

  private static String when(Optional<String> test, ErrorCode code, String message) {
    return test.map(sql -> " WHEN " + sql + " THEN " + DuckDbSql.raise(code, message)).orElse("");
  }

  private static Optional<String> missing(NestedField field, String value) {
    return field.isRequired() ? Optional.of(value + " IS NULL") : Optional.empty();
  }

  private static Optional<String> ofOtherLength(NestedField field, String value) {
    return field.type() instanceof Types.FixedType fixed
        ? Optional.of("octet_length(" + value + ") <> " + fixed.length())
        : Optional.empty();
  }

  private static Optional<String> known(NestedField field, String value) {
    return field.type().typeId() == Type.TypeID.UNKNOWN
        ? Optional.of(value + " IS NOT NULL")
        : Optional.empty();
  }

  private static Optional<String> endless(NestedField field, String value) {
    return switch (field.type().typeId()) {
      case DATE, TIMESTAMP -> Optional.of("isinf(" + value + ")");
      case TIME -> Optional.of(value + " = TIME '24:00:00'");
      default -> Optional.empty();
    };
  }

  /** A test of whether the fault is in the value, or in anything that the value holds. */
  private static Optional<String> anywhere(
      NestedField field, String value, BiFunction<NestedField, String, Optional<String>> fault) {
    List<String> tests = new ArrayList<>();
    fault.apply(field, value).ifPresent(tests::add);
    Type type = field.type();
    for (NestedField child :
        type.isNestedType() ? type.asNestedType().fields() : List.<NestedField>of()) {
      if (type.isStructType()) {
        anywhere(child, DuckDbSql.member(value, child), fault)
            .ifPresent(test -> tests.add("(" + value + " IS NOT NULL AND " + test + ")"));
      } else {
        String items = type.isListType() ? value : "map_" + child.name() + "s(" + value + ")";
        String item = "item" + child.fieldId();
        anywhere(child, item, fault)
            .ifPresent(
                test ->
                    tests.add(
                        "len(list_filter(" + items + ", lambda " + item + ": " + test + ")) > 0"));
      }
    }
    return tests.isEmpty() ? Optional.empty() : Optional.of("(" + String.join(" OR ", tests) + ")");
  }
}
