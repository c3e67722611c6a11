package io.lakegate.compactor;

import io.lakegate.lake.commit.Commit;
import io.lakegate.lake.layout.TableLayout;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ReplaceSortOrder;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.SortDirection;
import org.apache.iceberg.SortField;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.UpdateProperties;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Term;

/** Swaps a plan's files for their replacements, and declares its layout, in one atomic commit. */
final class RewriteCommit {
  private final RewritePlan plan;
  private final Table table;
  private final Commit commit;

  RewriteCommit(Table table, RewritePlan plan, Commit commit) {
    this.table = table;
    this.plan = plan;
    this.commit = commit;
  }

  private void checkBase(TableMetadata base) {
    TableMetadata planned = plan.start().metadata();
    plan.start().requireAncestorOf(base);
    Commit.requireUnchanged(
        "the sort order", planned.defaultSortOrderId(), base.defaultSortOrderId());
    Commit.requireUnchanged(
        "the layout",
        TableLayout.declaration(planned.properties()),
        TableLayout.declaration(base.properties()));
    Commit.requireUnchanged("the schema", planned.currentSchemaId(), base.currentSchemaId());
    // The first commit after an upgrade to version 3 gives the old files' rows their ids.
    Commit.requireUnchanged(
        "the numbering of rows",
        planned.currentSnapshot().firstRowId() == null,
        base.currentSnapshot().firstRowId() == null);
  }

  RewriteResult commit(List<DataFile> written, List<FileGroup> conflicted) {
    return commit.run(
        table, this::checkBase, guarded -> commit(guarded.newTransaction(), written, conflicted));
  }

  void declareOnly() {
    commit.run(
        table,
        this::checkBase,
        guarded -> {
          Transaction transaction = guarded.newTransaction();
          declare(transaction);
          transaction.commitTransaction();
          return true;
        });
  }

  private void declare(Transaction transaction) {
    declareOrder(transaction.replaceSortOrder());
    plan.goal().declare(transaction.updateProperties());
  }

  private RewriteResult commit(
      Transaction transaction, List<DataFile> written, List<FileGroup> conflicted) {
    if (plan.declaresLayout()) {
      declare(transaction);
    }
    if (plan.branch().equals(SnapshotRef.MAIN_BRANCH)) {
      noteProgress(transaction);
    }
    SortOrder order =
        transaction.table().sortOrders().values().stream()
            .filter(plan.layout().order()::sameOrder)
            .findFirst()
            .orElse(SortOrder.unsorted());
    List<DataFile> added = written.stream().map(file -> inOrder(file, order)).toList();
    Snapshot start = plan.start().table().currentSnapshot();
    RewriteFiles rewrite =
        transaction.newRewrite().toBranch(plan.branch()).validateFromSnapshot(start.snapshotId());
    if (keepsSequenceNumber(plan)) {
      rewrite.dataSequenceNumber(start.sequenceNumber());
    }
    Set<DeleteFile> spent = plan.start().deletesOnlyOf(plan.files());
    plan.files().forEach(rewrite::deleteFile);
    spent.forEach(rewrite::deleteFile);
    added.forEach(rewrite::addFile);
    rewrite.commit();
    transaction.commitTransaction();
    return new RewriteResult(
        transaction.table().snapshot(plan.branch()).snapshotId(),
        plan,
        added,
        spent.size(),
        conflicted);
  }

  private void noteProgress(Transaction transaction) {
    Set<String> ended = SortPass.outdated(plan.start(), plan.goal());
    Map<String, String> states = new HashMap<>();
    RewriteSlice slice = plan.slice();
    if (slice != null && slice.property() != null) {
      if (slice.state() == null) {
        ended.add(slice.property());
      } else {
        ended.remove(slice.property());
        states.put(slice.property(), slice.state());
      }
    }
    if (!ended.isEmpty() || !states.isEmpty()) {
      UpdateProperties update = transaction.updateProperties();
      ended.forEach(update::remove);
      states.forEach(update::set);
      update.commit();
    }
  }

  /**
   * Under the starting snapshot's sequence number, later equality deletes reach the new files as
   * they did the old, so they are no conflict. That fails for rows that move to another partition
   * spec; those take a new number, and Iceberg then refuses the commit after a delete of any kind.
   */
  static boolean keepsSequenceNumber(RewritePlan plan) {
    TableMetadata start = plan.start().metadata();
    return start.formatVersion() > 1
        && plan.groups().stream()
            .allMatch(group -> group.input().spec().specId() == start.defaultSpecId());
  }

  private void declareOrder(ReplaceSortOrder replace) {
    for (SortField field : plan.goal().order().fields()) {
      String column = plan.goal().order().schema().findColumnName(field.sourceId());
      Term term = Expressions.transform(column, field.transform());
      if (field.direction() == SortDirection.ASC) {
        replace.asc(term, field.nullOrder());
      } else {
        replace.desc(term, field.nullOrder());
      }
    }
    replace.commit();
  }

  private DataFile inOrder(DataFile file, SortOrder order) {
    return DataFiles.builder(plan.start().table().specs().get(file.specId()))
        .copy(file)
        .withSortOrder(order)
        .build();
  }
}
