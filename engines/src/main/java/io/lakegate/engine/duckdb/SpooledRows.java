package io.lakegate.engine.duckdb;

import io.lakegate.api.result.ResultStream;
import io.lakegate.api.type.Column;
import io.lakegate.lake.catalog.StorageErrors;
import io.lakegate.lake.duckdb.DuckDbSession;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.pojo.Schema;

/** A result that has been computed to its end, and so can no longer fail its statement. */
final class SpooledRows implements ResultStream {
  private final List<Column> columns;
  private final BufferAllocator allocator;
  private final Spool spool;
  private final VectorSchemaRoot root;

  private SpooledRows(List<Column> columns, Schema schema, Spool spool, BufferAllocator allocator) {
    this.columns = columns;
    this.allocator = allocator;
    this.spool = spool;
    this.root = VectorSchemaRoot.create(schema, allocator);
  }

  static SpooledRows of(
      DuckDbSession session, String sql, List<Column> columns, BufferAllocator allocator) {
    Schema schema = session.stream(ResultTypes.cast(sql, columns));
    SpooledRows rows = null;
    try {
      rows = new SpooledRows(columns, schema, new Spool(session.stagingFile()), allocator);
      for (ArrowRecordBatch next = session.nextBatch(); next != null; next = session.nextBatch()) {
        try (ArrowRecordBatch batch = next) {
          rows.spool.add(batch);
        }
      }
      return rows;
    } catch (IOException | RuntimeException e) {
      if (rows != null) {
        rows.close();
      }
      throw StorageErrors.translate(
          e instanceof IOException io ? new UncheckedIOException(io) : (RuntimeException) e);
    }
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public boolean next() {
    try (ArrowRecordBatch batch = spool.take(allocator)) {
      if (batch != null) {
        new VectorLoader(root).load(batch);
      }
      return batch != null;
    } catch (IOException e) {
      throw StorageErrors.translate(new UncheckedIOException(e));
    }
  }

  @Override
  public VectorSchemaRoot batch() {
    return root;
  }

  @Override
  public void close() {
    try (root) {
      spool.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
