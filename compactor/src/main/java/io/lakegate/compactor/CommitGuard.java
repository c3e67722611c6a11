package io.lakegate.compactor;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.lake.catalog.ForwardingOperations;
import io.lakegate.lake.catalog.StorageErrors;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.CleanableFailure;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/**
 * Stands between maintenance and the catalog, to settle each attempt before anything is cleaned up.
 *
 * <p>An error does not prove that a commit failed: the reply may have been lost, or a client's own
 * retry may have been refused because its first try landed. Iceberg would then delete manifests
 * that the table uses. So after any error the table is reloaded and searched for the change.
 */
public final class CommitGuard extends ForwardingOperations {
  private final String name;
  private final @Nullable String tableId;
  private final Consumer<TableMetadata> checkBase;
  private boolean mayHaveLanded;

  /** Guards one change, which must go to the table that the handle has now. */
  public CommitGuard(Table table) {
    this(table, base -> {});
  }

  /** {@code checkBase} sees what each attempt builds on, and may throw. */
  CommitGuard(Table table, Consumer<TableMetadata> checkBase) {
    super(((HasTableOperations) table).operations());
    this.name = table.name();
    this.tableId = operations.current().uuid();
    this.checkBase = checkBase;
  }

  /** Guards a change to files that were chosen from one state of the table. */
  static CommitGuard forFilesOf(Table table, TableMetadata planned, Consumer<TableMetadata> more) {
    long start = planned.currentSnapshot().snapshotId();
    return new CommitGuard(
        table,
        base -> {
          requireUnchanged("the table's id", planned.uuid(), base.uuid());
          requireUnchanged("the format version", planned.formatVersion(), base.formatVersion());
          ValidationException.check(
              base.currentSnapshot() != null
                  && SnapshotUtil.isAncestorOf(
                      base.currentSnapshot().snapshotId(), start, base::snapshot),
              "snapshot %s has been rolled back or expired",
              start);
          more.accept(base);
        });
  }

  /**
   * Makes the change through a table that commits here.
   *
   * @throws GatewayException with {@link ErrorCode#COMMIT_CONFLICT} or {@link
   *     ErrorCode#COMMIT_STATE_UNKNOWN}
   */
  public void run(Consumer<Table> change) {
    try {
      operations.refresh();
      change.accept(new BaseTable(this, name, report -> {}));
    } catch (CommitStateUnknownException e) {
      throw new GatewayException(
          ErrorCode.COMMIT_STATE_UNKNOWN,
          "the catalog did not say whether the commit landed, so no file was deleted: "
              + StorageErrors.reason(e),
          e);
    } catch (ValidationException | CommitFailedException e) {
      throw new GatewayException(
          ErrorCode.COMMIT_CONFLICT, "the table changed meanwhile: " + e.getMessage(), e);
    }
  }

  /** False only when it is certain that the table does not refer to the change's new files. */
  public boolean mayHaveLanded() {
    return mayHaveLanded;
  }

  @Override
  public void commit(TableMetadata base, TableMetadata updated) {
    if (tableId != null) {
      requireUnchanged("the table's id", tableId, base.uuid());
    }
    checkBase.accept(base);
    mayHaveLanded = true;
    try {
      operations.commit(base, updated);
    } catch (RuntimeException failure) {
      TableMetadata now = reload(failure);
      MetadataChange change = new MetadataChange(base, updated);
      if (change.showsIn(now)) {
        return;
      }
      // Only a refusal rules out a request that is still on its way.
      if (!(failure instanceof CleanableFailure) || change.mayHaveExpiredFrom(now)) {
        throw unknown(failure);
      }
      mayHaveLanded = false;
      throw failure;
    }
  }

  private TableMetadata reload(RuntimeException failure) {
    try {
      return requireNonNull(operations.refresh());
    } catch (RuntimeException e) {
      CommitStateUnknownException unknown = unknown(failure);
      unknown.addSuppressed(e);
      throw unknown;
    }
  }

  private static CommitStateUnknownException unknown(RuntimeException failure) {
    return failure instanceof CommitStateUnknownException unknown
        ? unknown
        : new CommitStateUnknownException(failure);
  }

  static void requireUnchanged(String what, Object planned, Object found) {
    ValidationException.check(Objects.equals(planned, found), "%s is no longer the same", what);
  }
}
