package io.lakegate.agent.procedure;

import io.lakegate.agent.store.MaintenanceEvent;
import io.lakegate.agent.store.MaintenanceEvent.Figures;
import io.lakegate.agent.work.Job;
import io.lakegate.agent.work.RewriteSteps;
import io.lakegate.agent.work.Steps;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.type.DataType;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.iceberg.DataFile;
import org.jspecify.annotations.Nullable;

/** The procedures that write files. */
final class RewriteProcedures {
  static final List<Procedure> ALL =
      List.of(
          new Procedure(
              "rewrite_data_files",
              Procedure.parameters("table strategy sort_order options where"),
              Procedure.columns(
                  DataType.BIGINT,
                  "rewritten_data_files_count added_data_files_count rewritten_bytes_count failed_data_files_count removed_delete_files_count"),
              RewriteProcedures::rewriteDataFiles),
          new Procedure(
              "rewrite_position_delete_files",
              Procedure.parameters("table options where"),
              Procedure.columns(
                  DataType.BIGINT,
                  "rewritten_delete_files_count added_delete_files_count rewritten_bytes_count added_bytes_count"),
              RewriteProcedures::rewriteDeleteFiles),
          new Procedure(
              "rewrite_manifests",
              Procedure.parameters("table use_caching spec_id"),
              Procedure.columns(DataType.BIGINT, "rewritten_manifests_count added_manifests_count"),
              RewriteProcedures::rewriteManifests),
          new Procedure(
              "compute_table_stats",
              Procedure.parameters("table snapshot_id columns"),
              Procedure.columns(DataType.TEXT, "statistics_file"),
              (steps, job, arguments) ->
                  rows(
                      steps
                          .metadata()
                          .sketchColumns(
                              job,
                              arguments.number("snapshot_id").orElse(null),
                              arguments.texts("columns")))),
          new Procedure(
              "compute_partition_stats",
              Procedure.parameters("table snapshot_id"),
              Procedure.columns(DataType.TEXT, "partition_statistics_file"),
              (steps, job, arguments) ->
                  rows(
                      steps
                          .metadata()
                          .countPartitions(job, arguments.number("snapshot_id").orElse(null)))));

  private RewriteProcedures() {}

  private static List<List<@Nullable Object>> rewriteDataFiles(
      Steps steps, Job job, Arguments arguments) {
    RewriteRequest request = new RewriteRequest(job, arguments);
    RewriteSteps.Totals totals = steps.rewrite().all(job, request::propose);
    long removedDeletes = totals.removedDeletes();
    if (request.removesDanglingDeletes()) {
      removedDeletes +=
          steps.metadata().rewriteDeletes(job, files -> partition -> false, 1).before().files();
    }
    return Procedure.row(
        totals.files(), totals.addedFiles(), totals.bytes(), totals.failedFiles(), removedDeletes);
  }

  private static List<List<@Nullable Object>> rewriteDeleteFiles(
      Steps steps, Job job, Arguments arguments) {
    Arguments options = arguments.options("rewrite-all", "min-input-files");
    int minInputFiles =
        options.flag("rewrite-all").orElse(false)
            ? 1
            : options.count("min-input-files", 1).orElse(2);
    Optional<ScanFilter> where = arguments.where(job.table());
    MaintenanceEvent event =
        steps
            .metadata()
            .rewriteDeletes(
                job,
                files -> {
                  Predicate<DataFile> matches = RewriteRequest.matcher(files.table(), where);
                  return partition -> partition.files().stream().anyMatch(matches);
                },
                minInputFiles);
    return Procedure.row(
        event.before().files(), after(event).files(), event.before().bytes(), after(event).bytes());
  }

  private static List<List<@Nullable Object>> rewriteManifests(
      Steps steps, Job job, Arguments arguments) {
    if (arguments.flag("use_caching").orElse(false)) {
      arguments.refuse("use_caching");
    }
    MaintenanceEvent event =
        steps.metadata().rewriteManifests(job, arguments.count("spec_id", 0).orElse(null));
    return Procedure.row(event.before().files(), after(event).files());
  }

  private static Figures after(MaintenanceEvent event) {
    return Objects.requireNonNullElse(event.after(), Figures.NONE);
  }

  private static List<List<@Nullable Object>> rows(Optional<String> file) {
    return file.isPresent() ? Procedure.row(file.get()) : List.of();
  }
}
