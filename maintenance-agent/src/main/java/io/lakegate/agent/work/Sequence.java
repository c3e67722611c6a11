package io.lakegate.agent.work;

import io.lakegate.agent.config.Setting;
import io.lakegate.agent.health.TableShape;
import io.lakegate.agent.metadata.TableStatistics;
import io.lakegate.agent.store.MaintenanceEvent.Operation;
import io.lakegate.agent.store.MaintenanceEvent.Status;
import io.lakegate.api.error.GatewayException;
import io.lakegate.lake.catalog.TableState;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.iceberg.Snapshot;

/** The steps for one table, in order. One that fails or is refused does not stop those after it. */
public final class Sequence {
  private static final Duration HOUR = Duration.ofHours(1);
  private static final Duration DAY = Duration.ofDays(1);

  /** Fewer manifests than this to be saved are not worth a commit. */
  private static final int SPARE_MANIFESTS = 20;

  private final Workshop shop;
  private final TableKeeper keeper;
  private final Compaction compaction;
  private Instant nextSweep = Instant.MIN;
  private final Map<Operation, Instant> refusedUntil = new EnumMap<>(Operation.class);
  private String deletesTidiedAt = "";

  Sequence(Workshop shop, TableKeeper keeper) {
    this.shop = shop;
    this.keeper = keeper;
    this.compaction = new Compaction(shop, keeper);
  }

  /** Runs every step for a caller. The job's events say how each went. */
  public static void runAll(Job job) {
    Cleanups cleanups = new Cleanups(job);
    Upkeep upkeep = new Upkeep(job);
    List<Runnable> steps =
        List.of(
            () -> cleanups.expireSnapshots(cleanups::retention),
            cleanups::removeOrphans,
            () -> job.keeper.sequence().compaction.now(job),
            () ->
                upkeep.rewriteDeletes(
                    files -> partition -> true, job.policy().get(Setting.MIN_INPUT_FILES)),
            () -> upkeep.rewriteManifests(null),
            () -> statistics(job));
    for (Runnable step : steps) {
      attempt(job, step);
      job.cancellation.throwIfCancelled();
    }
  }

  /** In any mode and at any hour. */
  void removeLeftovers(Job job) {
    whenReady(job, Operation.SIMULATE, table -> new Simulations(job).removeLeftovers());
  }

  /** In manual mode: measures the orphans and weighs the reads, and changes nothing. */
  void advise(Job job) {
    Instant now = job.now();
    if (!now.isBefore(nextSweep)) {
      // A table that finds no room in its first pass takes its own time of day from then on.
      boolean room = shop.sweepsLeft.getAndDecrement() > 0;
      boolean first = nextSweep.equals(Instant.MIN);
      if (room || first) {
        nextSweep = now.plus(DAY).plus(first ? keeper.offsetWithin(DAY) : Duration.ZERO);
      }
      if (room) {
        whenReady(job, Operation.REMOVE_ORPHANS, table -> new Cleanups(job).removeOrphans());
      }
    }
    whenReady(
        job,
        Operation.COMPACT,
        table -> compaction.whenDue(job, table, keeper.chart().shape(table)));
  }

  /** Runs the steps that are due. When a schedule has {@code fired}, any gain is enough. */
  void runDue(Job job, boolean fired) {
    whenReady(job, Operation.EXPIRE_SNAPSHOTS, table -> expire(job, table, fired));
    whenReady(job, Operation.REMOVE_ORPHANS, table -> sweep(job, fired));
    AtomicBoolean committed = new AtomicBoolean();
    do {
      committed.set(false);
      whenReady(
          job,
          Operation.COMPACT,
          table -> committed.set(compaction.whenDue(job, table, keeper.chart().shape(table))));
    } while (fired
        && committed.get()
        && keeper.isInWindow(job.now())
        && job.lastEvent().before().bytes() >= Proposal.BYTES_PER_COMMIT);
    whenReady(job, Operation.REWRITE_DELETES, table -> tidyDeletes(job, table));
    whenReady(job, Operation.REWRITE_MANIFESTS, table -> mergeManifests(job, table, fired));
    whenReady(job, Operation.STATISTICS, table -> refreshStatistics(job, table, fired));
  }

  /** Each expiry reads all manifests, so a long history waits for a tenth of it, or for an hour. */
  private void expire(Job job, TableState table, boolean fired) {
    Cleanups cleanups = new Cleanups(job);
    int due = cleanups.countDue(table.table());
    if (due > 0
        && (fired
            || due >= table.metadata().snapshots().size() / 10
            || isOverdue(job, Operation.EXPIRE_SNAPSHOTS))) {
      cleanups.expireSnapshots(cleanups::retention);
    }
  }

  private void sweep(Job job, boolean fired) {
    if (fired || (!job.now().isBefore(nextSweep) && shop.sweepsLeft.getAndDecrement() > 0)) {
      new Cleanups(job).removeOrphans();
      nextSweep = job.now().plus(DAY);
    }
  }

  private void tidyDeletes(Job job, TableState table) {
    Snapshot current = table.metadata().currentSnapshot();
    String version = table.metadata().metadataFileLocation();
    if (current != null
        && !version.equals(deletesTidiedAt)
        && !current.deleteManifests(table.io()).isEmpty()) {
      new Upkeep(job)
          .rewriteDeletes(
              files -> {
                RecentWrites writes =
                    new RecentWrites(
                        files.table(), files.partitions(), shop.config.quietFor(), job.now());
                return partition -> writes.busyUntil(partition).isEmpty();
              },
              job.policy().get(Setting.MIN_INPUT_FILES));
      deletesTidiedAt = isQuiet(job, table) ? version : "";
    }
  }

  private void mergeManifests(Job job, TableState table, boolean fired) {
    TableShape shape = keeper.chart().shape(table);
    boolean anyGain = fired || shape.manifests() >= job.policy().get(Setting.MANIFESTS_WARNING);
    if (shape.mergeableManifests() >= (anyGain ? 1 : SPARE_MANIFESTS)) {
      new Upkeep(job).rewriteManifests(null);
    }
  }

  private void refreshStatistics(Job job, TableState table, boolean fired) {
    if (job.policy().get(Setting.STATISTICS)
        && TableStatistics.areStale(table.table())
        && shop.bytes.available() > 0
        && (fired || isQuiet(job, table) || isOverdue(job, Operation.STATISTICS))) {
      statistics(job);
    }
  }

  private static void statistics(Job job) {
    if (job.policy().get(Setting.STATISTICS)) {
      Upkeep upkeep = new Upkeep(job);
      upkeep.sketchColumns(null, List.of());
      if (job.load().spec().isPartitioned()) {
        upkeep.countPartitions(null);
      }
    }
  }

  private boolean isQuiet(Job job, TableState table) {
    return RecentWrites.since(table.table(), shop.config.quietFor(), job.now()).isEmpty();
  }

  private boolean isOverdue(Job job, Operation step) {
    return Collections.max(List.of(keeper.firstSeen(), keeper.history().lastSuccess(step)))
        .plus(HOUR)
        .isBefore(job.now());
  }

  /** Gives a step the table's newest state, unless the step is backing off. */
  private void whenReady(Job job, Operation step, Consumer<TableState> work) {
    Instant now = job.now();
    if (job.cancellation.isCancelled()
        || now.isBefore(keeper.history().retryAt(step, shop.config.interval()))
        || now.isBefore(refusedUntil.getOrDefault(step, Instant.MIN))) {
      return;
    }
    int events = job.events().size();
    attempt(job, () -> keeper.state().ifPresent(work));
    if (step != Operation.COMPACT
        && job.events().size() > events
        && job.lastEvent().status() == Status.SKIPPED) {
      refusedUntil.put(step, now.plus(HOUR));
    }
  }

  /** A failure that a step has recorded ends only that step. */
  private static void attempt(Job job, Runnable step) {
    int events = job.events().size();
    try {
      step.run();
    } catch (GatewayException e) {
      if (job.events().size() == events && !job.cancellation.isCancelled()) {
        throw e;
      }
    }
  }
}
