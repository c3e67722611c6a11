package io.lakegate.lake;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.table.SchemaName;
import io.lakegate.api.table.TableDefinition;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.catalog.StorageErrors;
import io.lakegate.lake.catalog.Tables;
import io.lakegate.lake.scan.FileScan;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/**
 * The only way in which a statement changes the lake. All that it does here stands or falls
 * together, and with its transaction. Its {@link LakeView} goes on showing the lake as it was; see
 * {@link LakeView#next}. For one thread.
 */
public final class LakeChanges {
  /** A table's buffered rows are written once they take more of the heap than this. */
  private static final long MAX_BUFFERED_BYTES = 4 << 20;

  /** What the end of a transaction does to a temporary table. */
  public enum OnCommit {
    PRESERVE_ROWS,
    DELETE_ROWS,
    DROP
  }

  private final LakeTransaction transaction;
  private final NameChanges names;

  LakeChanges(LakeTransaction transaction, LakeView view) {
    this.transaction = transaction;
    this.names = new NameChanges(transaction, view);
    transaction.beginWriting();
  }

  /**
   * A table to write files for: it has the schema, partitioning and properties that the changes so
   * far have left. Nothing may be read or committed through it.
   */
  public Table table(TableName name) {
    PendingTable table = names.table(name);
    Optional.ofNullable(table.creation()).ifPresent(Creation::requireRoomForRows);
    return table.handle();
  }

  /** Takes charge of the added files too: they are deleted unless they may have been committed. */
  public void changeRows(TableName name, RowChange change) {
    apply(
        () -> {
          PendingTable table = names.table(name);
          transaction.staged().add(change, table.base().io(), table.fileOrigin());
          put(table, change);
        });
  }

  /** Adds files that are not ours to delete, whatever becomes of the transaction. */
  public void importFiles(TableName name, List<DataFile> files) {
    apply(() -> put(names.table(name), RowChange.adding(files)));
  }

  private void put(PendingTable table, RowChange change) {
    if (change.changesFiles() || !change.conflictingRows().equals(ScanFilter.NONE)) {
      put(table.with(change));
    }
  }

  private void put(PendingTable table) {
    transaction.edit(draft -> draft.with(table));
  }

  /**
   * Inserts rows that wait in the heap, with those of other statements, until the table is read or
   * committed, or they are many.
   *
   * @param bytes about how much of the heap they take
   * @param keys theirs, which are known to be free; no other writer may take them meanwhile
   */
  public void buffer(
      TableName name,
      List<List<@Nullable Object>> rows,
      long bytes,
      RowWriter writer,
      KeyValues keys) {
    apply(
        () -> {
          PendingTable table = names.table(name).buffering(rows, bytes, writer, keys);
          Optional.ofNullable(table.creation()).ifPresent(Creation::requireRoomForRows);
          long all = transaction.draft().tables().mapToLong(PendingTable::bufferedBytes).sum();
          put(all + bytes > MAX_BUFFERED_BYTES ? table.flushed() : table);
        });
  }

  /**
   * Joins the small files that the transaction has staged for a table, once they are many.
   *
   * @param writer writes a plan's rows as data files of the given table
   */
  public void joinSmallFiles(TableName name, BiFunction<Table, FileScan, List<DataFile>> writer) {
    SmallFiles.join(
            names.table(name), transaction.staged(), transaction.lakehouse().planner(), writer)
        .ifPresent(change -> changeRows(name, change));
  }

  /**
   * Changes a table's schema, partitioning, sort order or properties.
   *
   * @param change runs once, and commits Iceberg's updates to the table that it is given
   */
  public void alter(TableName name, Consumer<Table> change) {
    apply(() -> put(names.table(name).altered(change)));
  }

  /** The target of an insert. */
  public WriteTarget appendTo(TableName name) {
    names.table(name);
    return new Target(
        name,
        writer -> {
          List<DataFile> files = StorageErrors.translating(() -> writer.apply(table(name)));
          changeRows(name, RowChange.adding(files));
          return Tables.rows(files);
        });
  }

  /** Writing to it fails with {@link ErrorCode#DUPLICATE_TABLE} before any row is computed. */
  public WriteTarget newTable(TableDefinition definition) {
    return new Target(
        definition.name(),
        writer ->
            transaction.change(
                () -> {
                  PendingTable table = names.create(definition);
                  Optional.ofNullable(table.creation()).ifPresent(Creation::requireRoomForRows);
                  RowChange rows = RowChange.adding(writer.apply(table.handle()));
                  transaction.staged().add(rows, table.base().io(), table.fileOrigin());
                  put(table.with(rows));
                  return Tables.rows(rows.added());
                }));
  }

  private record Target(TableName name, ToLongFunction<Function<Table, List<DataFile>>> action)
      implements WriteTarget {
    @Override
    public long write(Function<Table, List<DataFile>> writer) {
      return action.applyAsLong(writer);
    }
  }

  /** False if it exists already and {@code ifNotExists} allows that. */
  public boolean createTable(TableDefinition table, boolean ifNotExists) {
    try {
      apply(() -> put(names.create(table)));
      return true;
    } catch (GatewayException e) {
      if (ifNotExists && e.code() == ErrorCode.DUPLICATE_TABLE) {
        return false;
      }
      throw e;
    }
  }

  /** For a table in {@link TableName#TEMP_SCHEMA}. */
  public void onCommit(TableName temporary, OnCommit action) {
    PendingTable table = names.table(temporary);
    transaction.edit(draft -> draft.with(table, action));
  }

  /** Without {@code ifExists}, fails unless all exist. Returns those that were dropped. */
  public List<TableName> dropTables(List<TableName> tables, boolean ifExists) {
    return transaction.change(() -> names.dropTables(tables, ifExists));
  }

  /** Renames a table or a view, within its catalog. */
  public void rename(TableName from, TableName to) {
    apply(() -> names.rename(from, to));
  }

  /** False if it exists already and {@code ifNotExists} allows that. */
  public boolean createSchema(SchemaName name, boolean ifNotExists) {
    return transaction.change(() -> names.createSchema(name, ifNotExists));
  }

  /** False if there is none and {@code ifExists} allows that. A cascade takes views too. */
  public boolean dropSchema(SchemaName name, boolean ifExists, boolean cascade) {
    return transaction.change(() -> names.dropSchema(name, ifExists, cascade));
  }

  /**
   * Creates a view, or gives it a new version with exactly these properties.
   *
   * @throws GatewayException with {@link ErrorCode#DUPLICATE_TABLE} if the name is taken, unless by
   *     a view that may be replaced
   */
  public void putView(TableName name, StoredView definition, boolean replace) {
    apply(() -> names.putView(name, definition, replace));
  }

  /** False if there is no such view. */
  public boolean dropView(TableName name) {
    return transaction.change(() -> names.dropView(name));
  }

  private void apply(Runnable call) {
    transaction.change(
        () -> {
          call.run();
          return true;
        });
  }
}
