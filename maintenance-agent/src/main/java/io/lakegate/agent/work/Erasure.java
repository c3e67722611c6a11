package io.lakegate.agent.work;

import io.lakegate.agent.cleanup.DeletedRows;
import io.lakegate.agent.cleanup.Deletion;
import io.lakegate.agent.cleanup.Retention;
import io.lakegate.agent.health.Insight;
import io.lakegate.agent.health.Severity;
import io.lakegate.agent.metadata.ManifestScrub;
import io.lakegate.agent.store.MaintenanceEvent.Figures;
import io.lakegate.agent.store.MaintenanceEvent.Operation;
import io.lakegate.lake.catalog.TableState;
import io.lakegate.lake.catalog.Tables;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.TableMetadata;

/**
 * Carries out one table's {@code erase-within}. Deletes are applied, and then the snapshots before
 * them expire. Each stage waits, so that a mistaken delete can be undone for a while.
 */
final class Erasure {
  private final Steps steps;

  /** A stream of deletes never leaves the table without delete files. */
  private Instant appliedAt = Instant.EPOCH;

  /** The table as it was when no expiry had left anything behind. */
  private Set<Long> finishedIds = Set.of();

  private Instant finishedAt = Instant.EPOCH;

  Erasure(Steps steps) {
    this.steps = steps;
  }

  /** Rewrites every data file that has deletes, busy or not, and drops the spent delete files. */
  void applyDeletes(Job job, TableState table, Duration stage) {
    Instant now = job.now();
    Optional<Instant> since = new DeletedRows(table.metadata()).inLiveFilesSince();
    if (since.isEmpty()
        || Collections.max(List.of(since.get(), appliedAt)).plus(stage).isAfter(now)) {
      return;
    }
    boolean applied = false;
    try {
      RewriteSteps.Totals totals =
          steps.rewrite().all(job, files -> Proposal.ofDeletes(files, job.policy()));
      steps.metadata().rewriteDeletes(job, files -> partition -> false, Integer.MAX_VALUE);
      applied = totals.failedFiles() == 0;
    } finally {
      appliedAt = applied ? now : appliedAt;
      job.tracked.noteDeletesStuck(!applied);
    }
  }

  /**
   * Follows the first stage at once, if this job has had one, so that the snapshots before it are
   * gone by the end of the second.
   */
  void scrubManifests(Job job, TableState table, Duration stage) {
    boolean due =
        new DeletedRows(table.metadata())
            .inManifestsSince()
            .filter(since -> !since.plus(stage).isAfter(job.now()) || !job.events().isEmpty())
            .isPresent();
    if (due && !ManifestScrub.needed(table.table()).isEmpty()) {
      job.run(
          Operation.REWRITE_MANIFESTS,
          report -> {
            report.reason = "erase-within needs the bounds of removed files to go";
            report.snapshotId = ManifestScrub.run(job.load(), job::inTurn).snapshotId();
            report.after = Figures.NONE;
          });
    }
  }

  /** Looks after the start, and whenever a snapshot or a parent of one has gone. */
  void finishExpiries(Job job, TableState table) {
    TableMetadata metadata = table.metadata();
    Set<Long> ids = new HashSet<>();
    metadata.snapshots().forEach(snapshot -> ids.add(snapshot.snapshotId()));
    boolean lost =
        finishedAt.equals(Instant.EPOCH)
            || !ids.containsAll(finishedIds)
            || metadata.snapshots().stream()
                .filter(each -> !finishedIds.contains(each.snapshotId()))
                .anyMatch(each -> each.parentId() != null && !ids.contains(each.parentId()));
    if (!lost || steps.cleanup().finishExpiries(job, finishedAt)) {
      finishedIds = ids;
      finishedAt = Instant.ofEpochMilli(metadata.lastUpdatedMillis());
    }
  }

  void expireHolders(Job job, TableState table, Duration stage) {
    Instant removedBy = job.now().minus(stage);
    if (!new DeletedRows(table.metadata()).holders(removedBy).isEmpty()) {
      steps
          .cleanup()
          .expire(
              job,
              Operation.ERASE,
              newest ->
                  new Retention(
                      Instant.EPOCH,
                      1,
                      new DeletedRows(Tables.metadata(newest)).holders(removedBy),
                      false));
    }
  }

  /** What keeps the deadline from being met, as soon as that can be known. */
  static Optional<Insight> obstacle(
      TableMetadata table, Duration stage, Instant now, boolean stuck) {
    DeletedRows deleted = new DeletedRows(table);
    List<String> refs = deleted.keptByRefs();
    if (!Deletion.isCollectable(table)) {
      return critical(
          "Deleted rows cannot be erased, since gc.enabled is false or the table is encrypted.",
          "Set gc.enabled to true if no other table has its files, or erase them with another tool.");
    } else if (!refs.isEmpty()) {
      return critical(
          "Rows that main has deleted may still be in " + String.join(", ", refs) + ".",
          "Drop these tags or branches, so that erase-within can be met.");
    } else if (stuck && deleted.inLiveFilesSince().isPresent()) {
      return critical(
          "Deleted rows cannot be erased, since the rewrite that applies the deletes has failed.",
          "Look for the cause in system.maintenance_events.");
    }
    return deleted
        .inHistorySince()
        .filter(since -> since.plus(stage.multipliedBy(2)).isBefore(now))
        .flatMap(
            since ->
                critical(
                    "Rows that were deleted at "
                        + since.truncatedTo(ChronoUnit.SECONDS)
                        + " have not been erased yet.",
                    "Resume maintenance if it is paused, or look for the cause in system.maintenance_events."));
  }

  private static Optional<Insight> critical(String cause, String remedy) {
    return Optional.of(new Insight(Insight.Kind.ERASURE, Severity.CRITICAL, cause, remedy));
  }
}
