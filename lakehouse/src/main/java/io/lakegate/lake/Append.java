package io.lakegate.lake;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.catalog.StorageErrors;
import io.lakegate.lake.catalog.TableState;
import io.lakegate.lake.catalog.Tables;
import io.lakegate.lake.commit.Commit;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.jspecify.annotations.Nullable;

/** An insert into a table as a statement saw it. */
final class Append implements WriteTarget {
  /** In a snapshot's summary: names the write that made it. */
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
          Table table = catalog.source().cancellable(this::load);
          List<DataFile> files = writer.apply(table);
          return files.isEmpty()
              ? 0L
              : StatementCommit.run(
                  name(),
                  table,
                  files,
                  commit -> catalog.turn(name()).run(() -> append(commit, files)));
        });
  }

  private void append(Commit commit, List<DataFile> files) {
    String writeId = UUID.randomUUID().toString();
    for (int round = 1; ; round++) {
      try {
        AppendFiles append =
            commit
                .guard(load(), this::checkUnchanged, this::reload)
                .newAppend()
                .set(WRITE_ID, writeId);
        files.forEach(append::appendFile);
        append.commit();
        return;
      } catch (CommitFailedException e) {
        if (round == ROUNDS) {
          throw e;
        }
      }
    }
  }

  private Table load() {
    Table table = catalog.load(name()).orElseThrow(() -> OpenCatalog.noSuchTable(name()));
    checkUnchanged(Tables.metadata(table));
    return table;
  }

  /** Through a new handle, since a commit that timed out still occupies the old one. */
  private TableMetadata reload() {
    return Tables.metadata(catalog.source().load(name()).orElseThrow());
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
}
