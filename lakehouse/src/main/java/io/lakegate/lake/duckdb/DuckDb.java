package io.lakegate.lake.duckdb;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.lake.duckdb.process.Tenant;
import io.lakegate.lake.duckdb.process.WorkerPool;
import io.lakegate.lake.duckdb.worker.FedRows;
import io.lakegate.lake.duckdb.worker.Instance;
import io.lakegate.lake.duckdb.worker.Task;
import io.lakegate.lake.duckdb.worker.WorkerMain;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.duckdb.DuckDBDriver;

/**
 * An in-memory DuckDB that loads no extension and touches no file outside its own folders. It runs
 * in child processes, which are ended when they take too much memory or will not stop.
 */
public final class DuckDb implements AutoCloseable {
  private static final int MAX_WORKERS = 8;
  private static final int MAX_TRIES = 3;

  private final DuckDbConfig config;
  private final WorkerPool pool;
  private final PositionDeletes positionDeletes = new PositionDeletes();

  /** Never closed, since results may outlive the instance. Each frees its own buffers. */
  private final BufferAllocator allocator = new RootAllocator();

  private DuckDb(DuckDbConfig config, int workers, List<Task<?>> functions) {
    this.config = config;
    config.dataFolders().forEach(DuckDb::checkNotPattern);
    try {
      clearSpill(config.spillFolder());
    } catch (IOException e) {
      throw new GatewayException(ErrorCode.ENGINE_UNAVAILABLE, "cannot start DuckDB: " + e, e);
    }
    List<Task<?>> all =
        new ArrayList<>(
            List.of(
                BucketHashes.REGISTER,
                LiveRowTest.REGISTER,
                FedRows.REGISTER,
                VariantSql.REGISTER));
    all.addAll(functions);
    this.pool =
        new WorkerPool(
            new WorkerPool.Settings(
                config.memoryBytes(),
                config.spillBytes(),
                config.spillFolder().toAbsolutePath(),
                workers,
                spill ->
                    new Instance.Open(
                        config.threads(), startupOptions(config, spill), all, locks(config))));
  }

  /** One process, in which all sessions see the functions that any of them registers. */
  public static DuckDb open(DuckDbConfig config) {
    return new DuckDb(config, 1, List.of());
  }

  /**
   * Several processes that share the limits, to keep users apart.
   *
   * @param functions run in each of them at its start
   */
  public static DuckDb openForUsers(DuckDbConfig config, List<Task<?>> functions) {
    return new DuckDb(config, MAX_WORKERS, functions);
  }

  public DuckDbConfig config() {
    return config;
  }

  public BufferAllocator allocator() {
    return allocator;
  }

  /** A new path in the spill folder. The caller deletes the file, or else the next start does. */
  public Path stagingFile() {
    return config
        .spillFolder()
        .toAbsolutePath()
        .normalize()
        .resolve(DuckDbSession.STAGED + UUID.randomUUID());
  }

  public WorkerPool workers() {
    return pool;
  }

  PositionDeletes positionDeletes() {
    return positionDeletes;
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
        Files.newDirectoryStream(
            folder, "{duckdb_temp_*," + WorkerPool.FOLDER + "*," + DuckDbSession.STAGED + "*}")) {
      leftovers.forEach(WorkerMain::delete);
    }
  }

  private static Properties startupOptions(DuckDbConfig config, Path spill) {
    Properties options = new Properties();
    options.setProperty(DuckDBDriver.JDBC_STREAM_RESULTS, "true");
    options.setProperty("memory_limit", config.memoryBytes() + "B");
    options.setProperty("threads", Integer.toString(config.threads()));
    // With these threads, a COPY that fails or is cancelled can deadlock with its pending writes.
    options.setProperty("async_threads", "0");
    // Otherwise the statement that frees memory also waits while the system takes it back.
    options.setProperty("allocator_background_threads", "true");
    options.setProperty("temp_directory", spill.toString());

    options.setProperty("autoinstall_known_extensions", "false");
    options.setProperty("autoload_known_extensions", "false");
    options.setProperty("allow_community_extensions", "false");
    options.setProperty("allow_persistent_secrets", "false");
    return options;
  }

  private static List<String> locks(DuckDbConfig config) {
    String folders =
        Stream.concat(config.dataFolders().stream(), Stream.of(config.spillFolder()))
            .map(folder -> DuckDbSql.string(folder.toAbsolutePath().normalize() + "/"))
            .collect(joining(", ", "[", "]"));
    // Given at start-up instead, the spill limit is accepted but not applied.
    String spillLimit =
        config.spillBytes() > 0 ? config.spillBytes() + "B" : "90% of available disk space";
    return List.of(
        "max_temp_directory_size = " + DuckDbSql.string(spillLimit),
        "TimeZone = 'UTC'",
        "Calendar = 'gregorian'",
        "parquet_metadata_cache = true",
        // Bytes that a file's metadata calls shapes would come in another byte order.
        "enable_geoparquet_conversion = false",
        "allowed_directories = " + folders,
        "allowed_configs = ['"
            + DuckDBDriver.JDBC_STREAM_RESULTS
            + "', 'operator_memory_limit', 'memory_limit', 'max_temp_directory_size']",
        "enable_external_access = false",
        "lock_configuration = true");
  }

  /** A connection for one piece of work, which the cancellation stops. The caller closes it. */
  public DuckDbSession session(Cancellation cancellation) {
    return session(new Tenant(""), cancellation);
  }

  private DuckDbSession session(Tenant tenant, Cancellation cancellation) {
    cancellation.throwIfCancelled();
    return new DuckDbSession(this, pool.lease(tenant), cancellation);
  }

  /**
   * Does a user's work, and again if it may have failed through other work's fault.
   *
   * @param work must leave nothing behind when it fails. Otherwise it closes the session, or hands
   *     it on
   */
  public <T> T run(String user, Cancellation cancellation, Function<DuckDbSession, T> work) {
    Tenant tenant = new Tenant(user);
    for (int tries = 1; ; tries++) {
      DuckDbSession session = session(tenant, cancellation);
      boolean done = false;
      try {
        T value = work.apply(session);
        done = true;
        return value;
      } catch (GatewayException e) {
        tenant = session.retryAs(e).orElseThrow(() -> e);
        if (tries == MAX_TRIES) {
          throw e;
        }
      } finally {
        if (!done) {
          session.close();
        }
      }
    }
  }

  /** Stops the work in progress. The memory is freed once the last session is closed. */
  @Override
  public void close() {
    pool.close();
  }
}
