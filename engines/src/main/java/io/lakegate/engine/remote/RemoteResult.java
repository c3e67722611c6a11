package io.lakegate.engine.remote;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.result.ArrowTypes;
import io.lakegate.api.result.ResultStream;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.engine.ArrowValues;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/** A remote query's rows as Arrow batches. Only the reader's thread touches the vectors. */
final class RemoteResult implements ResultStream {
  private final RemoteRows rows;
  private final List<Column> columns;
  private final VectorSchemaRoot batch;

  RemoteResult(RemoteRows rows, List<Column> columns, BufferAllocator allocator) {
    this.rows = rows;
    this.columns = columns;
    this.batch = VectorSchemaRoot.create(ArrowTypes.schema(columns), allocator);
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public boolean next() {
    List<List<@Nullable Object>> chunk = rows.next();
    batch.clear();
    if (chunk.isEmpty()) {
      return false;
    }
    for (int column = 0; column < columns.size(); column++) {
      FieldVector vector = batch.getVector(column);
      DataType type = columns.get(column).type();
      vector.setInitialCapacity(chunk.size());
      vector.allocateNew();
      try {
        for (int row = 0; row < chunk.size(); row++) {
          ArrowValues.set(vector, type, row, chunk.get(row).get(column));
        }
      } catch (ArithmeticException e) {
        throw new GatewayException(ErrorCode.DATETIME_OUT_OF_RANGE, type + " out of range", e);
      }
    }
    batch.setRowCount(chunk.size());
    return true;
  }

  @Override
  public VectorSchemaRoot batch() {
    return batch;
  }

  @Override
  public void close() {
    rows.close();
    batch.close();
  }
}
