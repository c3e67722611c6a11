package io.lakegate.lake;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.Introspection;
import io.lakegate.api.table.SchemaName;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.catalog.FileCache;
import io.lakegate.lake.catalog.ForwardingOperations;
import io.lakegate.lake.catalog.LakeCatalog;
import io.lakegate.lake.catalog.Parallel;
import io.lakegate.lake.catalog.StorageErrors;
import io.lakegate.lake.catalog.TableCache;
import io.lakegate.lake.catalog.TablePointer;
import io.lakegate.lake.catalog.TableState;
import io.lakegate.lake.catalog.TableStorage;
import io.lakegate.lake.catalog.Tables;
import io.lakegate.lake.commit.Turn;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NamespaceNotEmptyException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.io.FileIO;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One catalog with its cache, and the locks that keep this process's changes to it in order. */
final class OpenCatalog {
  private static final Logger LOG = LoggerFactory.getLogger(OpenCatalog.class);
  private static final int ATTEMPTS = 10;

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

  /** A table that reads through the file cache, and whose commits clear its cached state. */
  Optional<Table> load(TableName name) {
    return source.load(name).map(table -> withCaches(name, table));
  }

  private Table withCaches(TableName name, BaseTable table) {
    FileIO storage = new TableStorage(name.catalog(), table::io, files);
    return Tables.over(
        new ForwardingOperations(table.operations()) {
          @Override
          public void commit(TableMetadata base, TableMetadata updated) {
            try {
              operations.commit(base, updated);
            } finally {
              cache.invalidate(name);
            }
          }

          @Override
          public FileIO io() {
            return storage;
          }
        },
        table.name());
  }

  void forget(TableName name) {
    cache.invalidate(name);
  }

  Turn turn(TableName name) {
    return commit -> turns.run(name, commit);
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

  synchronized boolean dropSchema(
      SchemaName name, boolean ifExists, boolean cascade, Predicate<TableName> dropTable) {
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
    for (TableName table : tables) {
      if (!dropTable.test(table)) {
        LOG.debug("{} had been dropped meanwhile", table);
      }
    }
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
  synchronized void create(TableName name, Runnable commit) {
    names.checkExists(name.schemaName());
    // Nessie's answer to a name that was taken meanwhile does not say that nothing happened.
    if (source.load(name).isPresent()) {
      throw Creation.duplicate(name);
    }
    try {
      commit.run();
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

  synchronized boolean dropTable(TableName name, TrashBin bin) {
    try {
      return turn(name).call(() -> drop(name, bin));
    } finally {
      cache.invalidate(name);
    }
  }

  private boolean drop(TableName name, TrashBin bin) {
    if (source.deletesDroppedTables()) {
      return source.discard(name);
    }
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      Optional<TablePointer> found;
      try {
        found = source.pointer(name);
      } catch (RuntimeException e) {
        if (!StorageErrors.isDamage(e)) {
          throw e;
        }
        LOG.warn(
            "The metadata of {} cannot be read, so dropping it leaves its files for good", name, e);
        return source.discard(name);
      }
      if (found.isEmpty()) {
        return false;
      } else if (bin.take(found.get(), () -> source.drop(found.get()))) {
        return true;
      }
    }
    throw new GatewayException(
            ErrorCode.COMMIT_CONFLICT,
            "could not drop table \"" + name + "\" because other writers kept changing it")
        .withHint("Stop them, and run the statement again.");
  }

  /** Registers a table under a name whose schemas may have been dropped with it. */
  synchronized Table restore(TableName name, String metadataFile) {
    source.checkNewName(name.name());
    String path = name.schema() + ".";
    if (!names.hasSchema(name.schemaName())) {
      for (int dot = path.indexOf('.'); dot >= 0; dot = path.indexOf('.', dot + 1)) {
        createSchema(new SchemaName(name.catalog(), path.substring(0, dot)), true);
      }
    }
    return register(name, metadataFile);
  }

  /** Every table as the catalog has it now, whatever is cached. */
  List<TablePointer> pointers(String catalog, Runnable stop) {
    return source.pointers().orElseGet(() -> loadAll(catalog, stop));
  }

  /** Lists again after loading, since a table that is renamed meanwhile would be missed. */
  private List<TablePointer> loadAll(String catalog, Runnable stop) {
    Queue<TablePointer> found = new ConcurrentLinkedQueue<>();
    Set<TableName> tried = ConcurrentHashMap.newKeySet();
    AtomicBoolean vanished = new AtomicBoolean(true);
    for (int attempt = 0; attempt < ATTEMPTS && vanished.getAndSet(false); attempt++) {
      List<TableName> fresh = names.allTables(catalog).stream().filter(tried::add).toList();
      Parallel.forEach(
          fresh,
          stop,
          name -> loadPointer(name).ifPresentOrElse(found::add, () -> vanished.set(true)));
      vanished.compareAndSet(false, attempt == 0);
    }
    return List.copyOf(found);
  }

  private Optional<TablePointer> loadPointer(TableName name) {
    try {
      // A catalog that plans scans itself withholds the manifests from readers, not from clean-up.
      return load(name)
          .map(
              table ->
                  TablePointer.of(name, table)
                      .through(
                          new TableStorage(
                              name.catalog(),
                              () -> TableStorage.of(table.io()).forOwnership(),
                              files)));
    } catch (RuntimeException e) {
      if (e instanceof NotFoundException) {
        LOG.warn("The metadata file of {} is missing, so it counts as having no files", name);
        return Optional.empty();
      }
      GatewayException cause = StorageErrors.translate(e);
      throw new GatewayException(
          cause.code(), name + " cannot be loaded: " + cause.getMessage(), e);
    }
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
