package io.lakegate.engine.trino;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.Interval;
import io.lakegate.api.type.TypeKind;
import io.lakegate.engine.remote.Scalars;
import io.trino.jdbc.Row;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Gets values out of Trino unharmed. */
final class TrinoValues {
  private static final Set<TypeKind> TIMES =
      EnumSet.of(TypeKind.DATE, TypeKind.TIME, TypeKind.TIMESTAMP, TypeKind.TIMESTAMPTZ);

  private TrinoValues() {}

  /**
   * The driver offers a date or a time inside another value only in the lossy classes of {@code
   * java.sql}, so the engine is asked for those as text. Trino would drop the order of the query
   * that thus becomes a subquery, unless told not to.
   */
  static String deliverable(String sql, List<Column> columns) {
    if (columns.stream().noneMatch(column -> holdsTimes(column.type()))) {
      return sql;
    }
    StringJoiner select =
        new StringJoiner(
            ", ", "WITH SESSION skip_redundant_sort = false SELECT ", " FROM (" + sql + ")");
    for (int i = 0; i < columns.size(); i++) {
      DataType type = columns.get(i).type();
      String name = "c" + (i + 1);
      select.add(
          holdsTimes(type)
              ? "CAST(" + name + " AS " + ReportedTypes.withTimesAsText(type) + ")"
              : name);
    }
    return select.toString();
  }

  private static boolean holdsTimes(DataType type) {
    return type.fields().stream()
        .anyMatch(field -> TIMES.contains(field.type().kind()) || holdsTimes(field.type()));
  }

  static @Nullable Object read(ResultSet row, int column, DataType type) throws SQLException {
    return type.fields().isEmpty() && !type.is(TypeKind.INTERVAL)
        ? Scalars.read(row, column, type)
        : convert(row.getObject(column), type);
  }

  private static @Nullable Object convert(@Nullable Object value, DataType type)
      throws SQLException {
    if (value == null) {
      return null;
    }
    return switch (type.kind()) {
      case ARRAY -> {
        List<@Nullable Object> items = new ArrayList<>();
        for (Object item : items(value)) {
          items.add(convert(item, type.element()));
        }
        yield items;
      }
      case STRUCT -> {
        List<@Nullable Object> fields = new ArrayList<>();
        for (var field : ((Row) value).getFields()) {
          fields.add(convert(field.getValue(), type.fields().get(fields.size()).type()));
        }
        yield fields;
      }
      case MAP -> {
        Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
        for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
          map.put(
              convert(entry.getKey(), type.fields().get(0).type()),
              convert(entry.getValue(), type.fields().get(1).type()));
        }
        yield map;
      }
      case INTERVAL -> interval(items(value));
      default -> Scalars.convert(value, type);
    };
  }

  private static List<?> items(Object value) throws SQLException {
    return value instanceof Array array
        ? Arrays.asList((Object[]) array.getArray())
        : (List<?>) value;
  }

  /** Arithmetic on a null interval may leave the nulls inside the array. */
  private static @Nullable Interval interval(List<?> parts) {
    if (!(parts.get(0) instanceof Number months
        && parts.get(1) instanceof Number days
        && parts.get(2) instanceof Number micros)) {
      return null;
    } else if (months.longValue() != months.intValue() || days.longValue() != days.intValue()) {
      throw new GatewayException(ErrorCode.DATETIME_OUT_OF_RANGE, "interval out of range");
    }
    return new Interval(months.intValue(), days.intValue(), micros.longValue());
  }
}
