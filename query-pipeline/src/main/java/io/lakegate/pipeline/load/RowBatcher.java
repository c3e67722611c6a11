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
import io.lakegate.lake.catalog.Waits;
import io.lakegate.sql.Statement;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/**
 * Converts a client's values, and passes them on in batches of a bounded size. There are two: while
 * one is filled, another thread stores the other.
 */
public final class RowBatcher implements RowSink, AutoCloseable {
  private static final int BATCH_ROWS = 8192;
  private static final int BATCH_BYTES = 4 << 20;

  /** What any value takes at most, beside its text. A null takes it too. */
  private static final int VALUE_BYTES = 16;

  private final Statement.Load load;
  private final UploadedRows out;
  private final Cancellation cancellation;
  private final List<Column> columns;
  private final int maxRows;
  private Batch filling;
  private Batch spare;
  private CompletableFuture<Boolean> spareStored = CompletableFuture.completedFuture(true);
  private int count;

  /** Of the values whose length varies. */
  private long bytes;

  private record Batch(VectorSchemaRoot root, List<ColumnWriter> writers, BigIntVector lines) {}

  public RowBatcher(
      Statement.Load load, UploadedRows out, BufferAllocator allocator, Cancellation cancellation) {
    this.load = load;
    this.out = out;
    this.cancellation = cancellation;
    this.columns =
        load.fields().stream().map(field -> new Column(field.name(), field.type())).toList();
    long paddedBytes =
        columns.stream()
            .map(Column::type)
            .filter(type -> type.is(TypeKind.CHAR))
            .mapToLong(DataType::precision)
            .sum();
    long fitting = BATCH_BYTES / ((long) VALUE_BYTES * columns.size() + paddedBytes);
    // A power of two, so that a whole number of batches makes a row group.
    this.maxRows = Integer.highestOneBit((int) Math.max(1, Math.min(BATCH_ROWS, fitting)));
    this.filling = newBatch(allocator);
    this.spare = newBatch(allocator);
  }

  private Batch newBatch(BufferAllocator allocator) {
    VectorSchemaRoot root = VectorSchemaRoot.create(out.schema(), allocator);
    root.getFieldVectors().forEach(vector -> vector.setInitialCapacity(maxRows));
    root.allocateNew();
    return new Batch(
        root,
        IntStream.range(0, columns.size())
            .mapToObj(i -> ColumnWriter.of(root.getVector(i), columns.get(i).type(), load))
            .toList(),
        (BigIntVector) root.getVector(UploadedRows.LINE));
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
    if (filling.writers.get(column).setPlain(count, text, from, to)) {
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
    filling.writers.get(column).set(count, stored);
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
    FieldVector target = filling.root.getVector(column);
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
    filling.lines.set(count++, line);
    if (count == maxRows || bytes >= BATCH_BYTES) {
      flush();
    }
  }

  /** Returns once every row has been passed on. */
  public void finish() {
    flush();
    awaitSpare();
  }

  private void flush() {
    awaitSpare();
    Batch full = filling;
    int rows = count;
    filling = spare;
    spare = full;
    count = 0;
    bytes = 0;
    if (rows > 0) {
      spareStored = new CompletableFuture<>();
      Waits.start(Waits.completing(spareStored, () -> store(full, rows)));
    }
  }

  private void awaitSpare() {
    cancellation.throwIfCancelled();
    Waits.await(spareStored, cancellation::throwIfCancelled);
  }

  private boolean store(Batch batch, int rows) {
    batch.writers.forEach(writer -> writer.finish(rows));
    batch.root.setRowCount(rows);
    out.add(batch.root);
    batch.root.getFieldVectors().forEach(FieldVector::reset);
    return true;
  }

  /** The other thread may still be using the spare batch's memory. */
  @Override
  public void close() {
    spareStored.exceptionally(failure -> false).join();
    filling.root.close();
    spare.root.close();
  }
}
