package io.lakegate.agent.work;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.lakegate.agent.config.Setting;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.compactor.Compactor;
import io.lakegate.compactor.FileGroup;
import io.lakegate.compactor.RewritePlan;
import io.lakegate.compactor.RewriteResult;
import io.lakegate.compactor.TableFiles;
import io.lakegate.lake.catalog.Tables;
import io.lakegate.lake.layout.TableLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.SnapshotUtil;

/** Has Trino run the rewrites that are above a policy's size. */
public final class HandOff {
  /**
   * The id of the sort order, a colon, and the sequence numbers of Trino's commits under it. Trino
   * does not mark its files as sorted, so without this they would be handed back for ever.
   */
  private static final String COMMITS = "lakegate.hand-off.commits";

  private static final int REMEMBERED_COMMITS = 1000;

  private final Compactor compactor;
  private final Supplier<RewriteCluster> cluster;

  public HandOff(Compactor compactor, Supplier<RewriteCluster> cluster) {
    this.compactor = compactor;
    this.cluster = cluster;
  }

  /** Leaves out the files that Trino has already made as good as it can. */
  Proposal withoutItsOutput(Job job, Proposal proposal) {
    RewritePlan plan = proposal.plan();
    Set<String> commits = Set.copyOf(commits(plan.start().table()));
    if (proposal.isRequested()
        || plan.declaresLayout()
        || commits.isEmpty()
        || size(job).isEmpty()) {
      return proposal;
    }
    List<FileGroup> groups = new ArrayList<>();
    for (FileGroup group : plan.groups()) {
      FileGroup rest =
          only(
              group,
              file ->
                  !commits.contains(String.valueOf(file.fileSequenceNumber()))
                      || file.fileSizeInBytes() < group.layout().fileSize() / 3
                      || !plan.start().deletesOf(file).isEmpty());
      int files = rest.input().files().size();
      if (files == group.input().files().size()
          || files >= job.policy().get(Setting.MIN_INPUT_FILES)
          || !plan.start().deletesOf(rest.input().files()).isEmpty()) {
        groups.add(rest);
      }
    }
    return proposal.with(groups);
  }

  private static Optional<Long> size(Job job) {
    return job.policy().find(Setting.HAND_OFF_ABOVE);
  }

  /** Empty if the rewrite is left to this machine. */
  Optional<RewriteResult> run(Job job, RewritePlan plan, long bytes, Report report) {
    if (size(job).filter(size -> bytes > size).isEmpty() || !trinoCanWrite(plan)) {
      return Optional.empty();
    }
    Optional<RewriteCluster.Optimizer> engine = cluster.get().optimizerOf(job.table());
    if (engine.isEmpty()) {
      report.reason += "; done here, since no Trino engine that can change the table is up";
      return Optional.empty();
    } else if (plan.declaresLayout()) {
      compactor.declare(job.table(), job.load(), plan);
    }
    engine.get().optimize(plan.files().stream().map(DataFile::location).toList(), job.cancellation);
    report.reason += "; handed to " + engine.get().name();
    return Optional.of(result(job, plan));
  }

  /**
   * Trino writes no curve, sorts only by plain columns, and passes over a partition's lone file.
   * Version 1 has no sequence numbers to remember its commits by.
   */
  private static boolean trinoCanWrite(RewritePlan plan) {
    TableLayout layout = plan.layout();
    return layout.curve() == null
        && layout.bloomColumns().isEmpty()
        && layout.order().fields().stream().allMatch(field -> field.transform().isIdentity())
        && layout.keyColumns().stream()
            .allMatch(id -> layout.order().schema().asStruct().field(id) != null)
        && (plan.declaresLayout() || layout.order().sameOrder(plan.start().table().sortOrder()))
        && plan.branch().equals(SnapshotRef.MAIN_BRANCH)
        && plan.start().metadata().formatVersion() > 1
        && plan.groups().stream().anyMatch(group -> group.input().files().size() > 1);
  }

  private static RewriteResult result(Job job, RewritePlan plan) {
    Table table = job.load();
    long start = plan.start().table().currentSnapshot().sequenceNumber();
    List<Snapshot> made = new ArrayList<>();
    for (Snapshot snapshot : SnapshotUtil.currentAncestors(table)) {
      if (snapshot.sequenceNumber() > start
          && DataOperations.REPLACE.equals(snapshot.operation())
          && snapshot.summary().containsKey("trino_query_id")) {
        made.add(snapshot);
      }
    }
    if (made.isEmpty()) {
      throw new GatewayException(
          ErrorCode.COMMIT_CONFLICT, "Trino found none of the files to rewrite");
    }
    requireSameRows(plan, made);
    remember(job, table, made);
    Set<Long> numbers = made.stream().map(Snapshot::sequenceNumber).collect(toSet());
    List<DataFile> live = TableFiles.outline(table).files();
    Set<String> kept = Tables.locations(live);
    return new RewriteResult(
        made.get(0).snapshotId(),
        plan.with(
            plan.groups().stream()
                .map(group -> only(group, file -> !kept.contains(file.location())))
                .toList()),
        live.stream().filter(file -> numbers.contains(file.fileSequenceNumber())).toList(),
        (int) Tables.count(made, SnapshotSummary.REMOVED_DELETE_FILES_PROP),
        List.of());
  }

  /** Trino has committed by now, so this can only report. Deletes would make the counts differ. */
  private static void requireSameRows(RewritePlan plan, List<Snapshot> made) {
    long removed = Tables.count(made, SnapshotSummary.DELETED_RECORDS_PROP);
    long added = Tables.count(made, SnapshotSummary.ADDED_RECORDS_PROP);
    boolean deletes =
        !plan.start().deletesOf(plan.files()).isEmpty()
            || Tables.count(made, SnapshotSummary.REMOVED_DELETE_FILES_PROP) > 0
            || Tables.count(made, SnapshotSummary.TOTAL_DELETE_FILES_PROP) > 0;
    if (added > removed || (added < removed && !deletes)) {
      throw new GatewayException(
              ErrorCode.INTERNAL_ERROR, "Trino replaced " + removed + " rows by " + added)
          .withHint(
              "To undo that, roll back to snapshot " + made.get(made.size() - 1).parentId() + ".");
    }
  }

  private static void remember(Job job, Table table, List<Snapshot> made) {
    String commits =
        Stream.concat(
                made.stream().map(snapshot -> Long.toString(snapshot.sequenceNumber())),
                commits(table).stream())
            .limit(REMEMBERED_COMMITS)
            .collect(joining(",", table.sortOrder().orderId() + ":", ""));
    job.tracked.turn().run(() -> table.updateProperties().set(COMMITS, commits).commit());
  }

  private static List<String> commits(Table table) {
    String prefix = table.sortOrder().orderId() + ":";
    String stored = table.properties().getOrDefault(COMMITS, "");
    return stored.startsWith(prefix)
        ? List.of(stored.substring(prefix.length()).split(","))
        : List.of();
  }

  private static FileGroup only(FileGroup group, Predicate<DataFile> test) {
    return new FileGroup(group.input().only(test), group.layout());
  }
}
