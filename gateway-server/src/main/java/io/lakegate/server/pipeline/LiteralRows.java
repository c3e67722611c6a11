package io.lakegate.server.pipeline;

import io.lakegate.api.result.ArrowTypes;
import io.lakegate.api.result.ResultStream;
import io.lakegate.api.type.Column;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/** A few rows of text, booleans, bigints and doubles that no engine had a part in. */
public final class LiteralRows implements ResultStream {
  private final List<Column> columns;
  private final VectorSchemaRoot batch;
  private boolean delivered;

  public LiteralRows(
      BufferAllocator allocator, List<Column> columns, List<List<@Nullable Object>> rows) {
    this.columns = columns;
    this.batch = VectorSchemaRoot.create(ArrowTypes.schema(columns), allocator);
    for (int column = 0; column < columns.size(); column++) {
      FieldVector vector = batch.getVector(column);
      vector.setInitialCapacity(rows.size());
      vector.allocateNew();
      for (int row = 0; row < rows.size(); row++) {
        set(vector, row, rows.get(row).get(column));
      }
    }
    batch.setRowCount(rows.size());
  }

  private static void set(FieldVector vector, int row, @Nullable Object value) {
    if (value instanceof String text) {
      ((VarCharVector) vector).setSafe(row, text.getBytes(StandardCharsets.UTF_8));
    } else if (value instanceof Boolean flag) {
      ((BitVector) vector).setSafe(row, flag ? 1 : 0);
    } else if (value instanceof Long number) {
      ((BigIntVector) vector).setSafe(row, number);
    } else if (value != null) {
      ((Float8Vector) vector).setSafe(row, (Double) value);
    }
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public boolean next() {
    boolean first = !delivered;
    delivered = true;
    return first;
  }

  @Override
  public VectorSchemaRoot batch() {
    return batch;
  }

  @Override
  public void close() {
    batch.close();
  }
}
