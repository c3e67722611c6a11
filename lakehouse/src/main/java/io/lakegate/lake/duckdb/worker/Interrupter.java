package io.lakegate.lake.duckdb.worker;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.duckdb.DuckDBConnection;

/**
 * Stops whatever runs on a connection. DuckDB forgets an interrupt when a query starts, so the
 * interrupt is repeated until the work has ended.
 */
final class Interrupter {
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

  private final AtomicBoolean started = new AtomicBoolean();
  private volatile List<DuckDBConnection> targets = List.of();
  private volatile boolean finished;

  void aimAt(DuckDBConnection... connections) {
    targets = List.of(connections);
  }

  /** Never blocks. */
  void start() {
    if (started.compareAndSet(false, true)) {
      new Thread(this::interruptUntilFinished, "interrupt").start();
    }
  }

  boolean isStarted() {
    return started.get();
  }

  void finish() {
    finished = true;
  }

  private void interruptUntilFinished() {
    try {
      while (!finished) {
        for (DuckDBConnection connection : targets) {
          interrupt(connection);
        }
        LockSupport.parkNanos(PAUSE.toNanos());
      }
    } catch (ReflectiveOperationException | SQLException e) {
      // The connection is closing. Work that still goes on is ended with the process.
      finished = true;
    }
  }

  private static void interrupt(DuckDBConnection connection)
      throws ReflectiveOperationException, SQLException {
    ReentrantLock lock = (ReentrantLock) CONNECTION_LOCK.get(connection);
    lock.lock();
    try {
      if (!connection.isClosed()) {
        INTERRUPT.invoke(connection);
      }
    } finally {
      lock.unlock();
    }
  }
}
