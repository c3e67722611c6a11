package io.lakegate.agent.work;

import com.google.common.collect.Lists;
import io.lakegate.agent.layout.LayoutHistory;
import io.lakegate.agent.store.LayoutOutcome;
import io.lakegate.agent.store.MaintenanceEvent;
import io.lakegate.agent.store.MaintenanceEvent.Operation;
import io.lakegate.agent.store.MaintenanceEvent.Status;
import io.lakegate.agent.store.MaintenanceEvent.Trigger;
import io.lakegate.agent.store.MaintenanceLog;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** What the log says about one table: read once, then kept up to date with each new event. */
final class TableHistory {
  private static final int EVENTS_READ = 10_000;
  private static final Duration KEY_MEMORY = Duration.ofDays(90);
  private static final Duration MAX_BACK_OFF = Duration.ofHours(1);
  private static final int MAX_DOUBLINGS = 20;

  /** No request to a catalog is still on its way after this long. */
  private static final Duration DOUBT = Duration.ofHours(1);

  private final MaintenanceLog log;
  private final List<LayoutHistory.Step> keyChanges = new ArrayList<>();
  private final List<LayoutHistory.Step> rejections = new ArrayList<>();
  private final Map<Operation, Track> tracks = new EnumMap<>(Operation.class);
  private Instant inDoubtUntil = Instant.MIN;
  private String newestStored = "";
  private long rewrittenBytes;
  private long rewriteMillis;

  /** The unasked events of one step, which fails and backs off apart from the others. */
  private static final class Track {
    /** When each recommendation was last made, since the last event of another kind. */
    final Map<Finding, Instant> recommended = new HashMap<>();

    @Nullable MaintenanceEvent last;
    Instant lastSuccess = Instant.MIN;
    Instant lastFailure = Instant.MIN;
    int failuresInARow;
  }

  private record Finding(Operation operation, List<String> sortKey) {
    static Finding of(MaintenanceEvent event) {
      return new Finding(event.operation(), event.sortKey());
    }
  }

  TableHistory(MaintenanceLog log, String tableId) {
    this.log = log;
    List<MaintenanceEvent> events = log.newest(tableId, EVENTS_READ);
    newestStored = events.isEmpty() ? "" : events.get(0).id();
    Lists.reverse(events).forEach(this::remember);
  }

  void record(MaintenanceEvent event) {
    remember(event); // First, so that a log that is down does not cancel a back-off.
    log.append(event);
    newestStored = event.id();
  }

  /** Whether another gateway has added to the log since. */
  boolean isBehind(String tableId) {
    return log.newest(tableId, 1).stream().anyMatch(event -> !event.id().equals(newestStored));
  }

  /** Whether a recommendation or a skip says nothing that the log does not already say. */
  boolean repeats(MaintenanceEvent event, Duration coolDown) {
    Track track = track(event.operation());
    MaintenanceEvent last = track.last;
    if (last == null || last.status() != event.status() || isRejection(event)) {
      return false;
    }
    if (event.status() == Status.SKIPPED) {
      return last.reason().equals(event.reason());
    }
    Instant made = track.recommended.getOrDefault(Finding.of(event), Instant.MIN);
    return event.status() == Status.RECOMMENDED
        && (Finding.of(last).equals(Finding.of(event))
            || made.plus(coolDown).isAfter(event.startedAt()));
  }

  LayoutHistory ofLayout(Instant now, List<LayoutOutcome> outcomes) {
    return new LayoutHistory(
        keyChanges.stream().filter(step -> step.at().isAfter(now.minus(KEY_MEMORY))).toList(),
        List.copyOf(rejections),
        lastSuccess(Operation.COMPACT),
        outcomes);
  }

  /** When the step's last successful run began. */
  Instant lastSuccess(Operation step) {
    return track(step).lastSuccess;
  }

  /** The end of the back-off, which starts at two intervals and doubles with each failure. */
  Instant retryAt(Operation step, Duration interval) {
    Track track = track(step);
    if (track.failuresInARow == 0) {
      return Instant.MIN;
    }
    Duration wait = interval.multipliedBy(1L << Math.min(track.failuresInARow, MAX_DOUBLINGS));
    return track.lastFailure.plus(wait.compareTo(MAX_BACK_OFF) < 0 ? wait : MAX_BACK_OFF);
  }

  /** In bytes a second, over all the table's rewrites. */
  OptionalDouble rewriteSpeed() {
    return rewrittenBytes == 0 || rewriteMillis == 0
        ? OptionalDouble.empty()
        : OptionalDouble.of(1000.0 * (double) rewrittenBytes / (double) rewriteMillis);
  }

  void recovered(Operation step) {
    track(step).failuresInARow = 0;
  }

  /**
   * Until when a commit of unknown outcome may yet land. A later snapshot of ours rules that out.
   */
  Instant inDoubtUntil() {
    return inDoubtUntil;
  }

  private static boolean isRejection(MaintenanceEvent event) {
    return event.operation() == Operation.SIMULATE
        && event.status() == Status.SKIPPED
        && !event.sortKey().isEmpty();
  }

  private Track track(Operation operation) {
    boolean rewrites = operation == Operation.INSPECT || operation == Operation.SORT;
    return tracks.computeIfAbsent(rewrites ? Operation.COMPACT : operation, key -> new Track());
  }

  private void remember(MaintenanceEvent event) {
    Status status = event.status();
    Track track = track(event.operation());
    Instant end = event.startedAt().plus(event.duration());
    if (status == Status.UNKNOWN) {
      inDoubtUntil = end.plus(DOUBT);
    } else if (status == Status.SUCCEEDED && event.after() != null) {
      track.lastSuccess = event.startedAt();
      if (event.operation() == Operation.SORT || event.operation() == Operation.COMPACT) {
        rewrittenBytes += event.before().bytes();
        rewriteMillis += event.duration().toMillis();
      }
      inDoubtUntil = event.snapshotId() == null ? inDoubtUntil : Instant.MIN;
    }
    if (event.operation() == Operation.SORT
        && (status == Status.SUCCEEDED || status == Status.UNKNOWN)) {
      keyChanges.add(new LayoutHistory.Step(event.startedAt(), event.sortKey()));
    } else if (isRejection(event)) {
      rejections.add(new LayoutHistory.Step(end, event.sortKey()));
    }
    if (event.trigger() == Trigger.CALL && status != Status.SUCCEEDED) {
      return;
    }
    track.last = event;
    if (status == Status.RECOMMENDED) {
      track.recommended.put(Finding.of(event), event.startedAt());
    } else {
      track.recommended.clear();
    }
    if (status == Status.FAILED || status == Status.UNKNOWN) {
      track.failuresInARow++;
      track.lastFailure = end;
    } else {
      track.failuresInARow = 0;
    }
  }
}
