package io.lakegate.lake.duckdb.worker;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.result.ResultStream;
import java.io.File;
import java.io.IOException;
import java.io.Serializable;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongPredicate;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;
import org.duckdb.DuckDBResultSet;
import org.jspecify.annotations.Nullable;

/**
 * One query's rows, given in order to a series of statements that each write a file. DuckDB can
 * either keep the order of rows or end a file at a size, and never waits for files to be taken
 * away. Between two statements the query is paused, and the connection is free for other work.
 */
public final class Waves {
  /** The name under which a statement finds its rows. */
  public static final String ROWS = "lakegate_wave";

  private static final int BATCH_ROWS = 2048;
  private static final double LEEWAY = 1.25;

  private final WorkerConnection worker;
  private final Statement statement;
  private final ArrowReader source;

  /** The most bytes of rows that are taken to make one byte of a file. */
  private double compression = 8;

  private volatile boolean more = true;
  private volatile @Nullable SQLException failure;

  Waves(WorkerConnection worker, Statement statement, DuckDBResultSet rows) throws SQLException {
    this.worker = worker;
    this.statement = statement;
    this.source = (ArrowReader) rows.arrowExportStream(worker.allocator(), BATCH_ROWS);
  }

  /** Starts the query. Until its last rows are written, its temporary tables are out of sight. */
  public static Task<Boolean> begin(String query) {
    return worker -> {
      worker.beginWaves(query);
      return true;
    };
  }

  /**
   * Runs a statement that reads {@link #ROWS}, which end once its file has the size. The task's
   * value says whether there may be more.
   */
  public static Task<Boolean> write(String copy, String file, long bytes) {
    return worker -> requireNonNull(worker.waves()).write(copy, new File(file), bytes);
  }

  /**
   * A wave in a temporary table.
   *
   * @param bytes before any compression
   * @param more whether the query may have further rows
   */
  public record Held(long rows, long bytes, boolean more) implements Serializable {}

  /** Puts about so many bytes of rows in a temporary table, which goes when the waves end. */
  public static Task<Held> hold(String table, long bytes) {
    return worker -> {
      Waves waves = requireNonNull(worker.waves());
      Wave wave =
          waves.give(
              "CREATE OR REPLACE TEMP TABLE " + table + " AS FROM " + ROWS,
              given -> given >= bytes);
      return new Held(wave.rows.get(), wave.bytesRead(), waves.more);
    };
  }

  /** Ends the query, wherever it is. */
  public static Task<Boolean> end() {
    return worker -> {
      worker.endWaves();
      return true;
    };
  }

  private boolean write(String copy, File file, long bytes) throws SQLException, IOException {
    // A file can lag far behind the rows that DuckDB has taken, so those are limited too.
    double mostGiven = bytes * compression;
    Wave wave = give(copy, given -> given >= mostGiven || file.length() >= bytes);
    compression = Math.max(1, LEEWAY * wave.bytesRead() / file.length());
    return more;
  }

  private Wave give(String sql, LongPredicate full) throws SQLException, IOException {
    try (ArrowArrayStream stream = ArrowArrayStream.allocateNew(worker.allocator());
        Statement writing = worker.jdbc().createStatement()) {
      Wave wave = new Wave(full);
      Data.exportArrayStream(worker.allocator(), wave, stream);
      try {
        worker.jdbc().registerArrowStream(ROWS, stream);
        if (writing.executeLargeUpdate(sql) != wave.rows.get()) {
          throw new SQLException("DuckDB did not write every row that it was given");
        }
        return wave;
      } catch (SQLException e) {
        throw failure == null ? e : failure;
      } finally {
        if (stream.snapshot().release != 0) {
          stream.release();
        }
      }
    }
  }

  void close() throws SQLException {
    try (statement) {
      source.close();
    } catch (IOException e) {
      throw new SQLException(e);
    }
  }

  /** DuckDB asks from any of its threads, one at a time. */
  private final class Wave extends ArrowReader {
    private final LongPredicate full;
    private final AtomicLong rows = new AtomicLong();
    private final AtomicLong given = new AtomicLong();

    Wave(LongPredicate full) {
      super(worker.allocator());
      this.full = full;
    }

    @Override
    public boolean loadNextBatch() throws IOException {
      if (!more || full.test(bytesRead())) {
        return false;
      }
      try {
        more = worker.next(source);
      } catch (SQLException e) {
        failure = failure == null ? e : failure;
      }
      if (failure != null) {
        throw new IOException(failure);
      } else if (more) {
        rows.addAndGet(source.getVectorSchemaRoot().getRowCount());
        given.addAndGet(ResultStream.bytes(source.getVectorSchemaRoot()));
        prepareLoadNextBatch();
        loadRecordBatch(new VectorUnloader(source.getVectorSchemaRoot()).getRecordBatch());
      }
      return more;
    }

    @Override
    protected Schema readSchema() throws IOException {
      return source.getVectorSchemaRoot().getSchema();
    }

    @Override
    public long bytesRead() {
      return given.get();
    }

    @Override
    protected void closeReadSource() {
      // The next wave goes on with it.
    }
  }
}
