package io.lakegate.lake;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.SchemaName;
import io.lakegate.api.table.TableDefinition;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.catalog.LakeCatalog;
import io.lakegate.lake.catalog.StorageErrors;
import io.lakegate.lake.commit.Commit;
import java.util.List;
import java.util.function.Consumer;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.catalog.ViewCatalog;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.view.ViewBuilder;

/**
 * The only way in which a statement changes the lake. All that it does here stands or falls
 * together, and with its transaction. Its {@link LakeView} goes on showing the lake as it was; see
 * {@link LakeView#next}. For one thread.
 */
public final class LakeChanges {
  /** What the end of a transaction does to a temporary table. */
  public enum OnCommit {
    PRESERVE_ROWS,
    DELETE_ROWS,
    DROP
  }

  private final Lakehouse lakehouse;
  private final LakeView view;

  LakeChanges(Lakehouse lakehouse, LakeView view) {
    this.lakehouse = lakehouse;
    this.view = view;
  }

  /**
   * A table to write files for: it has the schema, partitioning and properties that the changes so
   * far have left. Nothing may be read or committed through it.
   */
  public Table table(TableName name) {
    return lakehouse.load(name).orElseThrow(() -> OpenCatalog.noSuchTable(name));
  }

  /** Takes charge of the added files too: they are deleted unless they may have been committed. */
  public void changeRows(TableName name, RowChange change) {
    if (!change.changesFiles()) {
      return;
    }
    Snapshot read = view.state(name).map(state -> state.metadata().currentSnapshot()).orElse(null);
    lakehouse.commitInTurn(
        name,
        () ->
            Commit.run(
                table(name),
                table -> {
                  if (table.currentSnapshot() != null && read != null) {
                    Commit.requireUnchanged(
                        "the snapshot", read.snapshotId(), table.currentSnapshot().snapshotId());
                  }
                  RowDelta delta = table.newRowDelta();
                  if (read != null) {
                    delta.validateFromSnapshot(read.snapshotId());
                  }
                  change.added().forEach(delta::addRows);
                  change.removed().forEach(delta::removeRows);
                  change.addedDeletes().forEach(delta::addDeletes);
                  change.removedDeletes().forEach(delta::removeDeletes);
                  delta.commit();
                  return true;
                }));
  }

  /** Adds files that are not ours to delete, whatever becomes of the transaction. */
  public void importFiles(TableName name, List<DataFile> files) {
    changeRows(name, RowChange.adding(files));
  }

  /**
   * Changes a table's schema, partitioning, sort order or properties.
   *
   * @param change runs once, and commits Iceberg's updates to the table that it is given
   */
  public void alter(TableName name, Consumer<Table> change) {
    StorageErrors.translating(
        () -> {
          Transaction all = table(name).newTransaction();
          change.accept(all.table());
          all.commitTransaction();
          return true;
        });
  }

  /** The target of an insert. */
  public WriteTarget appendTo(TableName name) {
    return view.appendTo(name);
  }

  /** Writing to it fails with {@link ErrorCode#DUPLICATE_TABLE} before any row is computed. */
  public WriteTarget newTable(TableDefinition table) {
    return lakehouse.newTable(table);
  }

  /** False if it exists already and {@code ifNotExists} allows that. */
  public boolean createTable(TableDefinition table, boolean ifNotExists) {
    return lakehouse.createTable(table, ifNotExists);
  }

  /** For a table in {@link TableName#TEMP_SCHEMA}. */
  public void onCommit(TableName temporary, OnCommit action) {
    if (action != OnCommit.PRESERVE_ROWS) {
      throw new GatewayException(
          ErrorCode.FEATURE_NOT_SUPPORTED, "temporary tables are not supported");
    }
  }

  /** Without {@code ifExists}, fails unless all exist. Returns those that were dropped. */
  public List<TableName> dropTables(List<TableName> names, boolean ifExists) {
    return lakehouse.dropTables(names, ifExists);
  }

  /** Renames a table or a view, within its catalog. */
  public void rename(TableName from, TableName to) {
    LakeCatalog source = lakehouse.source(from.catalog());
    if (view.storedView(from).isPresent()) {
      ((ViewCatalog) source.tables())
          .renameView(LakeCatalog.identifier(from), LakeCatalog.identifier(to));
    } else {
      source.tables().renameTable(LakeCatalog.identifier(from), LakeCatalog.identifier(to));
    }
    lakehouse.refresh(from);
    lakehouse.refresh(to);
  }

  /** False if it exists already and {@code ifNotExists} allows that. */
  public boolean createSchema(SchemaName name, boolean ifNotExists) {
    return lakehouse.createSchema(name, ifNotExists);
  }

  /** False if there is none and {@code ifExists} allows that. */
  public boolean dropSchema(SchemaName name, boolean ifExists, boolean cascade) {
    return lakehouse.dropSchema(name, ifExists, cascade);
  }

  /**
   * Creates a view, or gives it a new version with exactly these properties.
   *
   * @throws GatewayException with {@link ErrorCode#DUPLICATE_TABLE} if the name is taken, unless by
   *     a view that may be replaced
   */
  public void putView(TableName name, StoredView definition, boolean replace) {
    ViewBuilder builder =
        ((ViewCatalog) lakehouse.source(name.catalog()).tables())
            .buildView(LakeCatalog.identifier(name))
            .withSchema(definition.schema())
            .withDefaultCatalog(definition.defaultCatalog())
            .withDefaultNamespace(definition.defaultNamespace())
            .withProperties(definition.properties());
    definition.sql().forEach(builder::withQuery);
    try {
      if (replace) {
        builder.createOrReplace();
      } else {
        builder.create();
      }
    } catch (AlreadyExistsException e) {
      throw Creation.duplicate(name);
    }
  }

  /** False if there is no such view. */
  public boolean dropView(TableName name) {
    return lakehouse.source(name.catalog()).tables() instanceof ViewCatalog views
        && views.dropView(LakeCatalog.identifier(name));
  }
}
