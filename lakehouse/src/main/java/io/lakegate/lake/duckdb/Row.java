package io.lakegate.lake.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.TimeMicroVector;
import org.apache.arrow.vector.TimeStampMicroTZVector;
import org.apache.arrow.vector.TimeStampNanoTZVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.iceberg.util.DateTimeUtil;
import org.jspecify.annotations.Nullable;

/** A row of a batch from DuckDB. Columns are counted from 1. */
public final class Row {
  private final VectorSchemaRoot batch;
  private final int index;

  public Row(VectorSchemaRoot batch, int index) {
    this.batch = batch;
    this.index = index;
  }

  /** A boxed number or boolean, a {@code java.time} value, bytes, or text, as for a UUID. */
  public @Nullable Object getObject(int column) {
    FieldVector vector = batch.getVector(column - 1);
    if (vector.isNull(index)) {
      return null;
    } else if (vector instanceof VarCharVector texts) {
      return new String(texts.get(index), UTF_8);
    } else if (vector instanceof DateDayVector days) {
      return LocalDate.ofEpochDay(days.get(index));
    } else if (vector instanceof TimeMicroVector times) {
      return DateTimeUtil.timeFromMicros(times.get(index));
    } else if (vector instanceof TimeStampMicroTZVector times) {
      return Instant.EPOCH.plus(times.get(index), ChronoUnit.MICROS);
    } else if (vector instanceof TimeStampNanoTZVector times) {
      return Instant.EPOCH.plusNanos(times.get(index));
    }
    return vector.getObject(index);
  }

  public @Nullable String getString(int column) {
    Object value = getObject(column);
    return value == null ? null : value.toString();
  }

  /** For a column that is not null, as are the next two. */
  public long getLong(int column) {
    return ((Number) requireNonNull(getObject(column))).longValue();
  }

  public int getInt(int column) {
    return Math.toIntExact(getLong(column));
  }

  public byte[] getBytes(int column) {
    return (byte[]) requireNonNull(getObject(column));
  }
}
