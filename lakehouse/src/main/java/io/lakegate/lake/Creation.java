package io.lakegate.lake;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableDefinition;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.catalog.LakeCatalog;
import io.lakegate.lake.catalog.StorageErrors;
import io.lakegate.lake.commit.Commit;
import io.lakegate.lake.type.StoredSchema;
import java.util.List;
import java.util.function.Function;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.ValidationException;

/** A table that appears in one commit, together with its first rows. */
final class Creation implements WriteTarget {
  private final OpenCatalog catalog;
  private final TableDefinition definition;

  Creation(OpenCatalog catalog, TableDefinition definition) {
    this.catalog = catalog;
    this.definition = definition;
  }

  @Override
  public TableName name() {
    return definition.name();
  }

  @Override
  public long write(Function<Table, List<DataFile>> writer) {
    return StorageErrors.translating(
        () -> {
          if (!catalog.source().canStageCreation()) {
            throw new GatewayException(
                    ErrorCode.FEATURE_NOT_SUPPORTED,
                    "catalog \""
                        + name().catalog()
                        + "\" cannot create a table together with its rows")
                .withHint("Use CREATE TABLE, and then INSERT.");
          }
          Transaction creation = define(table -> catalog.source().read(table::createTransaction));
          List<DataFile> files = writer.apply(creation.table());
          return StatementCommit.run(
              name(), creation.table(), files, commit -> create(commit, creation, files));
        });
  }

  void createEmpty() {
    if (catalog.source().canStageCreation()) {
      write(empty -> List.of());
    } else {
      StorageErrors.translating(() -> define(table -> catalog.source().change(table::create)));
    }
  }

  /** A rival of the same name can have the same location, and a server can assign another UUID. */
  private Commit.Outcome lookUp(Table ours) {
    Snapshot first = ours.currentSnapshot();
    return catalog
            .source()
            .load(name())
            .filter(
                found ->
                    ours.uuid().equals(found.uuid())
                        || (first != null && found.snapshot(first.snapshotId()) != null))
            .isPresent()
        ? Commit.Outcome.LANDED
        : Commit.Outcome.ABSENT;
  }

  private void create(Commit commit, Transaction creation, List<DataFile> files) {
    if (!files.isEmpty()) {
      AppendFiles append = creation.newAppend();
      files.forEach(append::appendFile);
      append.commit();
    }
    catalog.create(
        name(),
        () ->
            commit.attempt(
                () ->
                    catalog
                        .source()
                        .change(
                            () -> {
                              creation.commitTransaction();
                              return true;
                            }),
                () -> lookUp(creation.table())));
  }

  private <T> T define(Function<Catalog.TableBuilder, T> finish) {
    OpenCatalog.checkNotReserved(name().schemaName());
    catalog.names().checkExists(name().schemaName());
    catalog.source().checkNewName(name().name());
    if (definition.schema().columns().isEmpty()) {
      throw new GatewayException(
          ErrorCode.INVALID_TABLE_DEFINITION, "a table needs at least one column");
    }
    try {
      StoredSchema stored = StoredSchema.of(definition.schema());
      LakeCatalog source = catalog.source();
      return finish.apply(
          source
              .place(
                  name(),
                  source.tables().buildTable(LakeCatalog.identifier(name()), stored.schema()))
              .withPartitionSpec(Partitioning.spec(stored.schema(), definition.partitioning()))
              .withProperties(NewTableProperties.of(definition.properties()))
              .withProperties(stored.properties()));
    } catch (AlreadyExistsException e) {
      throw duplicate(name());
    } catch (IllegalArgumentException | ValidationException e) {
      throw new GatewayException(
          ErrorCode.INVALID_TABLE_DEFINITION,
          "cannot create table \"" + name().name() + "\": " + e.getMessage(),
          e);
    }
  }

  static GatewayException duplicate(TableName name) {
    return new GatewayException(
        ErrorCode.DUPLICATE_TABLE, "relation \"" + name.name() + "\" already exists");
  }
}
