package io.lakegate.wire.result;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.result.ResultStream;
import io.lakegate.api.type.Column;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntConsumer;
import org.apache.arrow.vector.VectorSchemaRoot;

/** A place in a result. It pulls a batch only when it needs one. */
public final class RowSource implements AutoCloseable {
  private static final int ROWS_PER_CHECK = 256;

  private final ResultStream stream;
  private int nextRow;
  private int rowsInBatch;
  private long position;
  private boolean ended;
  private boolean closed;

  public RowSource(ResultStream stream) {
    this.stream = stream;
  }

  public List<Column> columns() {
    return stream.columns();
  }

  /** How many rows have been read. */
  public long position() {
    return position;
  }

  /**
   * Reads up to so many rows, and returns their number. After a failure no more can be read, so a
   * failed result can never pass for a short one.
   *
   * @param reader gives, for each batch, what takes the indexes of its rows
   */
  public long read(
      long wanted, CancelSwitch cancel, Function<VectorSchemaRoot, IntConsumer> reader) {
    if (closed && !ended) {
      throw new GatewayException(
          ErrorCode.NOT_IN_PREREQUISITE_STATE, "the cursor has failed or been closed");
    }
    long start = position;
    try {
      if (!ended) {
        stream.checkAccess();
      }
      while (position - start < wanted && loadRows(cancel)) {
        IntConsumer rows = reader.apply(stream.batch());
        for (; nextRow < rowsInBatch && position - start < wanted; nextRow++, position++) {
          cancel.check();
          // A client that reads slowly can take any time over one batch.
          if (position % ROWS_PER_CHECK == 0) {
            stream.checkAccess();
          }
          rows.accept(nextRow);
        }
      }
    } catch (RuntimeException | Error e) {
      close();
      throw e;
    }
    return position - start;
  }

  public long skip(long wanted, CancelSwitch cancel) {
    return read(wanted, cancel, batch -> row -> {});
  }

  private boolean loadRows(CancelSwitch cancel) {
    while (nextRow == rowsInBatch) {
      cancel.check();
      if (ended || !stream.next()) {
        ended = true;
        close();
        return false;
      }
      nextRow = 0;
      rowsInBatch = stream.batch().getRowCount();
    }
    return true;
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      stream.close();
    }
  }
}
