package io.lakegate.compactor;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.ReplaceSortOrder;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.SortDirection;
import org.apache.iceberg.SortField;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.Transactions;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Term;

/** Swaps a plan's files for their replacements, and declares its order, in one atomic commit. */
final class RewriteCommit {
  private final Table table;
  private final RewritePlan plan;
  private final CommitGuard guard;

  RewriteCommit(Table table, RewritePlan plan) {
    this.table = table;
    this.plan = plan;
    this.guard =
        new CommitGuard(((HasTableOperations) table).operations(), plan.start().metadata());
  }

  /** False only when it is certain that the table does not refer to the new files. */
  boolean mayHaveLanded() {
    return guard.mayHaveLanded();
  }

  RewriteResult commit(List<DataFile> written) {
    try {
      guard.refresh();
      Transaction transaction = Transactions.newTransaction(table.name(), guard);
      if (plan.declaresOrder()) {
        declareOrder(transaction.replaceSortOrder());
      }
      SortOrder declared = transaction.table().sortOrder();
      List<DataFile> added = written.stream().map(file -> inOrder(file, declared)).toList();

      // The new files take a new sequence number, so Iceberg refuses the commit if a delete of
      // either kind has reached one of the old files since the starting snapshot.
      RewriteFiles rewrite =
          transaction
              .newRewrite()
              .validateFromSnapshot(plan.start().table().currentSnapshot().snapshotId());
      plan.files().forEach(rewrite::deleteFile);
      added.forEach(rewrite::addFile);
      rewrite.commit();
      long snapshotId = transaction.table().currentSnapshot().snapshotId();
      transaction.commitTransaction();
      return new RewriteResult(snapshotId, added);
    } catch (CommitStateUnknownException e) {
      throw new GatewayException(
          ErrorCode.COMMIT_STATE_UNKNOWN,
          "the catalog did not say whether the commit landed, so the new files were kept: "
              + e.getCause(),
          e);
    } catch (ValidationException | CommitFailedException e) {
      throw new GatewayException(
          ErrorCode.COMMIT_CONFLICT, "the table changed during the rewrite: " + e.getMessage(), e);
    }
  }

  private void declareOrder(ReplaceSortOrder replace) {
    for (SortField field : plan.order().fields()) {
      String column = plan.order().schema().findColumnName(field.sourceId());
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
