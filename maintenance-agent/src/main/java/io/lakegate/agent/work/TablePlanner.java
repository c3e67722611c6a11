package io.lakegate.agent.work;

import io.lakegate.agent.cleanup.Deletion;
import io.lakegate.agent.cleanup.SnapshotExpiry;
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
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.DataFile;

/**
 * Says what one table's steps would do, by the tests that decide them, and records nothing. It
 * reads manifests only for a table that has work, and only once for each state of it.
 */
public final class TablePlanner {
  /** Until the table has had a rewrite to learn from. */
  private static final double BYTES_PER_SECOND = 30 << 20;

  /** What opening a file or making a commit costs, in bytes read. */
  private static final double OVERHEAD = 1 << 20;

  private final CleanupSteps cleanup;
  private List<Object> rewritesOf = List.of();
  private List<PlannedStep> rewrites = List.of();

  public TablePlanner(CleanupSteps cleanup) {
    this.cleanup = cleanup;
  }

  List<PlannedStep> plan(Job job, TableState table) {
    List<PlannedStep> steps = new ArrayList<>();
    if (Deletion.isCollectable(table.metadata())) {
      SnapshotExpiry.Due due = cleanup.due(job, table.table());
      if (due.count() > 0 && job.policy().runs(Setting.EXPIRE_SNAPSHOTS)) {
        String reason = due.count() + " snapshots or refs have expired";
        steps.add(freeing(job, Operation.EXPIRE_SNAPSHOTS, reason, due.bytes()));
      }
      long orphans = job.tracked.orphanBytes();
      if (orphans > 0) {
        String reason = "the last sweep found files that belong to no snapshot";
        steps.add(freeing(job, Operation.REMOVE_ORPHANS, reason, orphans));
      }
    }
    List<Object> version =
        List.of(table.metadata().metadataFileLocation(), job.policy(), job.tracked.reads());
    if (!version.equals(rewritesOf)) {
      rewrites = rewrites(job, table);
      rewritesOf = version;
    }
    steps.addAll(rewrites);
    return steps;
  }

  private static PlannedStep freeing(Job job, Operation operation, String reason, long bytes) {
    return new PlannedStep(
        job.table(), operation, reason, 0, bytes, null, 0, (double) bytes / OVERHEAD);
  }

  private static List<PlannedStep> rewrites(Job job, TableState table) {
    TableShape shape = job.tracked.shape(table);
    Optional<Workload> hot =
        job.trigger == Trigger.SCHEDULED ? Optional.empty() : CompactionScheduler.hotWorkload(job);
    if (hot.isPresent() || CompactionScheduler.evenIfCold(job, shape)) {
      TableFiles files = TableFiles.read(table.table());
      files.requireRewritable();
      Proposal proposal = CompactionScheduler.propose(job, files, hot);
      if (!proposal.isEmpty()) {
        // It replaces the manifests of its files too.
        return List.of(rewrite(job, proposal));
      }
    }
    if (!StepScheduler.areWorthMerging(shape, job.policy(), false)) {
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

  private static PlannedStep rewrite(Job job, Proposal proposal) {
    List<DataFile> files = proposal.plan().files();
    long bytes = Tables.bytes(files);
    Advice advice = proposal.advice();
    Double gain = advice == null ? null : advice.recommendation().predictedGain();
    double savedByRead =
        OVERHEAD * (files.size() - proposal.plan().groups().size())
            + (gain == null ? 0 : (double) bytes * (1 - 1 / Math.max(1, gain)));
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
