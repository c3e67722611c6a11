package io.lakegate.lake;

import com.google.common.collect.MapMaker;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.catalog.TableState;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.view.ViewMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Lets a reader see the lake as it was when it began, though it loads each table only on first use:
 * before this process commits, it leaves the old states with every moment that is still in use.
 * Thread-safe.
 */
final class Moments {
  /** What a name stood for before a commit. A dropped table is loaded only if someone asks. */
  record Before(
      @Nullable Supplier<TableState> table,
      @Nullable Long snapshotId,
      @Nullable ViewMetadata view) {
    static final Before NOTHING = new Before(null, null, null);

    static Before of(TableState table) {
      Snapshot current = table.metadata().currentSnapshot();
      return new Before(() -> table, current == null ? null : current.snapshotId(), null);
    }
  }

  /** The time between two commits, with all that later ones have changed. */
  record Moment(Map<TableName, Before> changed) {}

  private final Set<Moment> inUse = Collections.newSetFromMap(new MapMaker().weakKeys().makeMap());
  private final Map<TableName, Before> changing = new HashMap<>();
  private volatile Moment now = begin();

  Moment now() {
    return now;
  }

  /** Callers take turns for each name. No reader sees the commit until it has ended. */
  void during(Map<TableName, Before> before, Runnable commit) {
    synchronized (this) {
      changing.putAll(before);
      inUse.forEach(moment -> before.forEach(moment.changed()::putIfAbsent));
    }
    try {
      commit.run();
    } finally {
      synchronized (this) {
        changing.keySet().removeAll(before.keySet());
        now = begin();
      }
    }
  }

  private Moment begin() {
    Moment moment = new Moment(new ConcurrentHashMap<>(changing));
    inUse.add(moment);
    return moment;
  }
}
