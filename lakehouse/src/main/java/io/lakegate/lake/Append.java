package io.lakegate.lake;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.catalog.StorageErrors;
import io.lakegate.lake.catalog.TableState;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.jspecify.annotations.Nullable;

/** An insert into a table as a statement saw it. */
final class Append implements WriteTarget {
  /** In a snapshot's summary: lets a writer find its commit when the catalog's reply is lost. */
  private static final String WRITE_ID = "lakegate.write-id";

  /** Each is a round of Iceberg's own retries, against writers in other processes. */
  private static final int ROUNDS = 5;

  private final OpenCatalog catalog;
  private final TableState bound;

  Append(OpenCatalog catalog, TableState bound) {
    this.catalog = catalog;
    this.bound = bound;
  }

  @Override
  public TableName name() {
    return bound.name();
  }

  @Override
  public long write(Function<Table, List<DataFile>> writer) {
    return StorageErrors.translating(
        () -> {
          Table table = catalog.source().cancellable(() -> load(() -> {}));
          List<DataFile> files = writer.apply(table);
          if (files.isEmpty()) {
            return 0L;
          }
          String writeId = UUID.randomUUID().toString();
          return Commits.run(
              name(),
              table.io(),
              files,
              () -> catalog.inTurn(name(), () -> commit(files, writeId)),
              () -> hasLanded(writeId));
        });
  }

  private void commit(List<DataFile> files, String writeId) {
    for (int round = 1; ; round++) {
      AtomicBoolean sent = new AtomicBoolean();
      try {
        AppendFiles append = load(() -> sent.set(true)).newAppend().set(WRITE_ID, writeId);
        files.forEach(append::appendFile);
        append.commit();
        return;
      } catch (CommitFailedException e) {
        if (round == ROUNDS || hasLanded(writeId)) {
          throw e;
        }
      } catch (RuntimeException e) {
        if (!sent.get()) {
          throw Commits.rejection(name(), e);
        }
        // The table may have changed just after an attempt that landed, yet was reported as failed.
        if (e instanceof GatewayException && hasLanded(writeId)) {
          return;
        }
        throw e;
      }
    }
  }

  private Table load(Runnable beforeSending) {
    Table table =
        catalog
            .load(
                name(),
                base -> {
                  checkUnchanged(base);
                  beforeSending.run();
                })
            .orElseThrow(() -> OpenCatalog.noSuchTable(name()));
    checkUnchanged(((BaseTable) table).operations().current());
    return table;
  }

  private void checkUnchanged(TableMetadata now) {
    TableMetadata before = bound.metadata();
    if (!Objects.equals(now.uuid(), before.uuid()) || lostHistory(before.currentSnapshot(), now)) {
      throw changed("was replaced or rolled back");
    } else if (!now.schema().sameSchema(before.schema())) {
      throw changed("had its columns changed");
    }
  }

  /** Expiry also cuts the line of ancestors, but leaves the oldest one naming a parent. */
  private static boolean lostHistory(@Nullable Snapshot seen, TableMetadata now) {
    if (seen == null) {
      return false;
    }
    Long id = now.currentSnapshot() == null ? null : now.currentSnapshot().snapshotId();
    while (id != null && id != seen.snapshotId() && now.snapshot(id) != null) {
      id = now.snapshot(id).parentId();
    }
    return id == null;
  }

  private GatewayException changed(String how) {
    return new GatewayException(
            ErrorCode.COMMIT_CONFLICT,
            "table \"" + name() + "\" " + how + " while the statement ran")
        .withHint("Nothing was written. Run the statement again.");
  }

  private boolean hasLanded(String writeId) {
    try {
      return catalog.source().load(name()).stream()
          .flatMap(table -> table.operations().current().snapshots().stream())
          .anyMatch(
              snapshot ->
                  snapshot.summary() != null && writeId.equals(snapshot.summary().get(WRITE_ID)));
    } catch (RuntimeException e) {
      // As a GatewayException it would pass for a rejection, and the files would be deleted.
      throw new CommitStateUnknownException(e);
    }
  }
}
