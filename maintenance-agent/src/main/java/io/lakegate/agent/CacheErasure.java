package io.lakegate.agent;

import io.lakegate.agent.config.MaintenanceConfig;
import io.lakegate.lake.Lakehouse;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Empties this process's caches often enough for the shortest {@code erase-within}. It goes by time
 * alone, because a replica or another engine may be the one to delete a file.
 */
final class CacheErasure {
  private final Lakehouse lake;
  private final List<Runnable> others = new CopyOnWriteArrayList<>();
  private Instant lastAt = Instant.EPOCH;

  CacheErasure(Lakehouse lake) {
    this.lake = lake;
  }

  void add(Runnable emptying) {
    others.add(emptying);
  }

  /** Nothing outlasts a stage: each half of one, what is older than that goes. */
  synchronized void whenDue(MaintenanceConfig config, Instant now) {
    config
        .shortestErasureStage()
        .map(stage -> now.minus(stage.dividedBy(2)))
        .filter(lastAt::isBefore)
        .ifPresent(
            oldest -> {
              lastAt = now;
              lake.uncacheOlderThan(oldest);
              others.forEach(Runnable::run);
            });
  }
}
