package io.lakegate.lake.duckdb;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.lake.catalog.LocalFiles;
import io.lakegate.lake.duckdb.process.Lease;
import io.lakegate.lake.duckdb.process.Tenant;
import io.lakegate.lake.duckdb.worker.Attachment;
import io.lakegate.lake.duckdb.worker.Task;
import io.lakegate.lake.duckdb.worker.Waves;
import java.io.Serializable;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * One DuckDB connection, for one thread at a time. Failures come as {@link GatewayException}. Once
 * it is cancelled, everything run on it fails.
 */
public final class DuckDbSession implements AutoCloseable {
  static final String STAGED = "staged_";

  private final DuckDb database;
  private final Lease lease;
  private final Cancellation cancellation;
  private final Cancellation.Registration registration;
  private final List<Runnable> releaseActions = new ArrayList<>();
  private final AtomicReference<@Nullable GatewayException> failure = new AtomicReference<>();
  private final List<Attachment<?>> attachments = new ArrayList<>();
  private final List<Runnable> closeActions = new ArrayList<>();
  private boolean reusable;
  private boolean closed;

  private interface Step<T> {
    T run() throws SQLException;
  }

  DuckDbSession(DuckDb database, Lease lease, Cancellation cancellation) {
    this.database = database;
    this.lease = lease;
    this.cancellation = cancellation;
    this.registration = cancellation.onCancel(lease::stop);
  }

  /** The limits of the instance that the session belongs to. */
  public DuckDbConfig config() {
    return database.config();
  }

  /** Runs Java code beside DuckDB, in its process. */
  public <T> T call(Task<T> task) {
    return run(() -> lease.call(task));
  }

  /** Runs a statement that is not a query. */
  public void execute(String sql) {
    run(
        () -> {
          lease.execute(sql);
          return true;
        });
    throwIfStopped();
  }

  /** Runs a query with a small result. */
  public <T> List<T> query(String sql, Function<Row, T> mapper) {
    List<T> values = new ArrayList<>();
    forEach(sql, row -> values.add(mapper.apply(row)));
    return values;
  }

  /** Runs a query, and keeps none of its rows. */
  public void forEach(String sql, Consumer<Row> reader) {
    // While it streams, the driver loses the text of errors.
    Schema schema = run(() -> lease.query(sql, false));
    try (VectorSchemaRoot root = VectorSchemaRoot.create(schema, database.allocator())) {
      for (ArrowRecordBatch batch = nextBatch(); batch != null; batch = nextBatch()) {
        try (ArrowRecordBatch loaded = batch) {
          new VectorLoader(root).load(loaded);
        }
        for (int index = 0; index < root.getRowCount(); index++) {
          reader.accept(new Row(root, index));
        }
      }
    }
  }

  /**
   * Starts a query that computes only a bounded amount ahead of {@link #nextBatch}. The session can
   * do nothing else until its end.
   */
  public Schema stream(String sql) {
    return streaming(sql, () -> lease.query(sql, true));
  }

  /** Starts a query whose rows {@link Waves} will take. */
  public void beginWaves(String sql) {
    streaming(sql, () -> lease.call(Waves.begin(sql)));
  }

  private <T> T streaming(String sql, Step<T> start) {
    return run(
        () -> {
          try {
            return start.run();
          } catch (SQLException e) {
            if (String.valueOf(e.getMessage()).endsWith("Invalid result set")) {
              throw cause(sql, e);
            }
            throw e;
          }
        });
  }

  /**
   * Of a query that failed while computing its first rows, the driver says only "Invalid result
   * set". So it is run again, keeping no rows, for the cause.
   */
  private GatewayException cause(String sql, SQLException vague) {
    throwKnownCause();
    query("EXPLAIN ANALYZE " + sql, row -> true);
    return new GatewayException(
            ErrorCode.INTERNAL_ERROR, "the query failed for a reason that did not recur", vague)
        .withHint("Run it again.");
  }

  /** At most 2,048 rows and about 1 MB, or a single row; null at the end. The caller closes it. */
  public @Nullable ArrowRecordBatch nextBatch() {
    return run(() -> Optional.ofNullable(lease.nextBatch(database.allocator()))).orElse(null);
  }

  /** An interrupted query fails in many ways, all of which mean that. */
  private <T> T run(Step<T> step) {
    try {
      return step.run();
    } catch (SQLException | GatewayException e) {
      throwKnownCause();
      throw DuckDbErrors.translate(e);
    }
  }

  private void throwKnownCause() {
    throwIfStopped();
    GatewayException cause = failure.getAndSet(null);
    if (cause != null) {
      throw cause;
    }
  }

  public void throwIfStopped() {
    cancellation.throwIfCancelled();
    lease.throwIfStopped();
  }

  /** Makes the work in progress fail, from any thread. */
  public void stop() {
    lease.stop();
  }

  Optional<Tenant> retryAs(GatewayException failure) {
    return lease.retryAs(failure);
  }

  /** Says that no temporary table is left, so the connection can be reused. */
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
    return database.stagingFile();
  }

  /** Runs at the next {@link #releaseFiles}. */
  void onRelease(Runnable action) {
    releaseActions.add(action);
  }

  /** Gives the cause for which the work in progress is about to fail, from any thread. */
  GatewayException fail(GatewayException cause) {
    failure.compareAndSet(null, cause);
    return cause;
  }

  /** SQL for a constant, which may be a variable. For one constant of a statement at most. */
  String abbreviate(String constant) {
    return run(() -> lease.abbreviate(constant, this::execute));
  }

  PositionDeletes positionDeletes() {
    return database.positionDeletes();
  }

  /** Gives DuckDB's process a value, until {@link #releaseFiles}. */
  <T extends Serializable> Attachment<T> attach(T value) {
    Attachment<T> attachment = new Attachment<>();
    call(attachment.put(value));
    attachments.add(attachment);
    return attachment;
  }

  /**
   * Lets go of the cached files and deletes behind the {@link ReaderSql} made so far, which must
   * not be run again. Closing does it too.
   */
  public void releaseFiles() {
    releaseActions.forEach(Runnable::run);
    releaseActions.clear();
    attachments.forEach(this::remove);
    attachments.clear();
  }

  /** As {@link #tidy}. */
  public void remove(Attachment<?> attachment) {
    tidy(attachment.remove());
  }

  /**
   * Frees something in DuckDB's process, and never fails. A connection that cannot be asked is not
   * used again, and takes the thing along.
   */
  public void tidy(Task<?> task) {
    try {
      if (lease.isFree()) {
        lease.call(task);
      }
    } catch (SQLException | GatewayException e) {
      lease.stop();
    }
  }

  public void onClose(Runnable action) {
    closeActions.add(action);
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      attachments.forEach(this::remove);
      registration.close();
      lease.close(reusable);
      releaseFiles();
      closeActions.forEach(Runnable::run);
    }
  }
}
