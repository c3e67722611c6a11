package io.lakegate.pipeline.statement;

import io.lakegate.api.result.ArrowTypes;
import io.lakegate.api.result.ResultStream;
import io.lakegate.api.type.Column;
import io.lakegate.engine.ArrowValues;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/** A few rows that no engine had a part in. */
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
        ArrowValues.set(vector, columns.get(column).type(), row, rows.get(row).get(column));
      }
    }
    batch.setRowCount(rows.size());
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
