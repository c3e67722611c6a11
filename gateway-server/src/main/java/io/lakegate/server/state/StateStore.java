package io.lakegate.server.state;

import java.nio.file.Path;
import java.time.Clock;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The stores in the state database, and the thread that writes query events to it. */
public final class StateStore implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(StateStore.class);
  private static final int QUEUE_CAPACITY = 10_000;
  private static final long FLUSH_MILLIS = 250;

  private final StateDatabase database;
  private final QueryHistory queries;
  private final EventQueue events;
  private final ScheduledExecutorService writer =
      Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "history-writer"));

  @SuppressWarnings("FutureReturnValueIgnored") // Both tasks report their own failures.
  public StateStore(Path sqliteFile, Retention retention, Clock clock) {
    database = StateDatabase.openSqlite(sqliteFile);
    queries = new QueryHistory(database, retention, clock);
    events = new EventQueue(QUEUE_CAPACITY, queries::append, clock);
    writer.scheduleWithFixedDelay(events::flush, FLUSH_MILLIS, FLUSH_MILLIS, TimeUnit.MILLISECONDS);
    // History also ages while nothing is added to it.
    writer.scheduleWithFixedDelay(this::trim, 0, 1, TimeUnit.HOURS);
  }

  public EventQueue events() {
    return events;
  }

  public QueryHistory queries() {
    return queries;
  }

  public Ledger ledger() {
    return new Ledger(database);
  }

  public StoredCookies cookies() {
    return new StoredCookies(database);
  }

  public StoredWorkload workload() {
    return new StoredWorkload(database);
  }

  public StoredMaintenanceLog maintenance() {
    return new StoredMaintenanceLog(database);
  }

  /** Stores the events that are still waiting. */
  @Override
  public void close() {
    writer.shutdown();
    events.flush();
    database.close();
  }

  private void trim() {
    try {
      queries.trim();
    } catch (RuntimeException e) {
      if (!writer.isShutdown()) {
        LOG.warn("Could not remove old queries from the history", e);
      }
    }
  }
}
