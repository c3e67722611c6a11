package io.lakegate.server.state;

import io.lakegate.api.query.QueryEvent;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps storage off the query path. Queries leave their events here without waiting, and a timer
 * calls {@link #flush}. When storage falls behind or fails, events are dropped and counted.
 */
public final class EventQueue {
  private static final Logger LOG = LoggerFactory.getLogger(EventQueue.class);
  private static final Duration WARNING_GAP = Duration.ofMinutes(1);

  private final BlockingQueue<QueryEvent> waiting;
  private final Consumer<List<QueryEvent>> store;
  private final Clock clock;
  private final AtomicLong dropped = new AtomicLong();

  // Guarded by this.
  private long droppedAtWarning;
  private Instant nextWarning = Instant.MIN;

  EventQueue(int capacity, Consumer<List<QueryEvent>> store, Clock clock) {
    this.waiting = new ArrayBlockingQueue<>(capacity);
    this.store = store;
    this.clock = clock;
  }

  /** Never blocks and never fails. */
  public void offer(QueryEvent event) {
    if (!waiting.offer(event)) {
      dropped.incrementAndGet();
    }
  }

  /** Returns once every event offered before the call has been stored or dropped. */
  public synchronized void flush() {
    List<QueryEvent> batch = new ArrayList<>();
    waiting.drainTo(batch);
    String cause = "they arrive faster than they can be stored";
    if (!batch.isEmpty()) {
      try {
        store.accept(batch);
      } catch (RuntimeException e) {
        dropped.addAndGet(batch.size());
        // The outer exception lists the statement's arguments, which hold users' SQL.
        cause = String.valueOf(Objects.requireNonNullElse(e.getCause(), e));
      }
    }
    if (dropped.get() > droppedAtWarning && clock.instant().isAfter(nextWarning)) {
      droppedAtWarning = dropped.get();
      nextWarning = clock.instant().plus(WARNING_GAP);
      LOG.warn("{} queries so far are missing from the history: {}", droppedAtWarning, cause);
    }
  }

  public long dropped() {
    return dropped.get();
  }
}
