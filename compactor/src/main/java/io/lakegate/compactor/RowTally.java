package io.lakegate.compactor;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.scan.TableScan;
import io.lakegate.lake.duckdb.DuckDbSession;
import io.lakegate.lake.duckdb.worker.Attachment;
import io.lakegate.lake.duckdb.worker.Callback;
import io.lakegate.lake.duckdb.worker.Task;
import io.lakegate.lake.duckdb.worker.WorkerConnection;
import java.io.Serializable;
import java.sql.SQLException;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongConsumer;
import org.apache.iceberg.Schema;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBWritableVector;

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
    this.hash = checksum ? "CAST(hash(hash(" + columns + ")) >> 1 AS BIGINT)" : "0";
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
    try (var function = DuckDBFunctions.scalarFunction()) {
      function
          .withName(FUNCTION)
          .withParameters(Long.class, Long.class)
          .withReturnType(Boolean.class)
          .withVolatile()
          .withVectorizedFunction(RowTally::add)
          .register(worker.jdbc());
    }
    return true;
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

  private static void add(DuckDBDataChunkReader input, DuckDBWritableVector kept) {
    long rows = input.rowCount();
    if (rows == 0) {
      return;
    }
    DuckDBReadableVector hashes = input.vector(1);
    long sum = 0;
    for (long row = 0; row < rows; row++) {
      sum += hashes.getLong(row);
      kept.setBoolean(row, true);
    }
    Sums sums = new Attachment<Sums>(input.vector(0).getLong(0)).get();
    sums.rows().add(rows);
    sums.hashes().add(sum);
    if (sums.unreported().addAndGet(rows) >= REPORTED_ROWS) {
      sums.progress().call(sums.unreported().getAndSet(0));
    }
  }

  /** One digest in the making. */
  final class Count {
    private final Attachment<Sums> sums = new Attachment<>();

    private Count() {}

    /** The same rows, which are counted each time that they are read. */
    String passing(String relation) {
      return "(SELECT * FROM "
          + relation
          + " WHERE "
          + FUNCTION
          + "("
          + sums.id()
          + ", "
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
