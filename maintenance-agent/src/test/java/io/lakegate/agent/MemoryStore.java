package io.lakegate.agent;

import io.lakegate.agent.store.LayoutOutcome;
import io.lakegate.agent.store.MaintenanceEvent;
import io.lakegate.agent.store.MaintenanceLog;
import io.lakegate.agent.store.RecordedRead;
import io.lakegate.agent.store.TrashLog;
import io.lakegate.agent.store.WorkloadLog;
import io.lakegate.agent.store.WorkloadLog.Activity;
import io.lakegate.api.query.QueryEvent;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** The state database, in lists. */
final class MemoryStore implements WorkloadLog, MaintenanceLog {
  final List<RecordedRead> reads = new CopyOnWriteArrayList<>();
  final List<MaintenanceEvent> events = new CopyOnWriteArrayList<>();
  final List<LayoutOutcome> outcomes = new CopyOnWriteArrayList<>();
  final AtomicInteger workloadLoads = new AtomicInteger();
  final MemoryTrash trash = new MemoryTrash();
  private volatile Pause pause;

  @Override
  public TrashLog trash() {
    return trash;
  }

  @Override
  public Optional<Pause> pause() {
    return Optional.ofNullable(pause);
  }

  @Override
  public void setPause(Pause next) {
    pause = next;
  }

  @Override
  public List<Activity> activityAfter(long position) {
    Map<String, Activity> byTable = new HashMap<>();
    for (int i = (int) position; i < reads.size(); i++) {
      QueryEvent.Read read = reads.get(i).read();
      byTable.merge(
          read.tableId(),
          new Activity(read.table(), read.tableId(), 1, i + 1),
          (a, b) -> new Activity(b.table(), b.tableId(), a.reads() + 1, b.lastPosition()));
    }
    return List.copyOf(byTable.values());
  }

  @Override
  public List<RecordedRead> newestReads(String tableId, Instant since, int limitPerUser) {
    workloadLoads.incrementAndGet();
    Map<String, Integer> taken = new HashMap<>();
    return reversed(reads).stream()
        .filter(read -> read.read().tableId().equals(tableId) && !read.at().isBefore(since))
        .filter(read -> taken.merge(read.caller().user(), 1, Integer::sum) <= limitPerUser)
        .toList();
  }

  @Override
  public void append(MaintenanceEvent event) {
    events.add(event);
  }

  @Override
  public void append(LayoutOutcome outcome) {
    outcomes.add(outcome);
  }

  @Override
  public List<LayoutOutcome> newestOutcomes(String tableId, int limit) {
    return reversed(outcomes).stream()
        .filter(outcome -> outcome.tableId().equals(tableId))
        .limit(limit)
        .toList();
  }

  @Override
  public List<MaintenanceEvent> newest(String tableId, int limit) {
    return reversed(events).stream()
        .filter(event -> event.tableId().equals(tableId))
        .limit(limit)
        .toList();
  }

  private static <T> List<T> reversed(List<T> list) {
    List<T> copy = new ArrayList<>(list);
    Collections.reverse(copy);
    return copy;
  }
}
