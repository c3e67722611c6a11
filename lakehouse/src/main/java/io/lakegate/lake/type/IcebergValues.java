package io.lakegate.lake.type;

import com.google.common.collect.Range;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.DateTimeUtil;
import org.jspecify.annotations.Nullable;

/** Converts between the Java classes of {@link TypeKind} and those that Iceberg uses inside. */
public final class IcebergValues {
  private IcebergValues() {}

  /** A primitive value in Iceberg's class; empty if the type cannot hold it. */
  public static Optional<Object> toIceberg(Type type, Object value) {
    try {
      return Optional.ofNullable(
          switch (type.typeId()) {
            case INTEGER -> (Object) Math.toIntExact(((Number) value).longValue());
            case LONG -> (Object) ((Number) value).longValue();
            case DOUBLE -> (Object) ((Number) value).doubleValue();
            case DATE -> (Object) Math.toIntExact(((LocalDate) value).toEpochDay());
            case TIME -> (Object) (((LocalTime) value).toNanoOfDay() / 1000);
            case TIMESTAMP -> timestamp(value);
            case DECIMAL ->
                ((BigDecimal) value)
                    .setScale(((Types.DecimalType) type).scale(), RoundingMode.UNNECESSARY);
            case BOOLEAN, FLOAT, STRING, UUID, BINARY, FIXED -> value;
            default -> null;
          });
    } catch (ArithmeticException e) {
      return Optional.empty();
    }
  }

  /**
   * The first and the last nanosecond that SQL shows as this timestamp; empty if there is none, or
   * if the type ends within that microsecond.
   */
  public static Optional<Range<Long>> nanosOf(Object value) {
    return toIceberg(Types.TimestampType.withoutZone(), value)
        .map(Long.class::cast)
        .filter(micros -> micros > Long.MIN_VALUE / 1000 && micros < Long.MAX_VALUE / 1000)
        .map(micros -> Range.closed(micros * 1000, micros * 1000 + 999));
  }

  /** Null for a date, which is what the past of a column promoted to timestamp is compared with. */
  private static @Nullable Long timestamp(Object value) {
    Object utc = value instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : value;
    if (!(utc instanceof Instant instant)) {
      return null;
    }
    return Math.addExact(
        Math.multiplyExact(instant.getEpochSecond(), 1_000_000L),
        instant.get(ChronoField.MICRO_OF_SECOND));
  }

  /** Copies a value out of one of Iceberg's rows, whose containers are reused. */
  public static @Nullable Object toSql(Type type, @Nullable Object value) {
    if (value == null) {
      return null;
    }
    return switch (type.typeId()) {
      case INTEGER, LONG -> (Object) ((Number) value).longValue();
      case DOUBLE -> (Object) ((Number) value).doubleValue();
      case STRING -> value.toString();
      case DATE -> LocalDate.ofEpochDay((Integer) value);
      case TIME -> DateTimeUtil.timeFromMicros((Long) value);
      case TIMESTAMP ->
          ((Types.TimestampType) type).shouldAdjustToUTC()
              ? DateTimeUtil.timestamptzFromMicros((Long) value).toInstant()
              : DateTimeUtil.timestampFromMicros((Long) value);
      case TIMESTAMP_NANO ->
          toSql(
              ((Types.TimestampNanoType) type).shouldAdjustToUTC()
                  ? Types.TimestampType.withZone()
                  : Types.TimestampType.withoutZone(),
              Math.floorDiv((Long) value, 1000));
      case BINARY, FIXED, GEOMETRY, GEOGRAPHY ->
          value instanceof byte[] bytes
              ? ByteBuffer.wrap(bytes.clone())
              : ByteBuffers.copy((ByteBuffer) value);
      case LIST ->
          ((Collection<?>) value)
              .stream().map(element -> toSql(type.asListType().elementType(), element)).toList();
      case MAP -> {
        Map<@Nullable Object, @Nullable Object> copy = new LinkedHashMap<>();
        ((Map<?, ?>) value)
            .forEach(
                (key, item) ->
                    copy.put(
                        toSql(type.asMapType().keyType(), key),
                        toSql(type.asMapType().valueType(), item)));
        yield copy;
      }
      case STRUCT -> {
        List<@Nullable Object> copy = new ArrayList<>();
        for (NestedField field : type.asStructType().fields()) {
          copy.add(toSql(field.type(), ((StructLike) value).get(copy.size(), Object.class)));
        }
        yield copy;
      }
      default -> value;
    };
  }
}
