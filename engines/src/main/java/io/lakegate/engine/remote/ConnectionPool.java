package io.lakegate.engine.remote;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A bounded set of connections, opened on demand by the thread that needs one. General pools log in
 * from the background and retry until a timeout, which would delay a fallback to another engine and
 * repeat a refused login until the account is locked.
 */
final class ConnectionPool implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ConnectionPool.class);

  /** Well under the time after which engines end an idle session. */
  private static final Duration MAX_IDLE = Duration.ofMinutes(10);

  private record Idle(Connection connection, Instant since) {}

  private final Connector connector;
  private final InstantSource clock;
  private final Semaphore places;
  private final Deque<Idle> idle = new ConcurrentLinkedDeque<>();
  private volatile boolean closed;

  ConnectionPool(Connector connector, int size, InstantSource clock) {
    this.connector = connector;
    this.clock = clock;
    this.places = new Semaphore(size, true);
  }

  /**
   * Waits for a free place. What it returns must be given back.
   *
   * @param giveUp called now and then while waiting; it throws to end the wait
   */
  Connection take(Runnable giveUp) throws SQLException, InterruptedException {
    while (!places.tryAcquire(100, TimeUnit.MILLISECONDS)) {
      giveUp.run();
    }
    try {
      giveUp.run();
      for (Idle next = idle.poll(); next != null; next = idle.poll()) {
        if (clock.instant().isBefore(next.since().plus(MAX_IDLE))) {
          return next.connection();
        }
        discard(next.connection());
      }
      return connector.connect();
    } catch (SQLException | RuntimeException | Error e) {
      places.release();
      throw e;
    }
  }

  void giveBack(Connection connection, boolean reusable) {
    if (reusable) {
      idle.push(new Idle(connection, clock.instant()));
    }
    places.release();
    if (!reusable) {
      discard(connection);
    } else if (closed) {
      clear();
    }
  }

  /** Closes the idle connections. */
  void clear() {
    for (Idle next = idle.poll(); next != null; next = idle.poll()) {
      discard(next.connection());
    }
  }

  private static void discard(Connection connection) {
    try {
      connection.close();
    } catch (SQLException | RuntimeException e) {
      LOG.debug("Could not close a connection: {}", e.getClass().getName());
    }
  }

  @Override
  public void close() {
    closed = true;
    clear();
  }
}
