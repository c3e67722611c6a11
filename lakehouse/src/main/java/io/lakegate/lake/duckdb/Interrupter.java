package io.lakegate.lake.duckdb;

import java.lang.reflect.Method;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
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
  private static final Method INTERRUPT = interruptMethod();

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

  private static Method interruptMethod() {
    try {
      Method method = DuckDBConnection.class.getDeclaredMethod("interrupt");
      method.setAccessible(true);
      return method;
    } catch (NoSuchMethodException e) {
      throw new IllegalStateException("This DuckDB driver offers no way to interrupt a query", e);
    }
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
      while (state.get() == State.INTERRUPTING) {
        INTERRUPT.invoke(connection);
        LockSupport.parkNanos(PAUSE.toNanos());
      }
    } catch (ReflectiveOperationException e) {
      LOG.debug("The connection closed while it was being interrupted", e);
    }
  }
}
