package io.lakegate.agent.work;

import io.lakegate.agent.config.Setting;
import io.lakegate.agent.config.Units;
import io.lakegate.agent.metadata.ManifestRewrite;
import io.lakegate.agent.metadata.TableStatistics;
import io.lakegate.agent.store.MaintenanceEvent;
import io.lakegate.agent.store.MaintenanceEvent.Figures;
import io.lakegate.agent.store.MaintenanceEvent.Operation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.compactor.DeleteRewrite;
import io.lakegate.compactor.PartitionFiles;
import io.lakegate.compactor.TableFiles;
import io.lakegate.lake.commit.Commit;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.iceberg.ManageSnapshots;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionStatisticsFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.StatisticsFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** The steps that change no data file and delete nothing. Each returns its event. */
public final class MetadataSteps {
  private final WorkBudget budget;

  public MetadataSteps(WorkBudget budget) {
    this.budget = budget;
  }

  /** {@code allowed} says, for a state of the table, which partitions may be touched. */
  public MaintenanceEvent rewriteDeletes(
      Job job, Function<TableFiles, Predicate<PartitionFiles>> allowed, int minInputFiles) {
    return job.run(
        Operation.REWRITE_DELETES,
        report -> {
          Table table = job.load();
          TableFiles files = TableFiles.outline(table);
          DeleteRewrite rewrite = new DeleteRewrite(files, allowed.apply(files), minInputFiles);
          if (rewrite.replaced().isEmpty()) {
            report.nothingToDo("no delete file is dangling or worth merging");
            return;
          }
          report.before = Report.figures(rewrite.replaced());
          report.reason =
              Units.count(rewrite.replaced().size(), "delete file") + " could be merged or dropped";
          if (!job.isDryRun()) {
            DeleteRewrite.Result result = rewrite.run(table, job::inTurn, job.cancellation);
            report.after = Report.figures(result.added());
            report.snapshotId = result.snapshotId();
          }
        });
  }

  /** {@code specId} keeps to one partition spec; null takes all. */
  public MaintenanceEvent rewriteManifests(Job job, @Nullable Integer specId) {
    return job.run(
        Operation.REWRITE_MANIFESTS,
        report -> {
          Table table = job.load();
          if (specId != null && !table.specs().containsKey(specId)) {
            throw new GatewayException(
                ErrorCode.INVALID_PARAMETER_VALUE, "the table has no partition spec " + specId);
          }
          ManifestRewrite rewrite = new ManifestRewrite(table, specId);
          if (rewrite.chosen().isEmpty()) {
            report.nothingToDo("no manifests are worth merging");
            return;
          }
          report.before = figures(rewrite.chosen());
          report.reason =
              rewrite.chosen().size() + " small manifests fit into " + rewrite.expected();
          if (!job.isDryRun()) {
            Snapshot made = rewrite.run(job::inTurn);
            report.snapshotId = made.snapshotId();
            report.after =
                figures(
                    made.dataManifests(table.io()).stream()
                        .filter(
                            manifest -> Objects.equals(manifest.snapshotId(), made.snapshotId()))
                        .toList());
          }
        });
  }

  /**
   * Writes theta sketches.
   *
   * @param snapshotId null for the current snapshot
   * @param columns empty for all
   * @return the file's location; empty in a dry run, or if there is nothing to sketch
   */
  public Optional<String> sketchColumns(Job job, @Nullable Long snapshotId, List<String> columns) {
    return statistics(
        job,
        snapshotId,
        (statistics, report) -> {
          List<NestedField> chosen = statistics.columns(columns);
          if (chosen.isEmpty()) {
            report.nothingToDo("no column has a type that can be sketched");
            return Optional.empty();
          }
          Optional<StatisticsFile> existing = statistics.existingSketches(chosen);
          if (existing.isPresent()) {
            report.nothingToDo("the snapshot has its sketches");
            return existing.map(StatisticsFile::path);
          }
          long bytes = statistics.bytesToRead(chosen);
          report.reason =
              "sketches of "
                  + Units.count(chosen.size(), "column")
                  + ", from "
                  + Units.size(bytes)
                  + " of data";
          if (job.isDryRun()) {
            return Optional.empty();
          }
          budget.spend(job, bytes);
          StatisticsFile file = statistics.writeSketches(chosen, job.cancellation);
          report.after = new Figures(1, file.fileSizeInBytes(), 0);
          return Optional.of(file.path());
        });
  }

  /** Writes partition statistics. Takes and returns the same as {@link #sketchColumns}. */
  public Optional<String> countPartitions(Job job, @Nullable Long snapshotId) {
    return statistics(
        job,
        snapshotId,
        (statistics, report) -> {
          if (!statistics.isPartitioned()) {
            throw new GatewayException(
                ErrorCode.INVALID_PARAMETER_VALUE, "the table is not partitioned");
          }
          report.reason = "partition statistics";
          Optional<PartitionStatisticsFile> file =
              job.isDryRun() ? Optional.empty() : statistics.writePartitions();
          file.ifPresent(written -> report.after = new Figures(1, written.fileSizeInBytes(), 0));
          return file.map(PartitionStatisticsFile::path);
        });
  }

  /** Commits a change to the table's refs, which {@code change} makes and describes. */
  public static void changeRefs(Job job, BiFunction<Table, ManageSnapshots, String> change) {
    job.run(
        Operation.CHANGE_REF,
        report ->
            job.inTurn(
                () ->
                    Commit.run(
                        job.load(),
                        table -> {
                          ManageSnapshots refs = table.manageSnapshots();
                          try {
                            report.reason = change.apply(table, refs);
                          } catch (IllegalArgumentException | ValidationException e) {
                            throw new GatewayException(
                                ErrorCode.INVALID_PARAMETER_VALUE,
                                String.valueOf(e.getMessage()),
                                e);
                          }
                          if (!job.isDryRun()) {
                            refs.commit();
                          }
                          return true;
                        })));
  }

  /** Records that the table has just been added to its catalog. */
  public static void noteRegistered(Job job, String metadataFile) {
    job.run(Operation.REGISTER, report -> report.reason = "registered from " + metadataFile);
  }

  private static Optional<String> statistics(
      Job job,
      @Nullable Long snapshotId,
      BiFunction<TableStatistics, Report, Optional<String>> work) {
    return job.step(
        Operation.STATISTICS,
        report -> {
          Table table = job.load();
          Snapshot snapshot =
              snapshotId == null ? table.currentSnapshot() : table.snapshot(snapshotId);
          if (snapshot != null) {
            return work.apply(new TableStatistics(table, snapshot, job::inTurn), report);
          } else if (snapshotId != null) {
            throw new GatewayException(
                ErrorCode.UNDEFINED_OBJECT, "the table has no snapshot " + snapshotId);
          }
          report.nothingToDo("the table has no snapshot");
          return Optional.empty();
        });
  }

  /** Sketches and partition statistics, if the policy asks for them. */
  void refreshStatistics(Job job) {
    if (job.policy().get(Setting.STATISTICS)) {
      sketchColumns(job, null, List.of());
      if (job.load().spec().isPartitioned()) {
        countPartitions(job, null);
      }
    }
  }

  private static Figures figures(List<ManifestFile> manifests) {
    return new Figures(
        manifests.size(), manifests.stream().mapToLong(ManifestFile::length).sum(), 0);
  }
}
