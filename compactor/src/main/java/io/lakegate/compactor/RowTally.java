package io.lakegate.compactor;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.scan.TableScan;
import io.lakegate.lake.duckdb.DuckDbSession;
import io.lakegate.lake.duckdb.worker.Attachment;
import io.lakegate.lake.duckdb.worker.Callback;
import io.lakegate.lake.duckdb.worker.Task;
import io.lakegate.lake.duckdb.worker.WorkerConnection;
import java.io.Serializable;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongConsumer;
import org.apache.iceberg.Schema;
import org.duckdb.ChunkSink;

/**
 * Takes {@link RowDigest}s of rows as they pass through DuckDB, so that the rows on their way into
 * a sort need no reading of their own. One serves a whole instance, from any thread.
 */
final class RowTally {
  private static final String FUNCTION = "lakegate_tally";

  /** Progress is reported after about so many rows. */
  private static final int REPORTED_ROWS = 1 << 16;

  private final DuckDbSession session;
  private final Callback<Long, Boolean> progress = new Callback<>(UUID.randomUUID().toString());
  private final String hash;
  private final LongConsumer seen;

  /**
   * Adds its function to the session's instance, and keeps the session for its own use.
   *
   * @param checksum false to count rows only
   * @param seen told of the rows as they pass
   */
  RowTally(DuckDbSession session, Schema schema, boolean checksum, LongConsumer seen) {
    String columns =
        schema.columns().stream()
            .map(column -> TableScan.columnAlias(column.fieldId()))
            .collect(joining(", "));
    // The outer hash mixes in the last column, which the inner one only XORs.
    this.hash = checksum ? "CAST(hash(hash(" + columns + ")) >> 1 AS BIGINT)" : "CAST(0 AS BIGINT)";
    this.session = session;
    this.seen = seen;
    session.call(RowTally::register);
    progress.offer(
        rows -> {
          seen.accept(rows);
          return true;
        });
    session.onClose(progress::withdraw);
  }

  private static boolean register(WorkerConnection worker) throws SQLException {
    ChunkSink.register(worker.jdbc(), FUNCTION, RowTally::add);
    return true;
  }

  /** Reports rows that needed no reading. */
  void pass(long rows) {
    seen.accept(rows);
  }

  Count start() {
    Count count = new Count();
    call(count.sums.put(new Sums(new LongAdder(), new LongAdder(), new AtomicLong(), progress)));
    return count;
  }

  private synchronized <T> T call(Task<T> task) {
    return session.call(task);
  }

  /** What DuckDB's process keeps of a {@link Count}. */
  private record Sums(
      LongAdder rows, LongAdder hashes, AtomicLong unreported, Callback<Long, Boolean> progress)
      implements Serializable {}

  private static void add(List<ChunkSink.Vector> vectors, int rows) {
    LongBuffer hashes = longs(vectors.get(1));
    long sum = 0;
    for (int row = 0; row < rows; row++) {
      sum += hashes.get(row);
    }
    Sums sums = new Attachment<Sums>(longs(vectors.get(0)).get(0)).get();
    sums.rows().add(rows);
    sums.hashes().add(sum);
    if (sums.unreported().addAndGet(rows) >= REPORTED_ROWS) {
      sums.progress().call(sums.unreported().getAndSet(0));
    }
  }

  private static LongBuffer longs(ChunkSink.Vector vector) {
    return vector.data().order(ByteOrder.nativeOrder()).asLongBuffer();
  }

  /** One digest in the making. */
  final class Count {
    private final Attachment<Sums> sums = new Attachment<>();

    private Count() {}

    /** The same rows, which are counted each time that they are read. */
    String passing(String relation) {
      return "(SELECT * FROM "
          + relation
          + " WHERE NOT "
          + FUNCTION
          + "(CAST("
          + sums.id()
          + " AS BIGINT), "
          + hash
          + "))";
    }

    void read(DuckDbSession reader, String relation) {
      reader.query("SELECT count(*) FROM " + passing(relation), row -> true);
    }

    RowDigest finish() {
      Sums total = call(sums.take());
      seen.accept(total.unreported().get());
      return new RowDigest(total.rows().sum(), total.hashes().sum());
    }
  }
}
