package io.lakegate.agent.work;

import io.lakegate.agent.config.MaintenanceConfig;
import io.lakegate.agent.config.Policy;
import io.lakegate.agent.config.Schedule;
import io.lakegate.agent.config.Setting;
import io.lakegate.agent.health.TableShape;
import io.lakegate.agent.metadata.TableStatistics;
import io.lakegate.agent.store.MaintenanceEvent.Operation;
import io.lakegate.agent.store.MaintenanceEvent.Status;
import io.lakegate.agent.store.MaintenanceEvent.Trigger;
import io.lakegate.lake.catalog.TableState;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.iceberg.Snapshot;

/**
 * Runs one table's steps when they are due, in order. One that fails or is refused does not stop
 * those after it.
 */
public final class StepScheduler {
  private static final Duration HOUR = Duration.ofHours(1);
  private static final Duration DAY = Duration.ofDays(1);
  private static final Duration MAX_STAGGER = Duration.ofMinutes(10);

  /** Fewer manifests than this to be saved are not worth a commit. */
  private static final int SPARE_MANIFESTS = 20;

  private final TrackedTable tracked;
  private final Steps steps;
  private final WorkBudget budget;
  private final MaintenanceConfig timing;
  private final Instant firstSeen;
  private final Erasure erasure;
  private Policy policy;
  private CompactionScheduler compaction;
  private Instant nextRun;
  private Instant nextSweep = Instant.MIN;
  private final Map<Operation, Instant> refusedUntil = new EnumMap<>(Operation.class);
  private String deletesTidiedAt = "";

  /** Takes the interval, the quiet time and the zone from {@code timing}. */
  public StepScheduler(
      TrackedTable tracked, Steps steps, WorkBudget budget, MaintenanceConfig timing, Instant now) {
    this.tracked = tracked;
    this.steps = steps;
    this.budget = budget;
    this.timing = timing;
    this.firstSeen = now;
    this.erasure = new Erasure(steps);
    this.policy = tracked.newestPolicy();
    this.compaction = new CompactionScheduler(steps.rewrite(), budget, timing.quietFor());
    this.nextRun = runAfter(now);
  }

  /** What was decided under another policy is decided again. */
  void adopt(Policy newest, Instant now) {
    if (!newest.equals(policy)) {
      policy = newest;
      compaction = new CompactionScheduler(steps.rewrite(), budget, timing.quietFor());
      nextRun = runAfter(now);
      nextSweep = Instant.MIN;
      refusedUntil.clear();
      deletesTidiedAt = "";
    }
  }

  /**
   * Does what the job's mode allows. In any mode and at any hour it also erases, and clears a
   * crashed simulation.
   */
  void run(Job job) {
    Instant now = job.now();
    whenReady(job, Operation.SIMULATE, table -> steps.simulation().removeLeftovers(job));
    policy.erasureStage().ifPresent(stage -> job.acting(acting -> erase(acting, stage)));
    boolean fired = !now.isBefore(nextRun);
    if (job.trigger == Trigger.MANUAL) {
      advise(job);
    } else if (isInWindow(now)
        && (fired || job.trigger == Trigger.ADAPTIVE || policy.find(Setting.SCHEDULE).isEmpty())) {
      nextRun = fired ? runAfter(now) : nextRun;
      runDue(job, fired);
    }
  }

  private void erase(Job job, Duration stage) {
    whenReady(job, Operation.COMPACT, table -> erasure.applyDeletes(job, table, stage));
    whenReady(job, Operation.REWRITE_MANIFESTS, table -> erasure.scrubManifests(job, table, stage));
    whenReady(job, Operation.ERASE, table -> erasure.expireHolders(job, table, stage));
    whenReady(job, Operation.ERASE, table -> erasure.finishExpiries(job, table));
  }

  /** Tables on one schedule start at different times, within a tenth of its period. */
  private Instant runAfter(Instant now) {
    Schedule schedule = policy.find(Setting.SCHEDULE).orElse(null);
    Instant next = schedule == null ? Instant.MAX : schedule.after(now, timing.timeZone());
    if (schedule == null || next.equals(Instant.MAX)) {
      return Instant.MAX;
    }
    Duration spread = Duration.between(next, schedule.after(next, timing.timeZone())).dividedBy(10);
    return next.plus(offsetWithin(Collections.min(List.of(spread, MAX_STAGGER))));
  }

  /** A part of some time that is this table's own. */
  private Duration offsetWithin(Duration time) {
    return time.dividedBy(1000).multipliedBy(Math.floorMod(tracked.id().hashCode(), 1000));
  }

  private boolean isInWindow(Instant now) {
    return policy
        .find(Setting.WINDOW)
        .map(window -> window.contains(LocalTime.ofInstant(now, timing.timeZone())))
        .orElse(true);
  }

  /** In manual mode: measures the orphans and weighs the reads, and changes nothing. */
  private void advise(Job job) {
    Instant now = job.now();
    if (job.policy().runs(Setting.REMOVE_ORPHANS) && !now.isBefore(nextSweep)) {
      // A table that finds no room in its first pass takes its own time of day from then on.
      boolean room = budget.takeSweep();
      boolean first = nextSweep.equals(Instant.MIN);
      if (room || first) {
        nextSweep = now.plus(DAY).plus(first ? offsetWithin(DAY) : Duration.ZERO);
      }
      if (room) {
        whenReady(job, Operation.REMOVE_ORPHANS, table -> steps.cleanup().removeOrphans(job));
      }
    }
    if (job.policy().runs(Setting.COMPACT)) {
      whenReady(job, Operation.COMPACT, table -> compaction.whenDue(job, table));
    }
  }

  /** Runs the steps that are due. When a schedule has {@code fired}, any gain is enough. */
  private void runDue(Job job, boolean fired) {
    if (job.policy().runs(Setting.EXPIRE_SNAPSHOTS)) {
      whenReady(job, Operation.EXPIRE_SNAPSHOTS, table -> expire(job, table, fired));
    }
    if (job.policy().runs(Setting.REMOVE_ORPHANS)) {
      whenReady(job, Operation.REMOVE_ORPHANS, table -> sweep(job, fired));
    }
    if (job.policy().runs(Setting.COMPACT)) {
      compact(job, fired);
    }
    if (job.policy().runs(Setting.REWRITE_MANIFESTS)) {
      whenReady(job, Operation.REWRITE_MANIFESTS, table -> mergeManifests(job, table, fired));
    }
    whenReady(job, Operation.STATISTICS, table -> refreshStatistics(job, table, fired));
  }

  private void compact(Job job, boolean fired) {
    AtomicBoolean committed = new AtomicBoolean();
    do {
      committed.set(false);
      whenReady(job, Operation.COMPACT, table -> committed.set(compaction.whenDue(job, table)));
    } while (fired && committed.get() && isInWindow(job.now()) && compaction.leftSome());
    whenReady(job, Operation.REWRITE_DELETES, table -> tidyDeletes(job, table));
  }

  /** Each expiry reads all manifests, so a long history waits for a tenth of it, or for an hour. */
  private void expire(Job job, TableState table, boolean fired) {
    int due = steps.cleanup().due(job, table.table());
    if (due > 0
        && (fired
            || due >= table.metadata().snapshots().size() / 10
            || isOverdue(job, Operation.EXPIRE_SNAPSHOTS))) {
      steps.cleanup().expireSnapshots(job);
    }
  }

  private void sweep(Job job, boolean fired) {
    if (fired || (!job.now().isBefore(nextSweep) && budget.takeSweep())) {
      steps.cleanup().removeOrphans(job);
      nextSweep = job.now().plus(DAY);
    }
  }

  private void tidyDeletes(Job job, TableState table) {
    Snapshot current = table.metadata().currentSnapshot();
    String version = table.metadata().metadataFileLocation();
    if (current != null
        && !version.equals(deletesTidiedAt)
        && !current.deleteManifests(table.io()).isEmpty()) {
      steps
          .metadata()
          .rewriteDeletes(
              job,
              files -> {
                RecentWrites writes =
                    new RecentWrites(
                        files.table(), files.partitions(), timing.quietFor(), job.now());
                return partition -> writes.busyUntil(partition).isEmpty();
              },
              job.policy().get(Setting.MIN_INPUT_FILES));
      deletesTidiedAt = isQuiet(job, table) ? version : "";
    }
  }

  private void mergeManifests(Job job, TableState table, boolean fired) {
    if (areWorthMerging(tracked.shape(table), job.policy(), fired)) {
      steps.mergeManifests(job);
    }
  }

  static boolean areWorthMerging(TableShape shape, Policy policy, boolean fired) {
    boolean anyGain = fired || shape.manifests() >= policy.get(Setting.MANIFESTS_WARNING);
    return shape.mergeableManifests() >= (anyGain ? 1 : SPARE_MANIFESTS);
  }

  private void refreshStatistics(Job job, TableState table, boolean fired) {
    if (job.policy().get(Setting.STATISTICS)
        && TableStatistics.areStale(table.table())
        && budget.bytesLeft() > 0
        && (fired || isQuiet(job, table) || isOverdue(job, Operation.STATISTICS))) {
      steps.metadata().refreshStatistics(job);
    }
  }

  private boolean isQuiet(Job job, TableState table) {
    return RecentWrites.since(table.table(), timing.quietFor(), job.now()).isEmpty();
  }

  private boolean isOverdue(Job job, Operation step) {
    return Collections.max(List.of(firstSeen, tracked.history().lastSuccess(step)))
        .plus(HOUR)
        .isBefore(job.now());
  }

  /** Gives a step the table's newest state, unless the step is backing off. */
  private void whenReady(Job job, Operation step, Consumer<TableState> work) {
    Instant now = job.now();
    if (job.cancellation.isCancelled()
        || now.isBefore(tracked.history().retryAt(step, timing.interval()))
        || now.isBefore(refusedUntil.getOrDefault(step, Instant.MIN))) {
      return;
    }
    int events = job.events().size();
    job.attempt(() -> tracked.state().ifPresent(work));
    if (step != Operation.COMPACT
        && job.events().size() > events
        && job.lastEvent().status() == Status.SKIPPED) {
      refusedUntil.put(step, now.plus(HOUR));
    }
  }
}
