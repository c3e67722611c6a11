package io.lakegate.lake.duckdb;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.duckdb.DuckDBConnection;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stops whatever runs on a connection. DuckDB forgets an interrupt when a query starts, so the
 * interrupt is repeated until the work has ended.
 */
final class Interrupter {
  private static final Logger LOG = LoggerFactory.getLogger(Interrupter.class);
  private static final Duration PAUSE = Duration.ofMillis(20);

  /** The driver's public {@code cancel} does nothing while an Arrow stream is being read. */
  private static final Method INTERRUPT;

  /** The driver insists that it is held, so that the connection cannot close meanwhile. */
  private static final Field CONNECTION_LOCK;

  static {
    try {
      INTERRUPT = DuckDBConnection.class.getDeclaredMethod("interrupt");
      CONNECTION_LOCK = DuckDBConnection.class.getDeclaredField("connRefLock");
      INTERRUPT.setAccessible(true);
      CONNECTION_LOCK.setAccessible(true);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("This DuckDB driver offers no way to interrupt a query", e);
    }
  }

  private enum State {
    IDLE,
    INTERRUPTING,
    FINISHED
  }

  private final DuckDBConnection connection;
  private final AtomicReference<State> state = new AtomicReference<>(State.IDLE);

  Interrupter(DuckDBConnection connection) {
    this.connection = connection;
  }

  /** Never blocks. */
  void start() {
    if (state.compareAndSet(State.IDLE, State.INTERRUPTING)) {
      Thread thread = new Thread(this::interruptUntilFinished, "duckdb-interrupt");
      thread.setDaemon(true);
      thread.start();
    }
  }

  /** True if no interrupt was sent, and none will be. */
  boolean finish() {
    return state.getAndSet(State.FINISHED) == State.IDLE;
  }

  private void interruptUntilFinished() {
    try {
      ReentrantLock lock = (ReentrantLock) CONNECTION_LOCK.get(connection);
      while (state.get() == State.INTERRUPTING) {
        lock.lock();
        try {
          if (!connection.isClosed()) {
            INTERRUPT.invoke(connection);
          }
        } finally {
          lock.unlock();
        }
        LockSupport.parkNanos(PAUSE.toNanos());
      }
    } catch (ReflectiveOperationException | SQLException e) {
      LOG.warn("Could not interrupt a DuckDB query", e);
    }
  }
}
