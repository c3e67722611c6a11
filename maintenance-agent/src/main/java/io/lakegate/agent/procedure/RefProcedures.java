package io.lakegate.agent.procedure;

import io.lakegate.agent.work.Job;
import io.lakegate.agent.work.MetadataSteps;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/** The procedures that tag, branch and roll back. They touch no file but the table's metadata. */
final class RefProcedures {
  private static final List<Column> MOVED =
      Procedure.columns(DataType.BIGINT, "previous_snapshot_id current_snapshot_id");
  private static final List<Column> REF =
      List.of(new Column("name", DataType.TEXT), new Column("snapshot_id", DataType.BIGINT));
  private static final long MAX_DAYS = 36_500;

  static final List<Procedure> ALL =
      List.of(
          new Procedure(
              "rollback_to_snapshot",
              Procedure.parameters("table snapshot_id"),
              MOVED,
              (steps, job, arguments) ->
                  moveMain(
                      job,
                      table ->
                          ancestor(table, arguments.required("snapshot_id", Arguments::number)))),
          new Procedure(
              "rollback_to_timestamp",
              Procedure.parameters("table timestamp"),
              MOVED,
              (steps, job, arguments) ->
                  moveMain(
                      job, table -> asOf(table, arguments.required("timestamp", Arguments::time)))),
          new Procedure(
              "set_current_snapshot",
              Procedure.parameters("table snapshot_id ref"),
              MOVED,
              (steps, job, arguments) -> moveMain(job, table -> named(table, arguments))),
          new Procedure(
              "fast_forward",
              Procedure.parameters("table branch to"),
              List.of(
                  new Column("branch_updated", DataType.TEXT),
                  new Column("previous_ref", DataType.BIGINT),
                  new Column("updated_ref", DataType.BIGINT)),
              (steps, job, arguments) -> fastForward(job, arguments)),
          new Procedure(
              "create_tag",
              Procedure.parameters("table tag snapshot_id retain_days"),
              REF,
              (steps, job, arguments) -> create(job, arguments, "tag")),
          new Procedure(
              "create_branch",
              Procedure.parameters("table branch snapshot_id retain_days"),
              REF,
              (steps, job, arguments) -> create(job, arguments, "branch")),
          new Procedure(
              "drop_tag",
              Procedure.parameters("table tag"),
              REF,
              (steps, job, arguments) -> drop(job, arguments, "tag")),
          new Procedure(
              "drop_branch",
              Procedure.parameters("table branch"),
              REF,
              (steps, job, arguments) -> drop(job, arguments, "branch")));

  private RefProcedures() {}

  private static List<List<@Nullable Object>> moveMain(Job job, ToLongFunction<Table> target) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    MetadataSteps.changeRefs(
        job,
        (table, refs) -> {
          long to = target.applyAsLong(table);
          Long from = idOf(table, SnapshotRef.MAIN_BRANCH);
          refs.setCurrentSnapshot(to);
          rows.addAll(Procedure.row(from, to));
          return "main moved from snapshot " + from + " to " + to;
        });
    return rows;
  }

  private static List<List<@Nullable Object>> fastForward(Job job, Arguments arguments) {
    String branch = arguments.required("branch", Arguments::text);
    String to = arguments.required("to", Arguments::text);
    List<List<@Nullable Object>> rows = new ArrayList<>();
    MetadataSteps.changeRefs(
        job,
        (table, refs) -> {
          rows.addAll(Procedure.row(branch, idOf(table, branch), ref(table, to).snapshotId()));
          refs.fastForwardBranch(branch, to);
          return "branch " + branch + " moved forward to " + to;
        });
    return rows;
  }

  private static List<List<@Nullable Object>> create(Job job, Arguments arguments, String kind) {
    String name = arguments.required(kind, Arguments::text);
    if (name.isBlank() || name.equals(SnapshotRef.MAIN_BRANCH)) {
      throw Arguments.invalid("a new " + kind + " cannot be named \"" + name + "\"");
    }
    List<List<@Nullable Object>> rows = new ArrayList<>();
    MetadataSteps.changeRefs(
        job,
        (table, refs) -> {
          long id =
              existing(
                  table,
                  arguments
                      .number("snapshot_id")
                      .orElseGet(() -> ref(table, SnapshotRef.MAIN_BRANCH).snapshotId()));
          if (kind.equals("tag")) {
            refs.createTag(name, id);
          } else {
            refs.createBranch(name, id);
          }
          // Iceberg counts a ref's age from its snapshot's time, but a caller counts from now.
          long age = Math.max(0, job.now().toEpochMilli() - table.snapshot(id).timestampMillis());
          arguments
              .number("retain_days", 1, MAX_DAYS)
              .ifPresent(days -> refs.setMaxRefAgeMs(name, age + Duration.ofDays(days).toMillis()));
          rows.addAll(Procedure.row(name, id));
          return kind + " " + name + " made at snapshot " + id;
        });
    return rows;
  }

  private static List<List<@Nullable Object>> drop(Job job, Arguments arguments, String kind) {
    String name = arguments.required(kind, Arguments::text);
    List<List<@Nullable Object>> rows = new ArrayList<>();
    MetadataSteps.changeRefs(
        job,
        (table, refs) -> {
          long id = ref(table, name).snapshotId();
          if (kind.equals("tag")) {
            refs.removeTag(name);
          } else {
            refs.removeBranch(name);
          }
          rows.addAll(Procedure.row(name, id));
          return kind + " " + name + " dropped from snapshot " + id;
        });
    return rows;
  }

  static long existing(Table table, long snapshotId) {
    if (table.snapshot(snapshotId) == null) {
      throw new GatewayException(
          ErrorCode.UNDEFINED_OBJECT, "the table has no snapshot " + snapshotId);
    }
    return snapshotId;
  }

  private static long ancestor(Table table, long snapshotId) {
    if (!SnapshotUtil.currentAncestorIds(table).contains(existing(table, snapshotId))) {
      throw Arguments.invalid("snapshot " + snapshotId + " is not an ancestor of the current one")
          .withHint("set_current_snapshot moves to any snapshot.");
    }
    return snapshotId;
  }

  private static long asOf(Table table, Instant time) {
    for (Snapshot snapshot : SnapshotUtil.currentAncestors(table)) {
      if (!Instant.ofEpochMilli(snapshot.timestampMillis()).isAfter(time)) {
        return snapshot.snapshotId();
      }
    }
    throw new GatewayException(
        ErrorCode.UNDEFINED_OBJECT, "the table has no snapshot as old as " + time);
  }

  private static long named(Table table, Arguments arguments) {
    Optional<Long> id = arguments.number("snapshot_id");
    Optional<String> ref = arguments.text("ref");
    if (id.isPresent() == ref.isPresent()) {
      throw Arguments.invalid("set_current_snapshot needs either snapshot_id or ref");
    }
    return id.isPresent() ? existing(table, id.get()) : ref(table, ref.orElseThrow()).snapshotId();
  }

  private static SnapshotRef ref(Table table, String name) {
    SnapshotRef ref = table.refs().get(name);
    if (ref == null) {
      throw new GatewayException(
          ErrorCode.UNDEFINED_OBJECT,
          name.equals(SnapshotRef.MAIN_BRANCH)
              ? "the table has no snapshot yet"
              : "the table has no branch or tag \"" + name + "\"");
    }
    return ref;
  }

  private static @Nullable Long idOf(Table table, String name) {
    SnapshotRef ref = table.refs().get(name);
    return ref == null ? null : ref.snapshotId();
  }
}
