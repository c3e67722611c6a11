package io.lakegate.agent.procedure;

import io.lakegate.agent.cleanup.Deletion;
import io.lakegate.agent.cleanup.Retention;
import io.lakegate.agent.cleanup.StoredFile.Kind;
import io.lakegate.agent.config.Setting;
import io.lakegate.agent.store.MaintenanceEvent;
import io.lakegate.agent.store.MaintenanceEvent.Figures;
import io.lakegate.agent.work.CleanupSteps;
import io.lakegate.agent.work.Job;
import io.lakegate.agent.work.Steps;
import io.lakegate.api.type.DataType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/** The procedures that delete files, and the one that runs the whole sequence. */
final class CleanupProcedures {
  static final List<Procedure> ALL =
      List.of(
          new Procedure(
              "expire_snapshots",
              Procedure.parameters(
                  "table older_than retain_last max_concurrent_deletes stream_results snapshot_ids clean_expired_metadata"),
              Procedure.columns(
                  DataType.BIGINT,
                  "deleted_data_files_count deleted_position_delete_files_count deleted_equality_delete_files_count"
                      + " deleted_manifest_files_count deleted_manifest_lists_count deleted_statistics_files_count"),
              CleanupProcedures::expireSnapshots),
          new Procedure(
              "remove_orphan_files",
              Procedure.parameters(
                  "table older_than location dry_run max_concurrent_deletes file_list_view equal_schemes"
                      + " equal_authorities prefix_mismatch_mode prefix_listing stream_results max_percent"),
              Procedure.columns(DataType.TEXT, "orphan_file_location"),
              CleanupProcedures::removeOrphanFiles),
          new Procedure(
              "maintain",
              Procedure.parameters("table"),
              Stream.concat(
                      Procedure.columns(DataType.TEXT, "operation status reason").stream(),
                      Procedure.columns(
                          DataType.BIGINT, "files_before files_after bytes_before bytes_after")
                          .stream())
                  .toList(),
              (steps, job, arguments) -> maintain(steps, job)));

  private CleanupProcedures() {}

  private static List<List<@Nullable Object>> expireSnapshots(
      Steps steps, Job job, Arguments arguments) {
    arguments.refuse("stream_results");
    arguments.count("max_concurrent_deletes", 1); // Files go one at a time, which meets any bound.
    Optional<Instant> olderThan = arguments.time("older_than");
    Optional<Integer> retainLast = arguments.count("retain_last", 1);
    Set<Long> ids = Set.copyOf(arguments.numbers("snapshot_ids"));
    boolean cleanMetadata = arguments.flag("clean_expired_metadata").orElse(false);

    Deletion deletion =
        steps
            .cleanup()
            .expireSnapshots(
                job,
                table -> {
                  ids.forEach(id -> RefProcedures.existing(table, id));
                  Retention policy = CleanupSteps.retention(job, table);
                  // Whoever names a time means it, so only a count that someone has set holds
                  // against
                  // it.
                  int floor =
                      Math.max(
                          job.policy().find(Setting.KEEP_SNAPSHOTS).orElse(1),
                          PropertyUtil.propertyAsInt(
                              table.properties(), TableProperties.MIN_SNAPSHOTS_TO_KEEP, 1));
                  return new Retention(
                      olderThan.orElse(ids.isEmpty() ? policy.olderThan() : Instant.EPOCH),
                      retainLast.orElse(olderThan.isPresent() ? floor : policy.retainLast()),
                      ids,
                      cleanMetadata,
                      ids.isEmpty() ? policy.refsOlderThan() : Instant.EPOCH);
                });
    return Procedure.row(
        deletion.count(Kind.DATA),
        deletion.count(Kind.POSITION_DELETES),
        deletion.count(Kind.EQUALITY_DELETES),
        deletion.count(Kind.MANIFEST),
        deletion.count(Kind.MANIFEST_LIST),
        deletion.count(Kind.STATISTICS));
  }

  private static List<List<@Nullable Object>> removeOrphanFiles(
      Steps steps, Job job, Arguments arguments) {
    arguments.refuse("file_list_view", "equal_schemes", "equal_authorities", "stream_results");
    arguments.count("max_concurrent_deletes", 1);
    if (!arguments.text("prefix_mismatch_mode").orElse("error").equalsIgnoreCase("error")) {
      arguments.refuse("prefix_mismatch_mode");
    }
    if (!arguments.flag("prefix_listing").orElse(true)) {
      arguments.refuse("prefix_listing");
    }
    Deletion deletion =
        steps
            .cleanup()
            .removeOrphans(
                job,
                arguments
                    .time("older_than")
                    .orElse(job.now().minus(job.policy().get(Setting.ORPHAN_AGE))),
                arguments.text("location").orElse(null),
                arguments
                    .number("max_percent", 0, 100)
                    .map(percent -> percent / 100.0)
                    .orElse(job.policy().get(Setting.MAX_ORPHAN_SHARE).share()));
    return deletion.files().stream()
        .flatMap(file -> Procedure.row(file.location()).stream())
        .toList();
  }

  private static List<List<@Nullable Object>> maintain(Steps steps, Job job) {
    steps.runAll(job);
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (MaintenanceEvent event : job.events()) {
      Figures after = event.after();
      rows.addAll(
          Procedure.row(
              event.operation().label(),
              event.status().label(),
              event.reason(),
              event.before().files(),
              after == null ? null : after.files(),
              event.before().bytes(),
              after == null ? null : after.bytes()));
    }
    return rows;
  }
}
