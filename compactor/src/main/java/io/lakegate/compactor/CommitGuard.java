package io.lakegate.compactor;

import java.util.Objects;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.encryption.EncryptionManager;
import org.apache.iceberg.exceptions.CleanableFailure;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;

/**
 * Stands between a rewrite and the catalog, to settle each attempt before anything is cleaned up.
 *
 * <p>An error does not prove that a commit failed: the reply may have been lost, or a client's own
 * retry may have been refused because its first try landed. Iceberg would then delete manifests
 * that the table uses. So after any error the table is reloaded and searched for the new snapshot.
 */
final class CommitGuard implements TableOperations {
  private final TableOperations catalog;
  private final TableMetadata planned;
  private boolean mayHaveLanded;

  CommitGuard(TableOperations catalog, TableMetadata planned) {
    this.catalog = catalog;
    this.planned = planned;
  }

  boolean mayHaveLanded() {
    return mayHaveLanded;
  }

  @Override
  public void commit(TableMetadata base, TableMetadata updated) {
    requireUnchanged("the table's id", planned.uuid(), base.uuid());
    requireUnchanged("the format version", planned.formatVersion(), base.formatVersion());
    requireUnchanged("the sort order", planned.defaultSortOrderId(), base.defaultSortOrderId());
    requireUnchanged("the schema", planned.currentSchemaId(), base.currentSchemaId());
    mayHaveLanded = true;
    try {
      catalog.commit(base, updated);
    } catch (RuntimeException failure) {
      if (hasLanded(updated.currentSnapshot().snapshotId(), failure)) {
        return;
      }
      // Only a refusal rules out a request that is still on its way.
      if (!(failure instanceof CleanableFailure)) {
        throw unknown(failure);
      }
      mayHaveLanded = false;
      throw failure;
    }
  }

  private boolean hasLanded(long snapshotId, RuntimeException failure) {
    try {
      return catalog.refresh().snapshot(snapshotId) != null;
    } catch (RuntimeException e) {
      failure.addSuppressed(e);
      throw unknown(failure);
    }
  }

  private static CommitStateUnknownException unknown(RuntimeException failure) {
    return failure instanceof CommitStateUnknownException unknown
        ? unknown
        : new CommitStateUnknownException(failure);
  }

  private static void requireUnchanged(String what, Object planned, Object found) {
    ValidationException.check(Objects.equals(planned, found), "%s is no longer the same", what);
  }

  @Override
  public TableMetadata current() {
    return catalog.current();
  }

  @Override
  public TableMetadata refresh() {
    return catalog.refresh();
  }

  @Override
  public FileIO io() {
    return catalog.io();
  }

  @Override
  public EncryptionManager encryption() {
    return catalog.encryption();
  }

  @Override
  public String metadataFileLocation(String fileName) {
    return catalog.metadataFileLocation(fileName);
  }

  @Override
  public LocationProvider locationProvider() {
    return catalog.locationProvider();
  }

  @Override
  public TableOperations temp(TableMetadata uncommitted) {
    return catalog.temp(uncommitted);
  }

  @Override
  public long newSnapshotId() {
    return catalog.newSnapshotId();
  }
}
