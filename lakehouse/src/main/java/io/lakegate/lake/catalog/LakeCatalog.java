package io.lakegate.lake.catalog;

import io.lakegate.api.table.TableName;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableCommit;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.catalog.ViewCatalog;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** An Iceberg catalog, with the decisions that differ from one kind of catalog to the next. */
public interface LakeCatalog extends AutoCloseable {
  Catalog tables();

  SupportsNamespaces namespaces();

  /**
   * Empty for a kind of catalog that has no views. One that is set up without them, as a JDBC
   * catalog in its first form is, throws {@link UnsupportedOperationException} when it is used.
   */
  default Optional<ViewCatalog> views() {
    return tables() instanceof ViewCatalog views ? Optional.of(views) : Optional.empty();
  }

  /**
   * The names by which other engines' views refer to this catalog, as far as they are configured.
   */
  default List<String> aliases() {
    return List.of();
  }

  /** The folders in which DuckDB reads and writes this catalog's data files. */
  List<Path> localFolders();

  /** Refuses a name that a new schema or table must not have here. */
  default void checkNewName(String name) {}

  /** Gives a new table its location, and the properties that suit this catalog. */
  Catalog.TableBuilder place(TableName name, Catalog.TableBuilder table);

  /** A place of its own for a new view. Empty if the catalog is to choose. */
  Optional<String> viewLocation(TableName name);

  /** Begins a change of any number of tables, views and schemas. Only a JDBC catalog has one. */
  Optional<PointerSwap> swap();

  /**
   * Updates several tables atomically.
   *
   * @throws UnsupportedOperationException before anything is sent, if the catalog cannot
   */
  default void commitTogether(List<TableCommit> commits) {
    throw new UnsupportedOperationException();
  }

  /** Whether a table can be written to before it appears. */
  default boolean canStageCreation() {
    return true;
  }

  /** Makes one call that changes nothing, within the catalog's time limit if it has one. */
  default <T> T read(Supplier<T> call) {
    return call.get();
  }

  /**
   * Makes one change.
   *
   * @throws CommitStateUnknownException if it outlasts the catalog's time limit
   */
  default <T> T change(Supplier<T> call) {
    return call.get();
  }

  /** Makes reads that a cancelled statement need not wait for. See {@link Waits}. */
  default <T extends @Nullable Object> T cancellable(Supplier<T> reads) {
    return reads.get();
  }

  /** The storage, with the catalog's own credentials rather than those vended for a table. */
  FileIO io();

  /** Every table, on every branch. Empty if the catalog can only list names. */
  Optional<List<TablePointer>> pointers();

  /** Reads the table's metadata only if the catalog has no other way. */
  Optional<TablePointer> pointer(TableName name);

  /**
   * Removes a table and leaves its files. False if it has gone or, as far as the catalog can tell,
   * has changed since the pointer was read.
   */
  boolean drop(TablePointer table);

  /** Removes a table in whatever state, without a way back. False if there was none. */
  default boolean discard(TableName name) {
    return change(() -> tables().dropTable(identifier(name), deletesDroppedTables()));
  }

  /** Whether the service deletes a dropped table's files itself. */
  default boolean deletesDroppedTables() {
    return false;
  }

  /** Whether the service compacts its tables, expires their snapshots and removes orphans. */
  default boolean maintainsItself() {
    return false;
  }

  /** Those that apply to a table now, inherited ones included. Fails rather than leave one out. */
  default List<StoredPolicy> policies(TableName table) {
    return List.of();
  }

  /** Whether a table's location lies in a warehouse that is the gateway's own. */
  default boolean isInOwnWarehouse(String location) {
    return false;
  }

  /** Whether the catalog has branches that {@link #pointers} cannot show. */
  default boolean hidesBranches() {
    return false;
  }

  @Override
  void close();

  static Namespace namespace(String schema) {
    return Namespace.of(schema.split("\\.", -1));
  }

  static TableIdentifier identifier(TableName name) {
    return TableIdentifier.of(namespace(name.schema()), name.name());
  }

  /** Reads a table's current state from the catalog. */
  default Optional<BaseTable> load(TableName name) {
    try {
      // For a missing table named like "files", Iceberg may answer with a metadata table.
      return tables().loadTable(identifier(name)) instanceof BaseTable table
          ? Optional.of(table)
          : Optional.empty();
    } catch (NoSuchTableException e) {
      return Optional.empty();
    }
  }
}
