package io.lakegate.server.state;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Watches a database server on a connection of its own, so that in an outage callers can fail at
 * once instead of each waiting for a timeout.
 */
final class Reachability implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Reachability.class);
  private static final long INTERVAL_MILLIS = 500;
  private static final int PATIENCE_SECONDS = 2;

  private final DataSource source;
  private final Runnable dropConnections;
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "state-watch"));
  private volatile boolean up = true;
  private @Nullable Connection connection;

  /** The action runs whenever connections that were open may have broken. */
  @SuppressWarnings("FutureReturnValueIgnored") // The probe reports its own failures.
  Reachability(DataSource source, Runnable dropConnections) {
    this.source = source;
    this.dropConnections = dropConnections;
    thread.scheduleWithFixedDelay(this::probe, 0, INTERVAL_MILLIS, TimeUnit.MILLISECONDS);
  }

  boolean isUp() {
    return up;
  }

  private void probe() {
    try {
      if (connection != null && !connection.isValid(PATIENCE_SECONDS)) {
        disconnect();
        dropConnections.run();
      }
      if (connection == null) {
        connection = source.getConnection();
      }
      if (!up) {
        LOG.info("The state database is back");
      }
      up = true;
    } catch (SQLException | RuntimeException e) {
      if (up && !thread.isShutdown()) {
        LOG.warn("The state database is down: {}", e.getMessage());
      }
      up = false;
    }
  }

  private void disconnect() {
    try {
      if (connection != null) {
        connection.close();
      }
    } catch (SQLException e) {
      LOG.debug("A connection did not close cleanly", e);
    }
    connection = null;
  }

  @Override
  public void close() {
    if (!thread.isShutdown()) {
      thread.execute(this::disconnect);
      thread.shutdown();
    }
  }
}
