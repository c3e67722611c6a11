package io.lakegate.wire.postgres;

import io.lakegate.api.result.ResultStream;
import io.lakegate.api.type.Column;
import io.lakegate.wire.postgres.type.Batches;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.vector.VectorSchemaRoot;

/** Rows in batches, of which the first is empty. */
final class FakeStream implements ResultStream {
  static final int BATCH_ROWS = 1_000;

  private final FakeService service;
  private final List<Column> columns;
  private final Iterator<? extends List<?>> rows;
  private VectorSchemaRoot batch;

  FakeStream(FakeService service, List<Column> columns, Stream<? extends List<?>> rows) {
    this.service = service;
    this.columns = columns;
    this.rows = rows.iterator();
    service.openStreams.incrementAndGet();
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public boolean next() {
    List<List<?>> taken = new ArrayList<>();
    if (batch != null) {
      while (taken.size() < BATCH_ROWS && rows.hasNext()) {
        taken.add(rows.next());
      }
      if (taken.isEmpty()) {
        return false;
      }
      batch.close();
    }
    batch = Batches.of(service.allocator, columns, taken);
    service.batchesPulled.incrementAndGet();
    return true;
  }

  @Override
  public VectorSchemaRoot batch() {
    return batch;
  }

  @Override
  public void close() {
    if (batch != null) {
      batch.close();
    }
    service.openStreams.decrementAndGet();
  }
}
