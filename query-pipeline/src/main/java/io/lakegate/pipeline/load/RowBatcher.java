package io.lakegate.pipeline.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.RowSink;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.engine.UploadedRows;
import io.lakegate.sql.Statement;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/** Converts a client's values, and passes them on in batches of a bounded size. */
public final class RowBatcher implements RowSink, AutoCloseable {
  private static final int BATCH_ROWS = 8192;
  private static final int BATCH_BYTES = 2 << 20;

  /** What any value takes at most, beside its text. A null takes it too. */
  private static final int VALUE_BYTES = 16;

  private final Statement.Load load;
  private final UploadedRows out;
  private final Cancellation cancellation;
  private final List<Column> columns;
  private final VectorSchemaRoot batch;
  private final ColumnWriter[] writers;
  private final int maxRows;
  private final BigIntVector lines;
  private int count;

  /** Of the values whose length varies. */
  private long bytes;

  public RowBatcher(
      Statement.Load load, UploadedRows out, BufferAllocator allocator, Cancellation cancellation) {
    this.load = load;
    this.out = out;
    this.cancellation = cancellation;
    this.columns =
        load.fields().stream().map(field -> new Column(field.name(), field.type())).toList();
    this.batch = VectorSchemaRoot.create(out.schema(), allocator);
    this.lines = (BigIntVector) batch.getVector(UploadedRows.LINE);
    long paddedBytes =
        columns.stream()
            .map(Column::type)
            .filter(type -> type.is(TypeKind.CHAR))
            .mapToLong(DataType::precision)
            .sum();
    this.maxRows =
        (int)
            Math.max(
                1,
                Math.min(
                    BATCH_ROWS, BATCH_BYTES / ((long) VALUE_BYTES * columns.size() + paddedBytes)));
    batch.getFieldVectors().forEach(vector -> vector.setInitialCapacity(maxRows));
    batch.allocateNew();
    this.writers =
        IntStream.range(0, columns.size())
            .mapToObj(i -> ColumnWriter.of(batch.getVector(i), columns.get(i).type(), load))
            .toArray(ColumnWriter[]::new);
  }

  @Override
  public String table() {
    return load.table().name();
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public void setText(int column, byte[] text, int from, int to) {
    if (writers[column].setPlain(count, text, from, to)) {
      bytes += to - from;
    } else {
      setValue(column, DataType.UNKNOWN, decoded(ByteBuffer.wrap(text, from, to - from)));
    }
  }

  private static String decoded(ByteBuffer text) {
    try {
      return UTF_8.newDecoder().decode(text).toString();
    } catch (CharacterCodingException e) {
      throw new GatewayException(
              ErrorCode.CHARACTER_NOT_IN_REPERTOIRE,
              "invalid byte sequence for encoding \"UTF8\": 0x%02x".formatted(text.get()))
          .withHint("Name the data's encoding in the statement, or convert it to UTF-8.");
    }
  }

  @Override
  public void setValue(int column, DataType type, Object value) {
    DataType wanted = columns.get(column).type();
    Object stored =
        type.equals(wanted) && isUnconstrained(type)
            ? value
            : load.assignment().apply(value, type, load.fields().get(column));
    writers[column].set(count, stored);
    bytes += weight(stored);
  }

  /** Whether every value of the Java class, or of the Arrow type, is one of this type. */
  private static boolean isUnconstrained(DataType type) {
    return type.precision() == 0 && type.fields().isEmpty() && !type.kind().isJson();
  }

  private static long weight(@Nullable Object value) {
    if (value instanceof Collection<?> items) {
      return items.stream().mapToLong(item -> VALUE_BYTES + weight(item)).sum();
    } else if (value instanceof Map<?, ?> map) {
      return weight(map.keySet()) + weight(map.values());
    } else if (value instanceof ByteBuffer buffer) {
      return buffer.remaining();
    }
    return value instanceof String text ? text.length() : 0;
  }

  @Override
  public boolean copyValue(int column, FieldVector vector, int index) {
    if (vector instanceof VarCharVector strings && columns.get(column).type().kind().isString()) {
      byte[] text = strings.get(index);
      setText(column, text, 0, text.length);
      return true;
    }
    FieldVector target = batch.getVector(column);
    boolean same =
        switch (vector.getMinorType()) {
          case BIT, SMALLINT, INT, BIGINT, FLOAT4, FLOAT8 ->
              vector.getMinorType() == target.getMinorType();
          default -> false;
        };
    if (same) {
      target.copyFromSafe(index, count, vector);
    }
    return same;
  }

  @Override
  public void endRow(long line) {
    lines.set(count++, line);
    if (count == maxRows || bytes >= BATCH_BYTES) {
      flush();
    }
  }

  /** Passes on the rows so far. */
  public void flush() {
    cancellation.throwIfCancelled();
    if (count > 0) {
      for (ColumnWriter writer : writers) {
        writer.finish(count);
      }
      batch.setRowCount(count);
      out.add(batch);
      batch.getFieldVectors().forEach(FieldVector::reset);
    }
    count = 0;
    bytes = 0;
  }

  @Override
  public void close() {
    batch.close();
  }
}
