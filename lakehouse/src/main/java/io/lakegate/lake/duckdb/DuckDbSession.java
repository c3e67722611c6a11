package io.lakegate.lake.duckdb;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.lake.cache.FileCache;
import io.lakegate.lake.catalog.LocalFiles;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One DuckDB connection, for one thread at a time. Failures come as {@link GatewayException}. Once
 * it is cancelled, everything run on it fails.
 */
public final class DuckDbSession implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(DuckDbSession.class);

  static final String STAGED = "staged_";

  /** Makes a value of the current row. */
  public interface RowMapper<T> {
    T map(ResultSet row) throws SQLException;
  }

  private final DuckDb database;
  private final PooledConnection pooled;
  private final DuckDBConnection connection;
  private final Cancellation cancellation;
  private final Interrupter interrupter;
  private final Cancellation.Registration registration;
  private final Map<FileCache, FileCache.Lease> leases = new HashMap<>();
  private final List<Runnable> releases = new ArrayList<>();
  private volatile boolean shutDown;
  private boolean reusable;
  private boolean closed;

  DuckDbSession(DuckDb database, PooledConnection pooled, Cancellation cancellation) {
    this.database = database;
    this.pooled = pooled;
    this.connection = pooled.jdbc();
    this.cancellation = cancellation;
    this.interrupter = new Interrupter(connection);
    this.registration = cancellation.onCancel(interrupter::start);
  }

  /** For what the other methods lack. Pass its failures to {@link #failure}. */
  public DuckDBConnection connection() {
    return connection;
  }

  /** The limits of the instance that the session belongs to. */
  public DuckDbConfig config() {
    return database.config();
  }

  /** Runs a statement that is not a query. */
  public void execute(String sql) {
    throwIfStopped();
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw failure(e);
    }
    throwIfStopped();
  }

  /** Runs a query with a small result. */
  public <T> List<T> query(String sql, RowMapper<T> mapper) {
    // While it streams, the driver loses the text of errors.
    execute("SET SESSION " + DuckDBDriver.JDBC_STREAM_RESULTS + " = false");
    List<T> values = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      while (rows.next()) {
        values.add(mapper.map(rows));
      }
    } catch (SQLException e) {
      throw failure(e);
    }
    execute("SET SESSION " + DuckDBDriver.JDBC_STREAM_RESULTS + " = true");
    return values;
  }

  /**
   * The error for a streamed query that failed to start. If it failed while computing its first
   * rows, the driver says only "Invalid result set", so it is run again, keeping no rows, for the
   * cause.
   */
  public GatewayException failureToStart(String sql, Exception cause) {
    if (!String.valueOf(cause.getMessage()).endsWith("Invalid result set")) {
      return failure(cause);
    }
    try {
      query("EXPLAIN ANALYZE " + sql, row -> true);
    } catch (GatewayException real) {
      return real;
    }
    return new GatewayException(
            ErrorCode.INTERNAL_ERROR, "the query failed for a reason that did not recur", cause)
        .withHint("Run it again.");
  }

  public void throwIfStopped() {
    cancellation.throwIfCancelled();
    if (shutDown) {
      throw DuckDb.shuttingDown();
    }
  }

  /** The error for the client. An interrupted query fails in many ways, all of which mean that. */
  public GatewayException failure(Exception cause) {
    try {
      throwIfStopped();
    } catch (GatewayException stopped) {
      return stopped;
    }
    return DuckDbErrors.translate(cause);
  }

  /** Says that no query is open and no temporary table is left, so the connection can be reused. */
  public void markClean() {
    reusable = true;
  }

  /** The file's path, if this DuckDB may open it where it lies. */
  public Optional<Path> reachable(String location) {
    return LocalFiles.localPath(location)
        .filter(path -> config().dataFolders().stream().anyMatch(path::startsWith));
  }

  /** A new path for a file on its way to other storage. The caller deletes the file. */
  public Path stagingFile() {
    return config().spillFolder().toAbsolutePath().normalize().resolve(STAGED + UUID.randomUUID());
  }

  FileCache.Lease lease(FileCache cache) {
    return leases.computeIfAbsent(cache, FileCache::lease);
  }

  /** For one constant of a statement at most: see {@link PooledConnection#abbreviate}. */
  String abbreviate(String constant) {
    return pooled.abbreviate(constant, this::execute);
  }

  PositionDeletes positionDeletes() {
    return database.positionDeletes();
  }

  void onRelease(Runnable action) {
    releases.add(action);
  }

  /**
   * Lets go of the cached files and deletes behind the {@link ReaderSql} made so far, which must
   * not be run again. Closing does it too.
   */
  public void releaseFiles() {
    leases.values().forEach(FileCache.Lease::close);
    releases.forEach(Runnable::run);
    releases.clear();
  }

  void shutDown() {
    shutDown = true;
    interrupter.start();
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      registration.close();
      boolean untouched = interrupter.finish();
      if (!database.release(this, reusable && untouched ? pooled : null)) {
        closeQuietly(connection);
      }
      releaseFiles();
    }
  }

  static void closeQuietly(Connection connection) {
    try {
      connection.close();
    } catch (SQLException e) {
      LOG.warn("Could not close a DuckDB connection", e);
    }
  }
}
