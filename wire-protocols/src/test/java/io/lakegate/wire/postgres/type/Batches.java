package io.lakegate.wire.postgres.type;

import io.lakegate.api.result.ArrowTypes;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.Interval;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.BufferAllocator;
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
import org.apache.arrow.vector.ValueVector;
import org.apache.arrow.vector.VarBinaryVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;

/** Fills Arrow batches from Java values. */
public final class Batches {
  private Batches() {}

  public static VectorSchemaRoot of(
      BufferAllocator allocator, List<Column> columns, List<? extends List<?>> rows) {
    VectorSchemaRoot batch = VectorSchemaRoot.create(ArrowTypes.schema(columns), allocator);
    for (int column = 0; column < columns.size(); column++) {
      FieldVector vector = batch.getVector(column);
      vector.setInitialCapacity(rows.size());
      vector.allocateNew();
      for (int row = 0; row < rows.size(); row++) {
        set(vector, row, columns.get(column).type(), rows.get(row).get(column));
      }
    }
    batch.setRowCount(rows.size());
    return batch;
  }

  private static void set(ValueVector vector, int i, DataType type, Object value) {
    if (value == null) {
      return;
    }
    String text = value.toString();
    int infinite = text.equals("infinity") ? 1 : text.equals("-infinity") ? -1 : 0;
    switch (type.kind()) {
      case BOOLEAN -> ((BitVector) vector).setSafe(i, (Boolean) value ? 1 : 0);
      case SMALLINT -> ((SmallIntVector) vector).setSafe(i, Short.parseShort(text));
      case INTEGER -> ((IntVector) vector).setSafe(i, Integer.parseInt(text));
      case BIGINT -> ((BigIntVector) vector).setSafe(i, Long.parseLong(text));
      case REAL -> ((Float4Vector) vector).setSafe(i, (Float) value);
      case DOUBLE -> ((Float8Vector) vector).setSafe(i, (Double) value);
      case NUMERIC -> {
        if (vector instanceof Float8Vector doubles) {
          doubles.setSafe(i, Double.parseDouble(text));
        } else {
          ((DecimalVector) vector).setSafe(i, new BigDecimal(text).setScale(type.scale()));
        }
      }
      case CHAR, VARCHAR, TEXT, UUID, JSON, JSONB, UNKNOWN ->
          ((VarCharVector) vector).setSafe(i, text.getBytes(StandardCharsets.UTF_8));
      case BYTEA -> ((VarBinaryVector) vector).setSafe(i, ((ByteBuffer) value).array());
      case DATE ->
          ((DateDayVector) vector)
              .setSafe(
                  i,
                  infinite != 0
                      ? infinite * Integer.MAX_VALUE
                      : (int) ((LocalDate) value).toEpochDay());
      case TIME ->
          ((TimeMicroVector) vector)
              .setSafe(
                  i,
                  value instanceof LocalTime time ? time.toNanoOfDay() / 1_000 : 86_400_000_000L);
      case TIMESTAMP, TIMESTAMPTZ ->
          ((TimeStampVector) vector)
              .setSafe(i, infinite != 0 ? infinite * Long.MAX_VALUE : micros(value));
      case INTERVAL -> {
        Interval span = (Interval) value;
        ((IntervalMonthDayNanoVector) vector)
            .setSafe(i, span.months(), span.days(), span.micros() * 1_000);
      }
      case ARRAY -> setList((ListVector) vector, i, type.element(), (List<?>) value);
      case MAP ->
          setList(
              (ListVector) vector,
              i,
              DataType.struct(type.fields()),
              ((Map<?, ?>) value)
                  .entrySet().stream().map(e -> Arrays.asList(e.getKey(), e.getValue())).toList());
      case STRUCT -> {
        StructVector struct = (StructVector) vector;
        struct.setIndexDefined(i);
        for (int field = 0; field < type.fields().size(); field++) {
          set(
              struct.getChildByOrdinal(field),
              i,
              type.fields().get(field).type(),
              ((List<?>) value).get(field));
        }
      }
    }
  }

  private static void setList(ListVector vector, int i, DataType element, List<?> values) {
    int start = vector.startNewValue(i);
    for (int k = 0; k < values.size(); k++) {
      set(vector.getDataVector(), start + k, element, values.get(k));
    }
    vector.endValue(i, values.size());
  }

  private static long micros(Object value) {
    Instant instant =
        value instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : (Instant) value;
    return instant.getEpochSecond() * 1_000_000 + instant.getNano() / 1_000;
  }
}
