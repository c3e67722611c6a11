package io.lakegate.agent;

import io.lakegate.agent.store.TrashEntry;
import io.lakegate.agent.store.TrashLog;
import io.lakegate.api.table.TableName;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The trash's entries, in a map. */
final class MemoryTrash implements TrashLog {
  private final Map<String, TrashEntry> entries = new LinkedHashMap<>();
  private final Map<String, List<String>> remains = new HashMap<>();

  /** Runs before each change. A test throws from it to stand for a crash there. */
  volatile Runnable beforeChange = () -> {};

  @Override
  public synchronized void add(TrashEntry entry) {
    beforeChange.run();
    entries.put(entry.id(), entry);
  }

  @Override
  public synchronized boolean update(TrashEntry entry, TrashEntry.State expected) {
    beforeChange.run();
    return find(entry.id()).filter(old -> old.state() == expected).isPresent()
        && entries.put(entry.id(), entry) != null;
  }

  @Override
  public synchronized void remove(String id) {
    beforeChange.run();
    entries.remove(id);
    remains.remove(id);
  }

  @Override
  public synchronized Optional<TrashEntry> find(String id) {
    return Optional.ofNullable(entries.get(id));
  }

  @Override
  public synchronized List<TrashEntry> all() {
    List<TrashEntry> all = new ArrayList<>(entries.values());
    Collections.reverse(all);
    return all;
  }

  @Override
  public List<TrashEntry> of(TableName table) {
    return all().stream().filter(entry -> entry.table().equals(table)).toList();
  }

  @Override
  public synchronized List<String> remains(String id) {
    return remains.getOrDefault(id, List.of());
  }

  @Override
  public synchronized void setRemains(String id, List<String> locations) {
    beforeChange.run();
    remains.put(id, locations);
  }
}
