package io.lakegate.lake;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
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
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NamespaceNotEmptyException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.exceptions.ValidationException;

/** One catalog with its cache, and the locks that keep this process's changes to it in order. */
final class OpenCatalog {
  private static final int COMMIT_LOCKS = 64;

  private final LakeCatalog source;
  private final FileCache files;
  private final TableCache cache;
  private final Cache<SchemaName, Boolean> knownSchemas;
  private final List<ReentrantLock> commitLocks =
      Stream.generate(() -> new ReentrantLock(true)).limit(COMMIT_LOCKS).toList();

  OpenCatalog(LakeCatalog source, FileCache files, Duration refresh, InstantSource clock) {
    this.files = files;
    this.source = source;
    this.knownSchemas =
        Caffeine.newBuilder()
            .ticker(() -> TimeUnit.MILLISECONDS.toNanos(clock.millis()))
            .expireAfterWrite(refresh)
            .build();
    this.cache = new TableCache(source, files, refresh, clock);
  }

  LakeCatalog source() {
    return source;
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
    ReentrantLock lock = commitLocks.get(Math.floorMod(name.hashCode(), COMMIT_LOCKS));
    lock.lock();
    try {
      commit.run();
    } finally {
      lock.unlock();
    }
  }

  /** As {@link #hasSchema}, but a yes is trusted for as long as a table's state is. */
  boolean hasSchemaCached(SchemaName name) {
    return knownSchemas.get(name, key -> hasSchema(key) ? true : null) != null;
  }

  boolean hasSchema(SchemaName name) {
    try {
      return source.namespaces().namespaceExists(LakeCatalog.namespace(name.name()));
    } catch (ValidationException notANameHere) {
      return false;
    }
  }

  /** Asks the list, so that a table with damaged metadata still counts. */
  boolean hasTable(TableName name) {
    return tablesIfAny(name.schemaName()).contains(name);
  }

  List<SchemaName> schemas(String catalog) {
    Set<Namespace> found = new HashSet<>();
    collect(Namespace.empty(), found);
    return found.stream()
        .map(namespace -> new SchemaName(catalog, namespace.toString()))
        .sorted(Comparator.comparing(SchemaName::name))
        .toList();
  }

  private void collect(Namespace parent, Set<Namespace> found) {
    for (Namespace child : below(parent)) {
      if (found.add(child)) {
        collect(child, found);
      }
    }
  }

  /** DynamoDB's catalog also lists the parent, and whatever starts with its name. */
  private List<Namespace> below(Namespace parent) {
    try {
      return source.namespaces().listNamespaces(parent).stream()
          .filter(
              child ->
                  child.length() > parent.length()
                      && Arrays.equals(
                          parent.levels(), Arrays.copyOf(child.levels(), parent.length())))
          .toList();
    } catch (NoSuchNamespaceException | ForbiddenException | BadRequestException e) {
      // It was dropped meanwhile, is closed to us, or lies in a catalog that has no nesting.
      if (parent.isEmpty()) {
        throw e;
      }
      return List.of();
    }
  }

  List<TableName> tables(SchemaName schema) {
    checkExists(schema);
    return tablesIfAny(schema);
  }

  List<TableName> allTables(String catalog) {
    return schemas(catalog).stream().flatMap(schema -> visibleTables(schema).stream()).toList();
  }

  private List<TableName> visibleTables(SchemaName schema) {
    try {
      return tablesIfAny(schema);
    } catch (ForbiddenException closedToUs) {
      return List.of();
    }
  }

  private List<TableName> tablesIfAny(SchemaName schema) {
    try {
      return source.tables().listTables(LakeCatalog.namespace(schema.name())).stream()
          .map(table -> new TableName(schema.catalog(), schema.name(), table.name()))
          .sorted(Comparator.comparing(TableName::name))
          .toList();
    } catch (NoSuchNamespaceException e) {
      return List.of();
    }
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
      source.namespaces().createNamespace(LakeCatalog.namespace(name.name()));
      return true;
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
    if (ifExists && !hasSchema(name)) {
      return false;
    }
    List<TableName> tables = tables(name);
    Namespace namespace = LakeCatalog.namespace(name.name());
    // To a SQL client "a.b" is a schema beside "a", so CASCADE on "a" must not reach it.
    if (!below(namespace).isEmpty()) {
      throw inUse(name).withHint("Drop the schemas nested in it first.");
    } else if (!cascade && !tables.isEmpty()) {
      throw inUse(name).withHint("Use DROP ... CASCADE to drop its tables too.");
    }
    tables.forEach(this::dropTable);
    try {
      source.namespaces().dropNamespace(namespace);
      knownSchemas.invalidate(name);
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
          checkExists(name.schemaName());
          // Nessie's answer to a name that was taken meanwhile does not say that nothing happened.
          if (source.load(name).isPresent()) {
            throw Creation.duplicate(name);
          }
          return true;
        });
    try {
      creation.commitTransaction();
    } finally {
      cache.invalidate(name);
    }
  }

  synchronized Table register(TableName name, String metadataFile) {
    checkNotReserved(name.schemaName());
    checkExists(name.schemaName());
    try {
      return source.tables().registerTable(LakeCatalog.identifier(name), metadataFile);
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

  void checkExists(SchemaName name) {
    if (!hasSchema(name)) {
      throw new GatewayException(
          ErrorCode.UNDEFINED_SCHEMA, "schema \"" + name.name() + "\" does not exist");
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
