package io.lakegate.pipeline;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.query.QueryEvent;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The statements of this process that have begun and not ended. Thread-safe. */
public final class ActiveQueries {
  private final Map<String, Entry> entries = new ConcurrentHashMap<>();

  private record Entry(QueryRecord record, Cancellation cancellation) {}

  void add(QueryRecord record, Cancellation cancellation) {
    entries.put(record.id(), new Entry(record, cancellation));
  }

  void remove(String id) {
    entries.remove(id);
  }

  public int count() {
    return entries.size();
  }

  public boolean anyBeganBefore(Instant time) {
    return entries.values().stream().anyMatch(entry -> entry.record().startedAt().isBefore(time));
  }

  /** Each as it would be recorded if it ended well now, newest first. */
  public List<QueryEvent> list() {
    return entries.values().stream()
        .map(entry -> entry.record().soFar())
        .sorted(Comparator.comparing(QueryEvent::startedAt).reversed())
        .toList();
  }

  public Optional<QueryEvent> find(String id) {
    return Optional.ofNullable(entries.get(id)).map(entry -> entry.record().soFar());
  }

  /** False if there is no such statement. */
  public boolean cancel(String id, String why) {
    Entry entry = entries.get(id);
    if (entry != null) {
      entry.cancellation().cancel(why);
    }
    return entry != null;
  }
}
