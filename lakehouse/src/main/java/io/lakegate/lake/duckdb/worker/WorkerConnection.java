package io.lakegate.lake.duckdb.worker;

import static java.util.Objects.requireNonNullElse;

import io.lakegate.api.result.ResultStream;
import io.lakegate.lake.duckdb.worker.Link.Tag;
import java.io.IOException;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.duckdb.DuckDBResultSet;
import org.jspecify.annotations.Nullable;

/** The worker's end of a {@link Link}: it runs the requests on one DuckDB connection, in order. */
public final class WorkerConnection {
  /** DuckDB's own vectors have this many rows. */
  private static final int BATCH_ROWS = 2048;

  /** Only a single row makes a larger batch. */
  private static final long BATCH_BYTES = 1 << 20;

  private static final BufferAllocator ALLOCATOR = new RootAllocator();

  private final Link link;
  private final Interrupter interrupter = new Interrupter();
  private final List<Runnable> closeActions = new ArrayList<>();
  private @Nullable DuckDBConnection jdbc;
  private @Nullable Paused paused;
  private SwallowedRefusals refusals = new SwallowedRefusals("");
  private boolean streaming = true;
  private boolean answered;
  private volatile String user = "";
  private volatile @Nullable Thread computing;

  /** A query that has DuckDB's first connection to itself, while requests go to a second. */
  private record Paused(Waves waves, DuckDBConnection jdbc) {}

  WorkerConnection(Link link) {
    this.link = link;
  }

  public DuckDBConnection jdbc() throws SQLException {
    if (jdbc == null) {
      jdbc = Instance.connect();
      interrupter.aimAt(jdbc);
    }
    return jdbc;
  }

  public BufferAllocator allocator() {
    return ALLOCATOR;
  }

  /** The action runs once DuckDB has let go of all that the connection used. */
  public void onClose(Runnable action) {
    closeActions.add(action);
  }

  String user() {
    return user;
  }

  /** The thread that is at work for {@link #user}, and does not wait for the gateway. */
  @Nullable Thread computing() {
    return computing;
  }

  /** Fails this request and every later one. Never blocks. */
  void interrupt() {
    interrupter.start();
  }

  /**
   * Answers the next request.
   *
   * @throws IOException when the gateway has hung up
   */
  void serve() throws IOException {
    Tag request = link.readTag();
    user = link.readText();
    answered = false;
    computing = Thread.currentThread();
    try {
      switch (request) {
        case TASK -> run((Task<?>) link.readObject());
        case EXECUTE -> execute(link.readText());
        case QUERY, STREAM -> query(link.readText(), request == Tag.STREAM);
        default -> throw new IOException("not a request: " + request);
      }
    } catch (SQLException e) {
      if (answered) {
        throw new IOException("the reply is already complete", e);
      }
      Instance.invalidation().ifPresent(WorkerMain::fail);
      link.writeTag(Tag.FAILED);
      link.writeText(String.valueOf(e.getMessage()));
    } finally {
      computing = null;
    }
    link.flush();
  }

  private void run(Task<?> task) throws SQLException, IOException {
    Object value = failing(() -> task.run(this));
    link.writeTag(Tag.VALUE);
    link.writeObject(value);
  }

  private void execute(String sql) throws SQLException, IOException {
    try (Statement statement = jdbc().createStatement()) {
      SwallowedRefusals own = new SwallowedRefusals(sql);
      statement.execute(sql);
      own.requireNone();
    }
    link.writeTag(Tag.END);
  }

  private void query(String sql, boolean stream) throws SQLException, IOException {
    try (Statement statement = jdbc().createStatement()) {
      DuckDBResultSet rows = start(statement, sql, stream);
      try (ArrowReader reader =
          failing(() -> (ArrowReader) rows.arrowExportStream(ALLOCATOR, BATCH_ROWS))) {
        VectorSchemaRoot root = failing(reader::getVectorSchemaRoot);
        link.writeTag(Tag.SCHEMA);
        link.writeSchema(root.getSchema());
        while (next(reader)) {
          computing = null;
          send(root);
          // A short batch is the last, and travels with the end.
          if (root.getRowCount() == BATCH_ROWS) {
            link.flush();
          }
          computing = Thread.currentThread();
        }
        link.writeTag(Tag.END);
        answered = true;
        // Tidying up need not delay the answer.
        link.flush();
      }
    }
  }

  private DuckDBResultSet start(Statement statement, String sql, boolean stream)
      throws SQLException {
    if (stream != streaming) {
      statement.execute("SET SESSION " + DuckDBDriver.JDBC_STREAM_RESULTS + " = " + stream);
      streaming = stream;
    }
    refusals = paused == null ? new SwallowedRefusals(sql) : refusals;
    return (DuckDBResultSet) statement.executeQuery(sql);
  }

  void beginWaves(String sql) throws SQLException {
    DuckDBConnection first = jdbc();
    Statement statement = first.createStatement();
    try {
      paused = new Paused(new Waves(this, statement, start(statement, sql, true)), first);
    } catch (SQLException e) {
      statement.close();
      throw e;
    }
    jdbc = null;
    interrupter.aimAt(jdbc(), first);
  }

  @Nullable Waves waves() {
    return paused == null ? null : paused.waves();
  }

  void endWaves() throws SQLException {
    Paused ended = paused;
    if (ended != null) {
      DuckDBConnection second = jdbc;
      paused = null;
      jdbc = ended.jdbc();
      streaming = true;
      interrupter.aimAt(ended.jdbc());
      try (second) {
        ended.waves().close();
      }
    }
  }

  boolean next(ArrowReader reader) throws SQLException {
    boolean more = failing(reader::loadNextBatch);
    // An interrupted stream must not pass for a complete one.
    throwIfInterrupted();
    refusals.requireNone();
    return more;
  }

  /** For a task that works for long outside DuckDB. */
  public void throwIfInterrupted() throws SQLException {
    if (interrupter.isStarted()) {
      throw new SQLException("Interrupted");
    }
  }

  /** Makes any failure the request's. An {@link IOException} is left to mean the link's alone. */
  private static <T> T failing(Callable<T> step) throws SQLException {
    try {
      return step.call();
    } catch (Exception e) {
      throw new SQLException(requireNonNullElse(e.getMessage(), e.toString()), e);
    }
  }

  private void send(VectorSchemaRoot rows) throws IOException {
    int count = rows.getRowCount();
    long bytes = ResultStream.bytes(rows);
    if (count == 1 || bytes <= BATCH_BYTES) {
      link.writeTag(Tag.BATCH);
      link.writeBatch(rows);
      return;
    }
    int step = (int) Math.max(1, count / (bytes / BATCH_BYTES + 1));
    for (int first = 0; first < count; first += step) {
      try (VectorSchemaRoot part = rows.slice(first, Math.min(step, count - first))) {
        send(part);
      }
    }
  }

  /** Closing DuckDB's connection is what ends an unfinished query, so the link closes after it. */
  void close() {
    try (link) {
      endWaves();
      if (jdbc != null) {
        jdbc.close();
      }
      closeActions.forEach(Runnable::run);
    } catch (SQLException e) {
      WorkerMain.fail("Could not close a connection: " + e);
    } finally {
      interrupter.finish();
      Attachment.removeAll(this);
    }
  }
}
