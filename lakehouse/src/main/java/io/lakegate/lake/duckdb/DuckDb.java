package io.lakegate.lake.duckdb;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.lake.catalog.LocalFiles;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/** An in-memory DuckDB that loads no extension and touches no file outside its own folders. */
public final class DuckDb implements AutoCloseable {
  private static final int IDLE_CONNECTIONS = 32;

  private final DuckDBConnection root;
  private final DuckDbConfig config;
  private final BlockingQueue<PooledConnection> idle = new ArrayBlockingQueue<>(IDLE_CONNECTIONS);
  private final Set<DuckDbSession> sessions = ConcurrentHashMap.newKeySet();
  private final PositionDeletes positionDeletes = new PositionDeletes();
  private boolean closed;

  private DuckDb(DuckDBConnection root, DuckDbConfig config) {
    this.root = root;
    this.config = config;
  }

  DuckDbConfig config() {
    return config;
  }

  PositionDeletes positionDeletes() {
    return positionDeletes;
  }

  public static DuckDb open(DuckDbConfig config) {
    config.dataFolders().forEach(DuckDb::checkNotPattern);
    try {
      clearSpill(config.spillFolder());
      DuckDBConnection root =
          (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", startupOptions(config));
      DuckDb database = new DuckDb(root, config);
      try {
        BucketHashes.register(root);
        database.positionDeletes.register(root);
        lock(root, config);
      } catch (SQLException e) {
        root.close();
        throw e;
      }
      return database;
    } catch (IOException | SQLException e) {
      throw new GatewayException(ErrorCode.ENGINE_UNAVAILABLE, "cannot start DuckDB: " + e, e);
    }
  }

  /** To match such a name DuckDB would list the folder above, which is closed to it. */
  private static void checkNotPattern(Path folder) {
    if (DuckDbSql.isPattern(folder.toAbsolutePath().toString())) {
      throw new GatewayException(
          ErrorCode.INVALID_PARAMETER_VALUE,
          "DuckDB cannot read tables under "
              + folder
              + ": choose a folder whose path has no *, ? or [");
    }
  }

  private static void clearSpill(Path folder) throws IOException {
    Files.createDirectories(folder);
    try (DirectoryStream<Path> leftovers =
        Files.newDirectoryStream(folder, "{duckdb_temp_*," + DuckDbSession.STAGED + "*}")) {
      leftovers.forEach(LocalFiles::deleteQuietly);
    }
  }

  private static Properties startupOptions(DuckDbConfig config) {
    Properties options = new Properties();
    options.setProperty(DuckDBDriver.JDBC_STREAM_RESULTS, "true");
    options.setProperty("memory_limit", config.memoryBytes() + "B");
    options.setProperty("threads", Integer.toString(config.threads()));
    // With these threads, a COPY that fails or is cancelled can deadlock with its pending writes.
    options.setProperty("async_threads", "0");
    // Otherwise the statement that frees memory also waits while the system takes it back.
    options.setProperty("allocator_background_threads", "true");
    options.setProperty("temp_directory", config.spillFolder().toAbsolutePath().toString());

    options.setProperty("autoinstall_known_extensions", "false");
    options.setProperty("autoload_known_extensions", "false");
    options.setProperty("allow_community_extensions", "false");
    options.setProperty("allow_persistent_secrets", "false");
    return options;
  }

  private static void lock(Connection root, DuckDbConfig config) throws SQLException {
    String folders =
        Stream.concat(config.dataFolders().stream(), Stream.of(config.spillFolder()))
            .map(folder -> DuckDbSql.string(folder.toAbsolutePath().normalize() + "/"))
            .collect(joining(", ", "[", "]"));
    // Given at start-up instead, the spill limit is accepted but not applied.
    String spillLimit =
        config.spillBytes() > 0 ? config.spillBytes() + "B" : "90% of available disk space";
    for (String setting :
        List.of(
            "max_temp_directory_size = " + DuckDbSql.string(spillLimit),
            "TimeZone = 'UTC'",
            "Calendar = 'gregorian'",
            "parquet_metadata_cache = true",
            "allowed_directories = " + folders,
            "allowed_configs = ['"
                + DuckDBDriver.JDBC_STREAM_RESULTS
                + "', 'operator_memory_limit']",
            "enable_external_access = false",
            "lock_configuration = true")) {
      try (Statement statement = root.createStatement()) {
        statement.execute("SET GLOBAL " + setting);
      }
    }
  }

  /** A connection for one piece of work, which the cancellation stops. The caller closes it. */
  public DuckDbSession session(Cancellation cancellation) {
    cancellation.throwIfCancelled();
    return register(cancellation);
  }

  private synchronized DuckDbSession register(Cancellation cancellation) {
    if (closed) {
      throw shuttingDown();
    }
    try {
      PooledConnection connection = idle.poll();
      DuckDbSession session =
          new DuckDbSession(
              this,
              connection == null ? new PooledConnection(root.duplicate()) : connection,
              cancellation);
      sessions.add(session);
      return session;
    } catch (SQLException e) {
      throw DuckDbErrors.translate(e);
    }
  }

  static GatewayException shuttingDown() {
    return new GatewayException(ErrorCode.SHUTTING_DOWN, "the engine is shutting down");
  }

  /** Ends a session. True if its connection was taken for another. */
  synchronized boolean release(DuckDbSession session, @Nullable PooledConnection reusable) {
    sessions.remove(session);
    return reusable != null && !closed && idle.offer(reusable);
  }

  /** Stops the work in progress. The instance's memory is freed once the last session is closed. */
  @Override
  public synchronized void close() {
    closed = true;
    sessions.forEach(DuckDbSession::shutDown);
    idle.forEach(connection -> DuckDbSession.closeQuietly(connection.jdbc()));
    idle.clear();
    DuckDbSession.closeQuietly(root);
  }
}
