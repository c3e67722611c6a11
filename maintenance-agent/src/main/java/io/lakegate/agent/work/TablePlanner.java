package io.lakegate.agent.work;

import io.lakegate.agent.cleanup.Deletion;
import io.lakegate.agent.config.Policy;
import io.lakegate.agent.config.Setting;
import io.lakegate.agent.config.Units;
import io.lakegate.agent.health.TableShape;
import io.lakegate.agent.layout.Advice;
import io.lakegate.agent.layout.Workload;
import io.lakegate.agent.store.MaintenanceEvent.Operation;
import io.lakegate.agent.store.MaintenanceEvent.Trigger;
import io.lakegate.compactor.TableFiles;
import io.lakegate.lake.catalog.TableState;
import io.lakegate.lake.catalog.Tables;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.DataFile;
import org.jspecify.annotations.Nullable;

/**
 * Says what one table's steps would do, by the tests that decide them, and records nothing. It
 * reads manifests only for a table that has work, and only once for each state of it.
 */
public final class TablePlanner {
  /** Until the table has had a rewrite to learn from. */
  private static final double BYTES_PER_SECOND = 30 << 20;

  /** What opening a file or making a commit costs, in bytes read. */
  private static final double OVERHEAD = 1 << 20;

  /** A query that held a snapshot back may have ended by then. */
  private static final Duration MAX_AGE = Duration.ofHours(1);

  private final CleanupSteps cleanup;
  private final RewriteSteps rewriting;
  private volatile @Nullable Known known;

  /** What was found for one state, policy and count of reads. The expiry holds for some time. */
  private record Known(
      List<Object> basis,
      boolean collectable,
      List<PlannedStep> expiry,
      Instant until,
      List<PlannedStep> rewrites) {}

  public TablePlanner(CleanupSteps cleanup, RewriteSteps rewriting) {
    this.rewriting = rewriting;
    this.cleanup = cleanup;
  }

  /** The plan for a metadata file, if it is at hand. Thread-safe, and reads nothing. */
  Optional<List<PlannedStep>> recall(Job job, String metadataFile) {
    return Optional.ofNullable(known)
        .filter(last -> last.basis().equals(basis(job, metadataFile)))
        .filter(last -> job.now().isBefore(last.until()))
        .map(last -> steps(job, last));
  }

  List<PlannedStep> plan(Job job, TableState table) {
    List<Object> basis = basis(job, table.metadata().metadataFileLocation());
    Known last = known;
    if (job.tracked.isLeftToCatalog(job.policy())) {
      return List.of();
    }
    boolean collectable = Deletion.isCollectable(table.metadata());
    Known found =
        new Known(
            basis,
            collectable,
            collectable ? expiry(job, table) : List.of(),
            Collections.min(
                List.of(CleanupSteps.nextToAge(job, table.metadata()), job.now().plus(MAX_AGE))),
            last != null && last.basis().equals(basis) ? last.rewrites() : rewrites(job, table));
    known = found;
    return steps(job, found);
  }

  private static List<Object> basis(Job job, String metadataFile) {
    Policy policy = job.policy();
    return List.of(
        metadataFile,
        policy,
        policy.catalog(),
        job.tracked.isLeftToCatalog(policy),
        job.tracked.reads());
  }

  private static List<PlannedStep> steps(Job job, Known known) {
    List<PlannedStep> steps = new ArrayList<>(known.expiry());
    long orphans = job.tracked.orphanBytes();
    if (orphans > 0 && known.collectable() && job.policy().runs(Setting.REMOVE_ORPHANS)) {
      String reason = "the last sweep found files that belong to no snapshot";
      steps.add(freeing(job, Operation.REMOVE_ORPHANS, reason, orphans));
    }
    steps.addAll(known.rewrites());
    return steps;
  }

  private List<PlannedStep> expiry(Job job, TableState table) {
    int due = job.policy().runs(Setting.EXPIRE_SNAPSHOTS) ? cleanup.due(job, table.table()) : 0;
    return due == 0
        ? List.of()
        : List.of(
            freeing(
                job,
                Operation.EXPIRE_SNAPSHOTS,
                due == 1
                    ? "1 snapshot or ref has expired"
                    : due + " snapshots or refs have expired",
                cleanup.bytesDue(job, table.table())));
  }

  private static PlannedStep freeing(Job job, Operation operation, String reason, long bytes) {
    return new PlannedStep(
        job.table(), operation, reason, 0, bytes, null, 0, (double) bytes / OVERHEAD);
  }

  private List<PlannedStep> rewrites(Job job, TableState table) {
    TableShape shape = job.tracked.shape(table);
    Optional<Workload> hot =
        job.trigger == Trigger.SCHEDULED ? Optional.empty() : CompactionScheduler.hotWorkload(job);
    if (job.policy().runs(Setting.COMPACT)
        && (hot.isPresent() || CompactionScheduler.evenIfCold(job, table, shape))) {
      TableFiles files = TableFiles.read(table.table());
      files.requireRewritable();
      Proposal proposal = CompactionScheduler.propose(job, files, hot);
      if (!proposal.isEmpty()) {
        // It replaces the manifests of its files too.
        return List.of(rewrite(job, proposal));
      }
    }
    if (!job.policy().runs(Setting.REWRITE_MANIFESTS)
        || !StepScheduler.areWorthMerging(shape, job.policy(), false)) {
      return List.of();
    }
    int left = Math.max(1, shape.manifests() - shape.mergeableManifests());
    return List.of(
        new PlannedStep(
            job.table(),
            Operation.REWRITE_MANIFESTS,
            Units.count(shape.manifests(), "manifest") + " fit into " + left,
            0,
            0,
            shape.manifests() / (double) left,
            0,
            shape.mergeableManifests()));
  }

  private PlannedStep rewrite(Job job, Proposal proposal) {
    List<DataFile> files = proposal.plan().files();
    long bytes = rewriting.expectedBytes(job, proposal);
    Advice advice = proposal.advice();
    Double gain = advice == null ? null : advice.recommendation().predictedGain();
    double savedByRead =
        OVERHEAD * (files.size() - proposal.plan().groups().size())
            + (gain == null ? 0 : (double) Tables.bytes(files) * (1 - 1 / Math.max(1, gain)));
    double speed = job.tracked.history().rewriteSpeed().orElse(BYTES_PER_SECOND);
    return new PlannedStep(
        job.table(),
        proposal.operation(),
        proposal.reason(),
        bytes,
        0,
        gain,
        job.policy().costOf(Duration.ofMillis(Math.round(1000 * (double) bytes / speed))),
        savedByRead * (double) (1 + job.tracked.reads()) / ((double) bytes + OVERHEAD));
  }
}
