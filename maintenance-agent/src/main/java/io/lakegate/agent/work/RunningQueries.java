package io.lakegate.agent.work;

import io.lakegate.api.scan.ScanPlan;
import io.lakegate.lake.scan.FileScan;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The queries now running, and the snapshots that they read. Safe for any number of threads. */
public final class RunningQueries {
  private static final long LATELY_MILLIS = 3000;

  private final Set<Hold> holds = ConcurrentHashMap.newKeySet();
  private final InstantSource clock;
  private final Supplier<Set<Long>> ofTransactions;
  private volatile long quietFrom = Long.MIN_VALUE;

  /** The supplier gives the snapshots that open transactions hold between their statements. */
  public RunningQueries(InstantSource clock, Supplier<Set<Long>> ofTransactions) {
    this.ofTransactions = ofTransactions;
    this.clock = clock;
  }

  /**
   * Keeps a query's snapshots from expiring until it is closed, which may happen more than once.
   */
  public final class Hold implements AutoCloseable {
    private final List<Map.Entry<String, Long>> snapshots;

    private Hold(List<Map.Entry<String, Long>> snapshots) {
      this.snapshots = snapshots;
    }

    @Override
    public void close() {
      if (holds.remove(this)) {
        quietFrom = clock.millis() + LATELY_MILLIS;
      }
    }
  }

  public Hold hold(List<? extends ScanPlan> plans) {
    List<Map.Entry<String, Long>> snapshots = new ArrayList<>();
    for (ScanPlan plan : plans) {
      if (plan instanceof FileScan scan) {
        scan.snapshotId().ifPresent(id -> snapshots.add(Map.entry(scan.tableId(), id)));
      }
    }
    Hold hold = new Hold(snapshots);
    if (!snapshots.isEmpty()) {
      holds.add(hold);
    }
    return hold;
  }

  /** Those of every table. */
  public Set<Long> snapshots() {
    return held(table -> true);
  }

  /** Short queries leave gaps, in which the server is no less busy. */
  boolean anyLately() {
    return !holds.isEmpty() || clock.millis() < quietFrom;
  }

  /** May have other tables' too, which does no harm since the ids are random. */
  Set<Long> snapshotsOf(String tableId) {
    return held(tableId::equals);
  }

  private Set<Long> held(Predicate<String> tables) {
    return Stream.concat(
            ofTransactions.get().stream(),
            holds.stream()
                .flatMap(hold -> hold.snapshots.stream())
                .filter(snapshot -> tables.test(snapshot.getKey()))
                .map(Map.Entry::getValue))
        .collect(Collectors.toSet());
  }
}
