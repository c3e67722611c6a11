package io.lakegate.lake.duckdb;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Range;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.lake.type.IcebergValues;
import io.lakegate.lake.type.StructFields;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;

/** A scan's filter as a condition on columns that {@link ReaderSql} offers as stored. */
public final class FilterSql {
  private static final String TRUE = "true";

  private FilterSql() {}

  /** A condition on a column that is gone, or with a value that does not fit it, is true. */
  public static String of(ScanFilter filter, Schema schema) {
    if (filter instanceof ScanFilter.And and) {
      return combine(and.terms(), " AND ", TRUE, schema);
    } else if (filter instanceof ScanFilter.Or or) {
      return combine(or.terms(), " OR ", "false", schema);
    }
    ScanFilter.OnColumn condition = (ScanFilter.OnColumn) filter;
    return StructFields.sql(schema, condition.fieldId())
        .flatMap(name -> condition(condition, schema.findField(condition.fieldId()), name))
        .orElse(TRUE);
  }

  private static String combine(List<ScanFilter> terms, String word, String none, Schema schema) {
    return terms.isEmpty()
        ? none
        : terms.stream().map(term -> of(term, schema)).collect(joining(word, "(", ")"));
  }

  private static Optional<String> condition(
      ScanFilter.OnColumn condition, NestedField column, String name) {
    if (condition instanceof ScanFilter.Compare compare && isInNanos(column)) {
      return IcebergValues.nanosOf(compare.value())
          .map(nanos -> within(column, name, compare.operator(), nanos));
    } else if (condition instanceof ScanFilter.Compare compare) {
      return constant(column, compare.value())
          .map(value -> name + sign(compare.operator()) + value);
    } else if (condition instanceof ScanFilter.In in) {
      List<String> values =
          in.values().stream().flatMap(value -> constant(column, value).stream()).toList();
      return values.isEmpty() || values.size() < in.values().size()
          ? Optional.empty()
          : Optional.of(name + " IN (" + String.join(", ", values) + ")");
    } else if (condition instanceof ScanFilter.StartsWith starts) {
      return Optional.of("starts_with(" + name + ", " + DuckDbSql.string(starts.prefix()) + ")");
    } else if (condition instanceof ScanFilter.IsNull) {
      return Optional.of(name + " IS NULL");
    }
    return condition instanceof ScanFilter.NotNull
        ? Optional.of(name + " IS NOT NULL")
        : Optional.empty();
  }

  private static boolean isInNanos(NestedField column) {
    return column.type().typeId() == Type.TypeID.TIMESTAMP_NANO;
  }

  private static String within(
      NestedField column, String name, ScanFilter.Operator operator, Range<Long> nanos) {
    String first = literal(column, nanos.lowerEndpoint());
    String last = literal(column, nanos.upperEndpoint());
    return switch (operator) {
      case EQ -> name + " BETWEEN " + first + " AND " + last;
      case NE -> name + " NOT BETWEEN " + first + " AND " + last;
      case LT, GE -> name + sign(operator) + first;
      case LE, GT -> name + sign(operator) + last;
    };
  }

  private static String literal(NestedField column, Object stored) {
    return StoredValues.cast(Constants.text(column.type(), stored), column);
  }

  private static String sign(ScanFilter.Operator operator) {
    return switch (operator) {
      case EQ -> " = ";
      case NE -> " <> ";
      case LT -> " < ";
      case LE -> " <= ";
      case GT -> " > ";
      case GE -> " >= ";
    };
  }

  private static Optional<String> constant(NestedField column, Object value) {
    return IcebergValues.toIceberg(column.type(), value).map(stored -> literal(column, stored));
  }
}
