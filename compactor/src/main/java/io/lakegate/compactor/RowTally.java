package io.lakegate.compactor;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.lakegate.api.scan.TableScan;
import io.lakegate.lake.duckdb.DuckDbSession;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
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

  private final String hash;
  private final LongConsumer seen;
  private final Map<Long, Count> counts = new ConcurrentHashMap<>();
  private final AtomicLong lastId = new AtomicLong();

  /**
   * Adds its function to the session's instance.
   *
   * @param checksum false to count rows only
   * @param seen told of each batch of rows
   */
  RowTally(DuckDbSession session, Schema schema, boolean checksum, LongConsumer seen) {
    String columns =
        schema.columns().stream()
            .map(column -> TableScan.columnAlias(column.fieldId()))
            .collect(joining(", "));
    // The outer hash mixes in the last column, which the inner one only XORs.
    this.hash = checksum ? "CAST(hash(hash(" + columns + ")) >> 1 AS BIGINT)" : "0";
    this.seen = seen;
    try (var function = DuckDBFunctions.scalarFunction()) {
      function
          .withName(FUNCTION)
          .withParameters(Long.class, Long.class)
          .withReturnType(Boolean.class)
          .withVolatile()
          .withVectorizedFunction(this::add)
          .register(session.connection());
    } catch (SQLException e) {
      throw session.failure(e);
    }
  }

  Count start() {
    return new Count();
  }

  private void add(DuckDBDataChunkReader input, DuckDBWritableVector kept) {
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
    Count count = requireNonNull(counts.get(input.vector(0).getLong(0)));
    count.rows.add(rows);
    count.sum.add(sum);
    seen.accept(rows);
  }

  /** One digest in the making. */
  final class Count {
    private final long id = lastId.incrementAndGet();
    private final LongAdder rows = new LongAdder();
    private final LongAdder sum = new LongAdder();

    private Count() {
      counts.put(id, this);
    }

    /** The same rows, which are counted each time that they are read. */
    String passing(String relation) {
      return "(SELECT * FROM " + relation + " WHERE " + FUNCTION + "(" + id + ", " + hash + "))";
    }

    void read(DuckDbSession session, String relation) {
      session.query("SELECT count(*) FROM " + passing(relation), row -> true);
    }

    RowDigest finish() {
      counts.remove(id);
      return new RowDigest(rows.sum(), sum.sum());
    }
  }
}
