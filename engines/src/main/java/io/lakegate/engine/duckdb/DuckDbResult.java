package io.lakegate.engine.duckdb;

import io.lakegate.api.error.GatewayException;
import io.lakegate.api.result.ResultStream;
import io.lakegate.api.type.Column;
import io.lakegate.lake.duckdb.DuckDbSession;
import java.io.IOException;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.duckdb.DuckDBResultSet;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running DuckDB query. It computes only a bounded amount ahead of what has been pulled. */
final class DuckDbResult implements ResultStream {
  private static final Logger LOG = LoggerFactory.getLogger(DuckDbResult.class);
  private static final int BATCH_ROWS = 2048;

  private final DuckDbSession session;
  private final Statement statement;
  private final ArrowReader reader;
  private final List<Column> columns;
  private final boolean reusable;
  private final VectorSchemaRoot root;
  private @Nullable GatewayException failure;
  private boolean exhausted;
  private boolean closed;

  private DuckDbResult(
      DuckDbSession session,
      Statement statement,
      ArrowReader reader,
      List<Column> columns,
      boolean reusable)
      throws IOException {
    this.session = session;
    this.statement = statement;
    this.reader = reader;
    this.columns = columns;
    this.reusable = reusable;
    this.root = reader.getVectorSchemaRoot();
  }

  /**
   * Starts the query. The result takes the session over, unless this fails.
   *
   * @param reusable whether the session is clean once the query has run to its end
   */
  static DuckDbResult open(
      DuckDbSession session,
      String sql,
      List<Column> columns,
      BufferAllocator allocator,
      boolean reusable) {
    ArrowReader reader = null;
    try {
      session.throwIfStopped();
      Statement statement = session.connection().createStatement();
      DuckDBResultSet rows = (DuckDBResultSet) statement.executeQuery(sql);
      reader = (ArrowReader) rows.arrowExportStream(allocator, BATCH_ROWS);
      return new DuckDbResult(session, statement, reader, columns, reusable);
    } catch (SQLException | IOException e) {
      closeQuietly(reader);
      throw session.failureToStart(sql, e);
    }
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public boolean next() {
    if (failure != null) {
      throw failure;
    } else if (exhausted) {
      return false;
    } else if (closed) {
      throw new IllegalStateException("The result is closed");
    }
    try {
      session.throwIfStopped();
      boolean more = reader.loadNextBatch();
      // An interrupted stream must not pass for a complete one.
      session.throwIfStopped();
      exhausted = !more;
      return more;
    } catch (IOException | RuntimeException e) {
      failure = session.failure(e);
      throw failure;
    }
  }

  @Override
  public VectorSchemaRoot batch() {
    return columns.isEmpty()
        ? new VectorSchemaRoot(List.of(), List.of(), root.getRowCount())
        : root;
  }

  /** Drops the rows, and gives the session back to the caller. */
  void abandon() {
    closed = true;
    closeQuietly(reader);
    closeQuietly(statement);
  }

  @Override
  public void close() {
    if (!closed) {
      abandon();
      // Otherwise the connection is closed, which is what ends an unfinished query.
      if (exhausted && reusable) {
        session.markClean();
      }
      session.close();
    }
  }

  private static void closeQuietly(@Nullable AutoCloseable resource) {
    try {
      if (resource != null) {
        resource.close();
      }
    } catch (Exception e) {
      LOG.warn("Could not close a DuckDB result", e);
    }
  }
}
