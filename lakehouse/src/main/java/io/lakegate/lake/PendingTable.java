package io.lakegate.lake;

import com.google.common.base.Suppliers;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.catalog.DraftOperations;
import io.lakegate.lake.catalog.FileOrigins;
import io.lakegate.lake.catalog.MemoryFiles;
import io.lakegate.lake.catalog.PromptPool;
import io.lakegate.lake.catalog.TableState;
import io.lakegate.lake.catalog.TableStorage;
import io.lakegate.lake.catalog.Tables;
import io.lakegate.lake.scan.ScanPlanner;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DeleteFiles;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.ThreadPools;
import org.jspecify.annotations.Nullable;

/**
 * A table with a transaction's changes: a state that it had, updates of its metadata, and one
 * change of rows that sums up all of the statements. Reads and the commit both make one snapshot of
 * that.
 */
final class PendingTable implements Pending {
  /**
   * What stays the same through a transaction.
   *
   * @param creation null for a table that exists, and for a temporary one
   * @param snapshotId fixed, so that a staged file is the same file in the cache once committed
   */
  private record Source(
      @Nullable TableName origin,
      @Nullable Creation creation,
      long snapshotId,
      StagedFiles staged) {}

  /** The table's next state, and the manifests that it needs stored. */
  record Built(TableMetadata metadata, MemoryFiles manifests) {}

  private final TableName name;
  private final Source source;
  private final TableState base;
  private final TableState defined;
  private final RowChange rows;
  private final @Nullable RowBuffer buffer;
  private final Supplier<TableState> state = Suppliers.memoize(this::readable);
  private volatile @Nullable PendingTable withoutBuffer;

  private PendingTable(
      TableName name,
      Source source,
      TableState base,
      TableState defined,
      RowChange rows,
      @Nullable RowBuffer buffer) {
    this.name = name;
    this.source = source;
    this.base = base;
    this.defined = defined;
    this.rows = rows;
    this.buffer = buffer;
  }

  static PendingTable existing(TableState table, StagedFiles staged) {
    return of(table, table.name(), null, staged);
  }

  static PendingTable created(TableState empty, @Nullable Creation creation, StagedFiles staged) {
    return of(empty, null, creation, staged);
  }

  private static PendingTable of(
      TableState table,
      @Nullable TableName origin,
      @Nullable Creation creation,
      StagedFiles staged) {
    long id =
        UUID.randomUUID().getLeastSignificantBits() ^ UUID.randomUUID().getMostSignificantBits();
    return new PendingTable(
        table.name(),
        new Source(origin, creation, id & Long.MAX_VALUE, staged),
        table,
        TableState.unshared(table.name(), table.metadata(), table.io()),
        RowChange.adding(List.of()),
        null);
  }

  @Override
  public TableName name() {
    return name;
  }

  @Override
  public @Nullable TableName origin() {
    return source.origin();
  }

  @Nullable Creation creation() {
    return source.creation();
  }

  long snapshotId() {
    return source.snapshotId();
  }

  /** That of the files which the transaction adds, as {@link FileOrigins} defines it. */
  String fileOrigin() {
    return FileOrigins.of(defined.metadata(), snapshotId());
  }

  /** The state that the changes hold on. */
  TableState base() {
    return base;
  }

  /** The table's definition now, with the snapshots of its base. */
  TableState defined() {
    return defined;
  }

  /** The table with all of its changes. This writes the rows that are in the buffer. */
  TableState state() {
    return state.get();
  }

  /** As {@link #state}, writes the buffer. */
  RowChange rows() {
    return buffer == null ? rows : rows.then(buffer.write(handle(), source.staged(), fileOrigin()));
  }

  /** The files that would be lost if they were deleted. The buffer's can be written again. */
  Set<String> files() {
    return rows.addedLocations();
  }

  boolean changesRows() {
    return buffer != null || rows.changesFiles();
  }

  long bufferedBytes() {
    return buffer == null ? 0 : buffer.bytes();
  }

  /** A table to write files for, or to try updates on. */
  Table handle() {
    return Tables.over(
        new DraftOperations(defined.metadata(), base.io(), snapshotId()), name.toString());
  }

  @Override
  public PendingTable renamed(TableName to) {
    return new PendingTable(
        to, source, base, TableState.unshared(to, defined.metadata(), base.io()), rows, buffer);
  }

  /** A change that only adds files cannot have to do with the buffer's, so that stays open. */
  PendingTable with(RowChange change) {
    return change.onlyAdds()
        ? new PendingTable(name, source, base, defined, rows.then(change), buffer)
        : new PendingTable(name, source, base, defined, rows().then(change), null);
  }

  PendingTable buffering(
      List<List<@Nullable Object>> more, long bytes, RowWriter writer, KeyValues keys) {
    PendingTable next =
        new PendingTable(
            name, source, base, defined, rows, new RowBuffer(buffer, more, bytes, writer, keys));
    next.withoutBuffer = withoutBuffer();
    return next;
  }

  /** The same one throughout a batch of inserts, so that its state is made once. */
  PendingTable withoutBuffer() {
    if (buffer != null && withoutBuffer == null) {
      withoutBuffer = new PendingTable(name, source, base, defined, rows, null);
    }
    return withoutBuffer == null ? this : withoutBuffer;
  }

  boolean mayBuffer(KeyValues keys) {
    return buffer != null && buffer.keys().overlaps(keys);
  }

  PendingTable flushed() {
    return buffer == null ? this : new PendingTable(name, source, base, defined, rows(), null);
  }

  /** Only for a table that has no committed rows. */
  PendingTable emptied() {
    return new PendingTable(name, source, base, defined, RowChange.adding(List.of()), null);
  }

  PendingTable altered(Consumer<Table> change) {
    Table table = handle();
    change.accept(table);
    TableMetadata updated = Tables.metadata(table);
    if (updated.snapshots().size() != base.metadata().snapshots().size()) {
      throw new IllegalStateException("Rows are changed with a RowChange");
    }
    return new PendingTable(
        name, source, base, TableState.unshared(name, updated, base.io()), rows(), null);
  }

  /**
   * The same changes on a later state of the table.
   *
   * @throws GatewayException with {@link ErrorCode#COMMIT_CONFLICT} if they do not hold there
   */
  @SuppressWarnings("ReferenceEquality")
  PendingTable on(TableState now, ScanPlanner planner) {
    if (now.metadata() == base.metadata()) {
      return this;
    }
    Conflicts conflicts = new Conflicts(base, now);
    conflicts.checkDefinition(defined.metadata());
    conflicts.checkRows(
        buffer == null ? rows : rows.conflictingWith(buffer.keys().filter()), planner);
    TableMetadata redefined =
        TableUpdates.apply(
            TableUpdates.between(base.metadata(), defined.metadata()), now.metadata());
    return new PendingTable(
        name, source, now, TableState.unshared(name, redefined, now.io()), rows, buffer);
  }

  private TableState readable() {
    if (!changesRows()) {
      return defined;
    }
    Built built = build(Map.of());
    FileIO io =
        new TableStorage(name.catalog(), built::manifests, TableStorage.of(base.io()).cache());
    return TableState.unshared(name, built.metadata(), io, base.metadata().nextRowId());
  }

  Built build(Map<String, String> summary) {
    MemoryFiles manifests = new MemoryFiles(base.io());
    Table table =
        Tables.over(
            new DraftOperations(defined.metadata(), manifests, snapshotId()), name.toString());
    RowChange change = rows();
    if (change.changesFiles()) {
      SnapshotUpdate<?> update = update(table, change);
      update.scanManifestsWith(PromptPool.INSTANCE);
      update.writeManifestsWith(PromptPool.INSTANCE, ThreadPools.WORKER_THREAD_POOL_SIZE);
      summary.forEach(update::set);
      try {
        update.commit();
      } catch (ValidationException e) {
        throw Conflicts.conflict(name, "had the same files changed (" + e.getMessage() + ")");
      }
    }
    return new Built(Tables.metadata(table), manifests);
  }

  /** {@link Conflicts} has judged the history already. */
  private static SnapshotUpdate<?> update(Table table, RowChange change) {
    if (change.onlyAdds()) {
      AppendFiles append = table.newAppend();
      change.added().forEach(append::appendFile);
      return append;
    } else if (change.addedLocations().isEmpty() && change.removedDeletes().isEmpty()) {
      DeleteFiles delete = table.newDelete().validateFilesExist();
      change.removed().forEach(delete::deleteFile);
      return delete;
    }
    RowDelta delta = table.newRowDelta().validateDeletedFiles();
    Snapshot current = table.currentSnapshot();
    if (current != null) {
      delta.validateFromSnapshot(current.snapshotId());
    }
    change.added().forEach(delta::addRows);
    change.removed().forEach(delta::removeRows);
    change.addedDeletes().forEach(delta::addDeletes);
    change.removedDeletes().forEach(delta::removeDeletes);
    return delta;
  }
}
