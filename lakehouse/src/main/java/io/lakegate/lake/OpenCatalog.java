package io.lakegate.lake;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.Introspection;
import io.lakegate.api.table.SchemaName;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.cache.FileCache;
import io.lakegate.lake.catalog.LakeCatalog;
import io.lakegate.lake.catalog.StorageErrors;
import io.lakegate.lake.catalog.TableCache;
import io.lakegate.lake.catalog.TableState;
import io.lakegate.lake.catalog.TableStorage;
import io.lakegate.lake.catalog.WatchedOperations;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NamespaceNotEmptyException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.exceptions.ValidationException;

/** One catalog with its cache, and the locks that keep this process's changes to it in order. */
final class OpenCatalog {
  private final LakeCatalog source;
  private final FileCache files;
  private final TableCache cache;
  private final CatalogNames names;
  private final CommitTurns turns = new CommitTurns();

  OpenCatalog(LakeCatalog source, FileCache files, Duration refresh, InstantSource clock) {
    this.files = files;
    this.source = source;
    this.names = new CatalogNames(source, refresh, clock);
    this.cache = new TableCache(source, files, refresh, clock);
  }

  LakeCatalog source() {
    return source;
  }

  CatalogNames names() {
    return names;
  }

  Optional<TableState> cached(TableName name) {
    return cache.get(name);
  }

  /** A table whose commits first show their base to {@code checkBase}, and then clear the cache. */
  Optional<Table> load(TableName name, Consumer<TableMetadata> checkBase) {
    return source
        .load(name)
        .map(
            table ->
                new BaseTable(
                    new WatchedOperations(
                        table.operations(),
                        new TableStorage(name.catalog(), table::io, files),
                        checkBase,
                        () -> cache.invalidate(name)),
                    table.name(),
                    report -> {}));
  }

  void forget(TableName name) {
    cache.invalidate(name);
  }

  void inTurn(TableName name, Runnable commit) {
    turns.run(name, commit);
  }

  synchronized boolean createSchema(SchemaName name, boolean ifNotExists) {
    checkNotReserved(name);
    if (Arrays.asList(LakeCatalog.namespace(name.name()).levels()).contains("")) {
      throw new GatewayException(
              ErrorCode.INVALID_NAME, "invalid schema name \"" + name.name() + "\"")
          .withHint("A dot separates the levels of a nested schema, and no level may be empty.");
    }
    source.checkNewName(name.name());
    try {
      return source.change(
          () -> {
            source.namespaces().createNamespace(LakeCatalog.namespace(name.name()));
            return true;
          });
    } catch (ValidationException e) {
      throw new GatewayException(
          ErrorCode.INVALID_NAME,
          "cannot create schema \"" + name.name() + "\": " + e.getMessage(),
          e);
    } catch (NoSuchNamespaceException e) {
      throw new GatewayException(
          ErrorCode.UNDEFINED_SCHEMA,
          "the schema around \"" + name.name() + "\" does not exist",
          e);
    } catch (AlreadyExistsException e) {
      if (ifNotExists) {
        return false;
      }
      throw new GatewayException(
          ErrorCode.DUPLICATE_SCHEMA, "schema \"" + name.name() + "\" already exists", e);
    }
  }

  synchronized boolean dropSchema(SchemaName name, boolean ifExists, boolean cascade) {
    checkNotReserved(name);
    if (ifExists && !names.hasSchema(name)) {
      return false;
    }
    List<TableName> tables = names.tables(name);
    Namespace namespace = LakeCatalog.namespace(name.name());
    // To a SQL client "a.b" is a schema beside "a", so CASCADE on "a" must not reach it.
    if (!names.below(namespace).isEmpty()) {
      throw inUse(name).withHint("Drop the schemas nested in it first.");
    } else if (!cascade && !tables.isEmpty()) {
      throw inUse(name).withHint("Use DROP ... CASCADE to drop its tables too.");
    }
    tables.forEach(this::dropTable);
    try {
      source.change(() -> source.namespaces().dropNamespace(namespace));
      names.forget(name);
      return true;
    } catch (NamespaceNotEmptyException e) {
      throw inUse(name)
          .withHint("It holds a view, or a table that another process has just created.");
    }
  }

  /** Commits a new table, unless its schema has been dropped or its name taken meanwhile. */
  synchronized void create(TableName name, Transaction creation) {
    StorageErrors.translating(
        () -> {
          names.checkExists(name.schemaName());
          // Nessie's answer to a name that was taken meanwhile does not say that nothing happened.
          if (source.load(name).isPresent()) {
            throw Creation.duplicate(name);
          }
          return true;
        });
    try {
      source.change(
          () -> {
            creation.commitTransaction();
            return true;
          });
    } finally {
      cache.invalidate(name);
    }
  }

  synchronized Table register(TableName name, String metadataFile) {
    checkNotReserved(name.schemaName());
    names.checkExists(name.schemaName());
    try {
      return source.change(
          () -> source.tables().registerTable(LakeCatalog.identifier(name), metadataFile));
    } catch (AlreadyExistsException e) {
      throw Creation.duplicate(name);
    } catch (NotFoundException | IllegalArgumentException | UncheckedIOException e) {
      throw new GatewayException(
          ErrorCode.INVALID_PARAMETER_VALUE,
          metadataFile + " cannot be read as a table's metadata file",
          e);
    } finally {
      cache.invalidate(name);
    }
  }

  synchronized boolean dropTable(TableName name) {
    AtomicBoolean dropped = new AtomicBoolean();
    try {
      inTurn(name, () -> dropped.set(source.drop(name)));
    } finally {
      cache.invalidate(name);
    }
    return dropped.get();
  }

  static void checkNotReserved(SchemaName name) {
    String top = LakeCatalog.namespace(name.name()).level(0);
    if (top.equals(TableName.SYSTEM_SCHEMA) || Introspection.isCatalogSchema(top)) {
      throw new GatewayException(
          ErrorCode.INSUFFICIENT_PRIVILEGE,
          "schema \"" + top + "\" is reserved for the gateway's own tables");
    }
  }

  static GatewayException noSuchTable(TableName name) {
    return new GatewayException(
        ErrorCode.UNDEFINED_TABLE,
        "relation \"" + name.schema() + "." + name.name() + "\" does not exist");
  }

  private static GatewayException inUse(SchemaName name) {
    return new GatewayException(
        ErrorCode.DEPENDENT_OBJECTS_EXIST,
        "cannot drop schema " + name.name() + " because other objects depend on it");
  }

  void close() {
    source.close();
  }
}
