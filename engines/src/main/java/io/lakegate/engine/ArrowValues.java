package io.lakegate.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakegate.api.type.DataType;
import io.lakegate.api.type.Interval;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.IntervalMonthDayNanoVector;
import org.apache.arrow.vector.SmallIntVector;
import org.apache.arrow.vector.TimeMicroVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VarBinaryVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.DateTimeUtil;
import org.jspecify.annotations.Nullable;

/** Puts values in the Java classes of {@link TypeKind} into vectors of {@link ArrowTypes}. */
public final class ArrowValues {
  private ArrowValues() {}

  /** Rows must be set in ascending order. One that is left out is null. */
  public static void set(FieldVector vector, DataType type, int row, @Nullable Object value) {
    if (value == null) {
      return;
    }
    switch (type.kind()) {
      case BOOLEAN -> ((BitVector) vector).setSafe(row, (Boolean) value ? 1 : 0);
      case SMALLINT -> ((SmallIntVector) vector).setSafe(row, ((Number) value).shortValue());
      case INTEGER -> ((IntVector) vector).setSafe(row, ((Number) value).intValue());
      case BIGINT -> ((BigIntVector) vector).setSafe(row, ((Number) value).longValue());
      case REAL -> ((Float4Vector) vector).setSafe(row, ((Number) value).floatValue());
      case DOUBLE, NUMERIC -> {
        if (vector instanceof DecimalVector decimals) {
          decimals.setSafe(row, ((BigDecimal) value).setScale(type.scale(), RoundingMode.HALF_UP));
        } else {
          ((Float8Vector) vector).setSafe(row, ((Number) value).doubleValue());
        }
      }
      case CHAR, VARCHAR, TEXT, JSON, JSONB, UUID, UNKNOWN ->
          ((VarCharVector) vector).setSafe(row, value.toString().getBytes(UTF_8));
      case BYTEA ->
          ((VarBinaryVector) vector).setSafe(row, ByteBuffers.toByteArray((ByteBuffer) value));
      case DATE ->
          ((DateDayVector) vector).setSafe(row, Math.toIntExact(((LocalDate) value).toEpochDay()));
      case TIME ->
          ((TimeMicroVector) vector).setSafe(row, DateTimeUtil.microsFromTime((LocalTime) value));
      case TIMESTAMP ->
          ((TimeStampVector) vector)
              .setSafe(row, DateTimeUtil.microsFromTimestamp((LocalDateTime) value));
      case TIMESTAMPTZ ->
          ((TimeStampVector) vector).setSafe(row, DateTimeUtil.microsFromInstant((Instant) value));
      case INTERVAL -> {
        Interval interval = (Interval) value;
        ((IntervalMonthDayNanoVector) vector)
            .setSafe(
                row,
                interval.months(),
                interval.days(),
                Math.multiplyExact(interval.micros(), 1000));
      }
      case ARRAY -> setList((ListVector) vector, type.element(), row, (List<?>) value);
      case STRUCT -> setStruct((StructVector) vector, type, row, (List<?>) value);
      case MAP ->
          setList(
              (ListVector) vector,
              DataType.struct(type.fields()),
              row,
              ((Map<?, ?>) value)
                  .entrySet().stream()
                      .map(entry -> Arrays.asList(entry.getKey(), entry.getValue()))
                      .toList());
    }
  }

  private static void setList(ListVector vector, DataType element, int row, List<?> items) {
    int index = vector.startNewValue(row);
    for (Object item : items) {
      set(vector.getDataVector(), element, index++, item);
    }
    vector.endValue(row, items.size());
  }

  private static void setStruct(StructVector vector, DataType type, int row, List<?> fields) {
    vector.setIndexDefined(row);
    for (int i = 0; i < fields.size(); i++) {
      set(
          (FieldVector) vector.getChildByOrdinal(i),
          type.fields().get(i).type(),
          row,
          fields.get(i));
    }
  }
}
