package io.lakegate.server.pipeline;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.result.ResultStream;
import io.lakegate.api.type.Column;
import java.util.List;
import org.apache.arrow.vector.VectorSchemaRoot;

/**
 * Counts an engine's rows on their way out, and ends the statement's record before the client can
 * learn that the statement has ended.
 */
final class RecordedStream implements ResultStream {
  private final ResultStream rows;
  private final QueryRecord record;
  private final Cancellation cancellation;

  RecordedStream(ResultStream rows, QueryRecord record, Cancellation cancellation) {
    this.rows = rows;
    this.record = record;
    this.cancellation = cancellation;
  }

  @Override
  public List<Column> columns() {
    return rows.columns();
  }

  @Override
  public boolean next() {
    try {
      cancellation.throwIfCancelled();
      if (rows.next()) {
        record.addRows(rows.batch().getRowCount());
        return true;
      }
      record.succeed();
      return false;
    } catch (RuntimeException e) {
      throw record.fail(e);
    }
  }

  @Override
  public VectorSchemaRoot batch() {
    return rows.batch();
  }

  @Override
  public void close() {
    try {
      rows.close();
    } finally {
      // A client that has all the rows it wants may stop early; that is no failure.
      if (cancellation.isCancelled()) {
        record.cancel();
      } else {
        record.succeed();
      }
    }
  }
}
