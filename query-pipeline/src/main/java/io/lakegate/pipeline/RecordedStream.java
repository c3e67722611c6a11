package io.lakegate.pipeline;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.result.ForwardingStream;
import io.lakegate.api.result.ResultStream;

/**
 * Counts an engine's rows on their way out, and ends the statement's record before the client can
 * learn that the statement has ended.
 */
final class RecordedStream extends ForwardingStream {
  private final QueryRecord record;
  private final Cancellation cancellation;

  RecordedStream(ResultStream rows, QueryRecord record, Cancellation cancellation) {
    super(rows);
    this.record = record;
    this.cancellation = cancellation;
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
