package io.lakegate.lake.verify;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.apache.iceberg.util.DateTimeUtil;
import org.apache.iceberg.util.UUIDUtil;
import org.apache.iceberg.variants.Variant;
import org.apache.iceberg.variants.VariantValue;
import org.jspecify.annotations.Nullable;

/**
 * Turns the rows that Iceberg's generic readers give for one schema into rows of another, by field
 * id. Their values are in Iceberg's inner classes, such as microseconds for a timestamp.
 *
 * @param meanings by field id, what to make of a value that was read without its annotation
 * @param constants the values that take the place of a field's own
 */
record RowAdapter(
    Map<Integer, Function<Object, Object>> meanings, Map<Integer, @Nullable Object> constants) {
  private interface Step extends Function<@Nullable Object, @Nullable Object> {}

  Function<Record, Record> of(StructType wanted, StructType own) {
    List<Function<Record, @Nullable Object>> fields = new ArrayList<>();
    for (NestedField field : wanted.fields()) {
      NestedField found = own.field(field.fieldId());
      if (found == null || constants.containsKey(field.fieldId())) {
        Object constant =
            step(field, field)
                .apply(constants.getOrDefault(field.fieldId(), field.initialDefault()));
        fields.add(row -> constant);
      } else {
        int position = own.fields().indexOf(found);
        Step step = step(field, found);
        fields.add(row -> step.apply(row.get(position)));
      }
    }
    GenericRecord blank = GenericRecord.create(wanted);
    return row -> {
      Record adapted = blank.copy();
      for (int i = 0; i < fields.size(); i++) {
        adapted.set(i, fields.get(i).apply(row));
      }
      return adapted;
    };
  }

  private Step step(NestedField wanted, NestedField own) {
    Function<Object, Object> meaning = meanings.get(own.fieldId());
    Function<Object, Object> present =
        wanted.type().isNestedType() && meaning == null
            ? nested(wanted.type().asNestedType(), own.type().asNestedType())
            : meaning != null
                ? value -> primitive(wanted.type(), meaning.apply(value))
                : value -> primitive(wanted.type(), value);
    return value -> value == null ? null : present.apply(value);
  }

  private Function<Object, Object> nested(Type.NestedType wanted, Type.NestedType own) {
    if (wanted.isStructType()) {
      Function<Record, Record> struct = of(wanted.asStructType(), own.asStructType());
      return value -> struct.apply((Record) value);
    }
    Step first = step(wanted.fields().get(0), own.fields().get(0));
    if (wanted.isListType()) {
      return value -> ((List<?>) value).stream().map(first).toList();
    }
    Step second = step(wanted.fields().get(1), own.fields().get(1));
    return value -> {
      Map<@Nullable Object, @Nullable Object> map = new HashMap<>();
      ((Map<?, ?>) value).forEach((key, item) -> map.put(first.apply(key), second.apply(item)));
      return map;
    };
  }

  /** A constant is in the inner class already. */
  private static Object primitive(Type type, Object value) {
    return switch (type.typeId()) {
      case INTEGER -> (Object) Math.toIntExact(((Number) value).longValue());
      case LONG ->
          (Object)
              (value instanceof BigDecimal large
                  ? large.longValueExact()
                  : ((Number) value).longValue());
      case DOUBLE -> (Object) ((Number) value).doubleValue();
      case DATE -> value instanceof LocalDate date ? DateTimeUtil.daysFromDate(date) : value;
      case TIME -> value instanceof LocalTime time ? DateTimeUtil.microsFromTime(time) : value;
      case TIMESTAMP ->
          value instanceof Long
              ? value
              : DateTimeUtil.microsFromInstant(instant(value).truncatedTo(ChronoUnit.MICROS));
      case TIMESTAMP_NANO -> value instanceof Long ? value : nanos(instant(value));
      case STRING ->
          value instanceof CharSequence
              ? value.toString()
              : StandardCharsets.UTF_8.decode(bytes(value)).toString();
      case UUID -> value instanceof UUID ? value : UUIDUtil.convert(bytes(value));
      case BINARY, FIXED, GEOMETRY, GEOGRAPHY -> bytes(value);
      case VARIANT -> content(((Variant) value).value());
      default -> value;
    };
  }

  /** Equal for variants of the same values and types, however they are encoded. */
  private static Object content(VariantValue value) {
    return switch (value.type()) {
      case OBJECT -> {
        Map<String, Object> fields = new HashMap<>();
        for (String name : value.asObject().fieldNames()) {
          fields.put(name, content(value.asObject().get(name)));
        }
        yield fields;
      }
      case ARRAY ->
          IntStream.range(0, value.asArray().numElements())
              .mapToObj(i -> content(value.asArray().get(i)))
              .toList();
      default -> Map.entry(value.type(), Optional.ofNullable(value.asPrimitive().get()));
    };
  }

  /** In the type's first second the product overflows, and the sum undoes that. */
  private static long nanos(Instant time) {
    return time.getEpochSecond() * 1_000_000_000L + time.getNano();
  }

  private static Instant instant(Object value) {
    if (value instanceof OffsetDateTime time) {
      return time.toInstant();
    }
    return (value instanceof LocalDate date ? date.atStartOfDay() : (LocalDateTime) value)
        .toInstant(ZoneOffset.UTC);
  }

  private static ByteBuffer bytes(Object value) {
    if (value instanceof ByteBuffer buffer) {
      return buffer.duplicate();
    } else if (value instanceof UUID uuid) {
      return ByteBuffer.wrap(UUIDUtil.convert(uuid));
    }
    return ByteBuffer.wrap(
        value instanceof byte[] bytes ? bytes : value.toString().getBytes(StandardCharsets.UTF_8));
  }
}
