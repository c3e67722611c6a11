package io.lakegate.pipeline.statement;

import io.lakegate.api.table.TableColumn;
import io.lakegate.api.type.DataType;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Tells the constant rows that a table is sure to take as they are. Any other goes to the engine at
 * once, so that an error comes from its own statement and not from the commit.
 */
final class PlainRows {
  private static final Instant FIRST = Instant.parse("0001-01-01T00:00:00Z");
  private static final Instant LAST = Instant.parse("9999-12-31T00:00:00Z");

  private PlainRows() {}

  static boolean fit(List<List<@Nullable Object>> rows, List<TableColumn> columns) {
    for (List<@Nullable Object> row : rows) {
      for (int i = 0; i < columns.size(); i++) {
        Object value = row.get(i);
        if (value == null ? columns.get(i).required() : !fits(value, columns.get(i).type())) {
          return false;
        }
      }
    }
    return true;
  }

  private static boolean fits(Object value, DataType type) {
    return switch (type.kind()) {
      case BOOLEAN -> value instanceof Boolean;
      case SMALLINT -> value instanceof Long number && number == number.shortValue();
      case INTEGER -> value instanceof Long number && number == number.intValue();
      case BIGINT -> value instanceof Long;
      case NUMERIC ->
          value instanceof BigDecimal number
              && number.scale() == type.scale()
              && number.precision() <= type.precision();
      case REAL -> value instanceof Float;
      case DOUBLE -> value instanceof Double;
      case CHAR, VARCHAR, TEXT, JSON, JSONB -> value instanceof String;
      case BYTEA -> value instanceof ByteBuffer;
      case UUID -> value instanceof UUID;
      case DATE -> value instanceof LocalDate date && isOrdinary(date.getYear());
      case TIME -> value instanceof LocalTime time && time.toNanoOfDay() % 1000 == 0;
      case TIMESTAMP -> value instanceof LocalDateTime time && isOrdinary(time.getYear());
      case TIMESTAMPTZ ->
          value instanceof Instant time && time.isAfter(FIRST) && time.isBefore(LAST);
      case ARRAY ->
          value instanceof List<?> items
              && items.stream().allMatch(item -> item != null && fits(item, type.element()));
      case STRUCT, MAP, INTERVAL, UNKNOWN -> false;
    };
  }

  private static boolean isOrdinary(int year) {
    return year >= 1 && year <= 9999;
  }
}
