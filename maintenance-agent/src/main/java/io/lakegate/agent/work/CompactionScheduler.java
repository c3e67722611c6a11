package io.lakegate.agent.work;

import io.lakegate.agent.config.Policy;
import io.lakegate.agent.config.Setting;
import io.lakegate.agent.health.TableShape;
import io.lakegate.agent.health.Tier;
import io.lakegate.agent.layout.Advice;
import io.lakegate.agent.layout.Layouts;
import io.lakegate.agent.layout.Workload;
import io.lakegate.agent.store.MaintenanceEvent.Operation;
import io.lakegate.agent.store.MaintenanceEvent.Trigger;
import io.lakegate.api.error.GatewayException;
import io.lakegate.compactor.FileGroup;
import io.lakegate.compactor.PartitionFiles;
import io.lakegate.compactor.RewritePlan;
import io.lakegate.compactor.RewriteResult;
import io.lakegate.compactor.RewriteSlicer;
import io.lakegate.compactor.TableFiles;
import io.lakegate.lake.catalog.TableState;
import java.lang.ref.SoftReference;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Decides on one table's rewrites. It remembers what it last saw, so that an idle table costs no
 * work.
 */
final class CompactionScheduler {
  /** A partition that is never quiet waits for this many times {@code quiet-for}. */
  private static final int PATIENCE = 12;

  private final RewriteSteps rewrites;
  private final WorkBudget budget;
  private final Duration quietFor;
  private Map<List<Object>, Instant> waitingSince = Map.of();
  private SoftReference<TableFiles> files = new SoftReference<>(null);

  /** The metadata file that was last found to need nothing more, with the reads until then. */
  private String settledAt = "";

  private long settledReads;

  /** Whether that is because it cannot be rewritten, which further reads do not change. */
  private boolean refused;

  private Instant lookAgainAt = Instant.MAX;
  private final AdvicePace pace = new AdvicePace();
  private boolean leftSome;

  CompactionScheduler(RewriteSteps rewrites, WorkBudget budget, Duration quietFor) {
    this.rewrites = rewrites;
    this.budget = budget;
    this.quietFor = quietFor;
  }

  /** Makes at most one commit, and says whether it did. */
  boolean whenDue(Job job, TableState table) {
    TableShape shape = job.tracked.shape(table);
    String version = table.metadata().metadataFileLocation();
    long reads = job.trigger == Trigger.SCHEDULED ? 0 : job.tracked.reads();
    if (version.equals(settledAt)
        && (refused || reads == settledReads)
        && job.now().isBefore(lookAgainAt)) {
      return false;
    }
    lookAgainAt = Instant.MAX;
    try {
      boolean committed = job.step(Operation.INSPECT, report -> look(job, table, shape, report));
      settle(version, reads, false);
      return committed;
    } catch (GatewayException e) {
      settle(Job.isRefusal(e) ? version : "", reads, true);
      throw e;
    }
  }

  /** Whether the last commit was only a part of the work that is ready. */
  boolean leftSome() {
    return leftSome;
  }

  private void settle(String version, long reads, boolean cannot) {
    settledAt = version;
    settledReads = reads;
    refused = cannot;
  }

  private boolean look(Job job, TableState table, TableShape shape, Report report) {
    String version = table.metadata().metadataFileLocation();
    leftSome = false;
    Optional<Workload> workload =
        job.trigger == Trigger.SCHEDULED ? Optional.empty() : hotWorkload(job);
    if (workload.isEmpty() && !evenIfCold(job, table, shape)) {
      job.tracked.noteLayoutAdvice(null);
      report.nothingToDo("the table is cold");
      return false;
    }

    TableFiles known = files.get();
    if (known == null || !version.equals(known.metadata().metadataFileLocation())) {
      known = job.rewritableFiles();
      files = new SoftReference<>(known);
    }
    Instant adviseAt = workload.isEmpty() ? Instant.MIN : pace.next(job, version);
    boolean advise = !job.now().isBefore(adviseAt);
    Proposal wanted = propose(job, known, workload, advise);
    if (!advise) {
      lookAgainAt = adviseAt;
    } else if (workload.filter(reads -> isNews(job, reads)).isPresent()) {
      pace.note(job, version, workload.get(), wanted);
    }
    Optional<RewriteResult> result =
        rewrites.run(job, job.isDryRun() ? wanted : ready(wanted, job.now()), report);
    if (result.isPresent()) {
      job.tracked.noteLayoutAdvice(null);
      RewritePlan done = result.get().done();
      leftSome =
          done.groups().size() < wanted.plan().groups().size()
              || (done.slice() != null && !done.slice().endsASort());
    }
    return result.isPresent();
  }

  static boolean evenIfCold(Job job, TableState table, TableShape shape) {
    return job.trigger == Trigger.SCHEDULED
        || RewriteSlicer.isUnderWay(table.metadata().properties())
        || job.policy().find(Setting.SORT_ORDER).isPresent()
        || (job.trigger == Trigger.ADAPTIVE
            && job.policy().get(Setting.COMPACT_COLD)
            && shape.worstPartitions().stream()
                .anyMatch(partition -> partition.tier() != Tier.HEALTHY));
  }

  static Optional<Workload> hotWorkload(Job job) {
    return (job.tracked.reads() == 0 && !job.isCall()) || !job.policy().get(Setting.CHOOSE_LAYOUT)
        ? Optional.empty()
        : Optional.of(job.tracked.advisor().workload())
            .filter(workload -> workload.reads().size() >= job.policy().get(Setting.MIN_READS));
  }

  static Proposal propose(Job job, TableFiles table, Optional<Workload> hot) {
    return propose(job, table, hot, true);
  }

  private static Proposal propose(
      Job job, TableFiles table, Optional<Workload> hot, boolean advise) {
    Policy policy = job.policy();
    if (hot.isEmpty()) {
      return job.trigger == Trigger.ADAPTIVE
          ? Proposal.forWorkload(
              table, policy, new Workload(List.of(), job.now()), Optional.empty())
          : Proposal.routine(table, policy);
    }
    Workload workload = hot.get();
    TableHistory history = job.tracked.history();
    Optional<Advice> advice =
        advise
                && isNews(job, workload)
                && !RewriteSlicer.isUnderWay(table, Layouts.standing(table.table(), policy))
            ? Optional.of(
                job.tracked.advisor().advise(table, workload, policy, history, job.cancellation))
            : Optional.empty();
    job.tracked.noteLayoutAdvice(
        job.isCall() && !job.isDryRun() ? null : advice.flatMap(Advice::reason).orElse(null));
    return Proposal.forWorkload(table, policy, workload, advice);
  }

  /** Reads that were weighed before the last rewrite do not justify another one. */
  private static boolean isNews(Job job, Workload workload) {
    return workload.hasReadAfter(job.tracked.history().lastSuccess(Operation.COMPACT));
  }

  /** The partitions that writers leave alone, as far as the budget goes. */
  private Proposal ready(Proposal wanted, Instant now) {

    List<PartitionFiles> inputs = wanted.plan().groups().stream().map(FileGroup::input).toList();
    RecentWrites writes = new RecentWrites(wanted.plan().start().table(), inputs, quietFor, now);
    Map<List<Object>, Instant> waiting = new HashMap<>();
    for (PartitionFiles partition : inputs) {
      Instant since = waitingSince.getOrDefault(Layouts.key(partition), now);
      boolean overdue =
          writes.tolerateRewrites() && !now.isBefore(since.plus(quietFor.multipliedBy(PATIENCE)));
      Optional<Instant> quiet = writes.busyUntil(partition);
      if (quiet.isPresent() && !overdue) {
        waiting.put(Layouts.key(partition), since);
        lookAgainAt = Collections.min(List.of(lookAgainAt, quiet.get()));
      }
    }
    waitingSince = waiting;
    Proposal free = wanted.only(partition -> !waiting.containsKey(Layouts.key(partition)));
    Proposal next = free.first(Math.min(Proposal.BYTES_PER_COMMIT, budget.bytesLeft()));
    if (next.plan().groups().size() < free.plan().groups().size()) {
      lookAgainAt = now;
    }
    return next;
  }
}
