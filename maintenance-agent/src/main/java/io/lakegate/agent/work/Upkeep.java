package io.lakegate.agent.work;

import io.lakegate.agent.config.Units;
import io.lakegate.agent.metadata.ManifestRewrite;
import io.lakegate.agent.metadata.TableStatistics;
import io.lakegate.agent.store.MaintenanceEvent;
import io.lakegate.agent.store.MaintenanceEvent.Figures;
import io.lakegate.agent.store.MaintenanceEvent.Operation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.compactor.CommitGuard;
import io.lakegate.compactor.DeleteRewrite;
import io.lakegate.compactor.PartitionFiles;
import io.lakegate.compactor.TableFiles;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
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
public final class Upkeep {
  private final Job job;

  public Upkeep(Job job) {
    this.job = job;
  }

  /** {@code allowed} says, for a state of the table, which partitions may be touched. */
  public MaintenanceEvent rewriteDeletes(
      Function<TableFiles, Predicate<PartitionFiles>> allowed, int minInputFiles) {
    return run(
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
  public MaintenanceEvent rewriteManifests(@Nullable Integer specId) {
    return run(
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
  public Optional<String> sketchColumns(@Nullable Long snapshotId, List<String> columns) {
    return statistics(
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
          job.shop.bytes.spend(job.isCall() ? 0 : bytes);
          StatisticsFile file = statistics.writeSketches(chosen, job.cancellation);
          report.after = new Figures(1, file.fileSizeInBytes(), 0);
          return Optional.of(file.path());
        });
  }

  /** Writes partition statistics. Takes and returns the same as {@link #sketchColumns}. */
  public Optional<String> countPartitions(@Nullable Long snapshotId) {
    return statistics(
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
  public void changeRefs(BiFunction<Table, ManageSnapshots, String> change) {
    run(
        Operation.CHANGE_REF,
        report ->
            job.inTurn(
                () ->
                    new CommitGuard(job.load())
                        .run(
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
                            })));
  }

  /** Records that the table has just been added to its catalog. */
  public void noteRegistered(String metadataFile) {
    run(Operation.REGISTER, report -> report.reason = "registered from " + metadataFile);
  }

  private Optional<String> statistics(
      @Nullable Long snapshotId, BiFunction<TableStatistics, Report, Optional<String>> work) {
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

  private MaintenanceEvent run(Operation operation, Consumer<Report> work) {
    job.step(
        operation,
        report -> {
          work.accept(report);
          return report;
        });
    return job.lastEvent();
  }

  private static Figures figures(List<ManifestFile> manifests) {
    return new Figures(
        manifests.size(), manifests.stream().mapToLong(ManifestFile::length).sum(), 0);
  }
}
