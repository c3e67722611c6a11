package io.lakegate.wire.trino;

import com.fasterxml.jackson.core.JsonGenerator;
import io.lakegate.api.access.Lease;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.result.ResultStream;
import io.lakegate.api.session.QuerySession;
import io.lakegate.wire.trino.Pages.Progress;
import io.lakegate.wire.trino.Pages.State;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Map;
import java.util.function.Function;
import org.apache.arrow.vector.VectorSchemaRoot;

/** Cuts a result into pages of bounded size. It closes the stream at its end, or on a failure. */
final class ResultPages {
  /** The first page, and all pages of a user whose share of the heap is used up. */
  private static final int SMALL_BYTES = 32 << 10;

  private static final int LARGE_BYTES = 1 << 20;

  /** One is kept for a repeated fetch, one is being sent, and one is being made and copied. */
  private static final int PAGES_HELD = 4;

  /** Rows that come slowly are not held back until a page is full. */
  private static final long FILL_NANOS = 500_000_000;

  private final ResultStream stream;
  private final QuerySession session;
  private final Signatures signatures;
  private final Values values;
  private final Runnable checkCancel;
  private Lease room = Lease.NONE;
  private int pageBytes = SMALL_BYTES;
  private int nextRow;
  private int rowsInBatch;
  private boolean drained;
  private boolean closed;
  private volatile long rows;
  private volatile long bytes;

  ResultPages(ResultStream stream, QuerySession session, boolean precise, Runnable checkCancel) {
    this.stream = stream;
    this.session = session;
    this.signatures = new Signatures(stream.columns(), precise);
    this.values = new Values(precise);
    this.checkCancel = checkCancel;
  }

  Signatures signatures() {
    return signatures;
  }

  long rows() {
    return rows;
  }

  long bytes() {
    return bytes;
  }

  Page next(Function<State, Progress> progress) {
    try {
      checkCancel.run();
      if (bytes > 0 && !drained) {
        stream.checkAccess();
        grow();
      }
      ByteArrayOutputStream out = new ByteArrayOutputStream(bytes == 0 ? 2048 : SMALL_BYTES);
      return Pages.page(
          Map.of(),
          out,
          json -> {
            signatures.write(json);
            long size = fill(json, out);
            bytes = bytes() + size;
            // The last page is kept after the statement has ended, so it must be small.
            return progress.apply(drained && size < SMALL_BYTES ? State.FINISHED : State.RUNNING);
          });
    } catch (RuntimeException | Error e) {
      close();
      throw e;
    }
  }

  private void grow() {
    try {
      if (pageBytes == SMALL_BYTES) {
        room = session.keep(this, (long) PAGES_HELD * LARGE_BYTES);
        pageBytes = LARGE_BYTES;
      }
    } catch (GatewayException noRoom) {
      pageBytes = SMALL_BYTES;
    }
  }

  /** Writes the field {@code data} if there are rows, and returns about its size. */
  private long fill(JsonGenerator json, ByteArrayOutputStream out) throws IOException {
    long deadline = System.nanoTime() + FILL_NANOS;
    if (!loadRows()) {
      return 0;
    }
    long start = written(json, out);
    json.writeArrayFieldStart("data");
    do {
      VectorSchemaRoot batch = stream.batch();
      Values.Writer row = values.row(stream.columns(), batch::getVector);
      int first = nextRow;
      while (nextRow < rowsInBatch && written(json, out) - start < pageBytes) {
        row.write(nextRow++, json);
      }
      rows = rows() + nextRow - first;
    } while (nextRow == rowsInBatch && System.nanoTime() - deadline < 0 && loadRows());
    json.writeEndArray();
    return written(json, out) - start;
  }

  private static long written(JsonGenerator json, ByteArrayOutputStream out) {
    return (long) out.size() + json.getOutputBuffered();
  }

  private boolean loadRows() {
    while (nextRow == rowsInBatch && !drained) {
      checkCancel.run();
      drained = !stream.next();
      nextRow = 0;
      rowsInBatch = drained ? 0 : stream.batch().getRowCount();
    }
    if (drained) {
      close();
    }
    return !drained;
  }

  private void close() {
    if (!closed) {
      closed = true;
      room.close();
      stream.close();
    }
  }
}
