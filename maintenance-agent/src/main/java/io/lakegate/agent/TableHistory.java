package io.lakegate.agent;

import io.lakegate.agent.layout.KeyChanges;
import io.lakegate.agent.store.MaintenanceEvent;
import io.lakegate.agent.store.MaintenanceEvent.Operation;
import io.lakegate.agent.store.MaintenanceEvent.Status;
import io.lakegate.agent.store.MaintenanceLog;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the log says about one table: read once, then kept up to date with each new event. */
final class TableHistory {
  private static final int EVENTS_READ = 10_000;
  private static final Duration KEY_MEMORY = Duration.ofDays(90);
  private static final Duration MAX_BACK_OFF = Duration.ofHours(1);
  private static final int MAX_DOUBLINGS = 20;

  private final MaintenanceLog log;
  private final List<Instant> keyChanges = new ArrayList<>();

  /** When each recommendation was last made, since the last event of another kind. */
  private final Map<Finding, Instant> recommended = new HashMap<>();

  private @Nullable MaintenanceEvent last;
  private Instant lastRewrite = Instant.MIN;
  private Instant lastFailure = Instant.MIN;
  private int failuresInARow;

  private record Finding(Operation operation, List<String> sortKey) {
    static Finding of(MaintenanceEvent event) {
      return new Finding(event.operation(), event.sortKey());
    }
  }

  TableHistory(MaintenanceLog log, String tableId) {
    this.log = log;
    List<MaintenanceEvent> events =
        new ArrayList<>(tableId.isEmpty() ? List.of() : log.newest(tableId, EVENTS_READ));
    Collections.reverse(events);
    events.forEach(this::remember);
  }

  void record(MaintenanceEvent event) {
    remember(event); // First, so that a log that is down does not cancel a back-off.
    log.append(event);
  }

  /** Whether a recommendation or a skip says nothing that the log does not already say. */
  boolean repeats(MaintenanceEvent event, Duration coolDown) {
    if (last == null || last.status() != event.status()) {
      return false;
    }
    if (event.status() == Status.SKIPPED) {
      return last.reason().equals(event.reason());
    }
    Instant made = recommended.getOrDefault(Finding.of(event), Instant.MIN);
    return Finding.of(last).equals(Finding.of(event))
        || made.plus(coolDown).isAfter(event.startedAt());
  }

  KeyChanges keyChanges(Instant now) {
    return new KeyChanges(keyChanges.stream().filter(now.minus(KEY_MEMORY)::isBefore).toList());
  }

  /** When the last successful rewrite began. */
  Instant lastRewrite() {
    return lastRewrite;
  }

  /** The end of the back-off, which starts at two intervals and doubles with each failure. */
  Instant retryAt(Duration interval) {
    if (failuresInARow == 0) {
      return Instant.MIN;
    }
    Duration wait = interval.multipliedBy(1L << Math.min(failuresInARow, MAX_DOUBLINGS));
    return lastFailure.plus(wait.compareTo(MAX_BACK_OFF) < 0 ? wait : MAX_BACK_OFF);
  }

  void recovered() {
    failuresInARow = 0;
  }

  private void remember(MaintenanceEvent event) {
    Status status = event.status();
    last = event;
    if (status == Status.RECOMMENDED) {
      recommended.put(Finding.of(event), event.startedAt());
    } else {
      recommended.clear();
    }
    if (status == Status.FAILED || status == Status.UNKNOWN) {
      failuresInARow++;
      lastFailure = event.startedAt().plus(event.duration());
    } else {
      failuresInARow = 0;
    }
    if (status == Status.SUCCEEDED) {
      lastRewrite = event.startedAt();
    }
    if (event.operation() == Operation.SORT
        && (status == Status.SUCCEEDED || status == Status.UNKNOWN)) {
      keyChanges.add(event.startedAt());
    }
  }
}
