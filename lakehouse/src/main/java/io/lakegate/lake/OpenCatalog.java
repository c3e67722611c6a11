package io.lakegate.lake;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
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
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.ViewCatalog;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchViewException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.view.BaseView;
import org.apache.iceberg.view.ViewMetadata;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One catalog with its caches. Whoever changes it has the turn: see {@link CommitTurns}. */
final class OpenCatalog {
  private static final Logger LOG = LoggerFactory.getLogger(OpenCatalog.class);
  private static final int ATTEMPTS = 10;

  /** The {@link #identity} of a table whose metadata cannot be read. */
  static final String DAMAGED = "";

  private final LakeCatalog source;
  private final FileCache files;
  private final TableCache cache;
  private final CatalogNames names;
  private final Cache<TableName, ViewMetadata> views;

  /** Names in schemas that do not exist, such as "$user": each bare name is sought there first. */
  private final Cache<TableName, Boolean> nowhere;

  OpenCatalog(LakeCatalog source, FileCache files, Duration refresh, InstantSource clock) {
    this.files = files;
    this.source = source;
    this.names = new CatalogNames(source, refresh, clock);
    this.cache = new TableCache(source, files, refresh, clock);
    this.views = expiring(refresh, clock);
    this.nowhere = expiring(refresh, clock);
  }

  private static <V> Cache<TableName, V> expiring(Duration refresh, InstantSource clock) {
    return Caffeine.newBuilder()
        .ticker(() -> TimeUnit.MILLISECONDS.toNanos(clock.millis()))
        .expireAfterWrite(refresh)
        .build();
  }

  TableCache cache() {
    return cache;
  }

  /** The files of a table, behind the file cache. */
  FileIO storage(TableName name, Supplier<FileIO> own) {
    return new TableStorage(name.catalog(), own, files);
  }

  LakeCatalog source() {
    return source;
  }

  CatalogNames names() {
    return names;
  }

  Optional<TableState> cached(TableName name) {
    if (nowhere.getIfPresent(name) != null) {
      return Optional.empty();
    }
    Optional<TableState> found = cache.get(name);
    if (found.isEmpty()) {
      source.cancellable(
          () -> nowhere.asMap().computeIfAbsent(name, key -> lacksSchema(key) ? true : null));
    }
    return found;
  }

  private boolean lacksSchema(TableName name) {
    try {
      return !names.hasSchemaCached(name.schemaName());
    } catch (ForbiddenException | BadRequestException willNotSay) {
      return false;
    }
  }

  /** A table that reads through the file cache, and whose commits clear its cached state. */
  Optional<Table> load(TableName name) {
    return source.load(name).map(table -> withCaches(name, table));
  }

  private Table withCaches(TableName name, BaseTable table) {
    FileIO storage = storage(name, table::io);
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

  void doubt(TableName name) {
    cache.expire(name);
    views.invalidate(name);
    nowhere.invalidate(name);
  }

  void forget(TableName name) {
    cache.invalidate(name);
    views.invalidate(name);
    nowhere.invalidate(name);
  }

  Optional<ViewMetadata> cachedView(TableName name) {
    if (nowhere.getIfPresent(name) != null) {
      return Optional.empty();
    }
    return source.cancellable(
        () -> Optional.ofNullable(views.get(name, key -> loadView(key).orElse(null))));
  }

  /** As the catalog has it now. Empty too in a catalog that has no views, or shows us none. */
  Optional<ViewMetadata> loadView(TableName name) {
    try {
      return source.read(
          () ->
              source
                  .views()
                  .map(all -> (BaseView) all.loadView(LakeCatalog.identifier(name)))
                  .map(view -> view.operations().current()));
    } catch (NoSuchViewException
        | NoSuchNamespaceException
        | UnsupportedOperationException
        | ForbiddenException e) {
      return Optional.empty();
    }
  }

  ViewCatalog views() {
    return source.views().orElseThrow(UnsupportedOperationException::new);
  }

  void change(Runnable call) {
    source.change(
        () -> {
          call.run();
          return true;
        });
  }

  /**
   * Tells a table from a later one of its name: by the folder of its metadata, which a JDBC catalog
   * knows even if the metadata is damaged. Empty if there is no such table.
   */
  Optional<String> identity(TableName name) {
    try {
      return source.pointer(name).map(OpenCatalog::identity);
    } catch (RuntimeException e) {
      if (StorageErrors.isDamage(e)) {
        return Optional.of(DAMAGED);
      }
      throw e;
    }
  }

  static String identity(TablePointer table) {
    String file = table.metadataFile();
    return table.loaded() == null
        ? file.substring(0, file.lastIndexOf('/') + 1)
        : identity(table.loaded());
  }

  static String identity(TableMetadata table) {
    return TableState.idOf(table);
  }

  /** Whether the name is that of the table with either form of identity. */
  boolean holds(TableName name, String identity) {
    return identity(name)
        .filter(
            found ->
                found.equals(identity)
                    || (found.endsWith("/")
                        && !identity.endsWith("/")
                        && source
                            .load(name)
                            .filter(table -> identity(Tables.metadata(table)).equals(identity))
                            .isPresent()))
        .isPresent();
  }

  /** Whether a table or a view has the name now. */
  boolean isTaken(TableName name) {
    return identity(name).isPresent() || loadView(name).isPresent();
  }

  void createSchema(SchemaName name) {
    try {
      change(() -> source.namespaces().createNamespace(LakeCatalog.namespace(name.name())));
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
    }
  }

  void dropSchema(SchemaName name) {
    change(() -> source.namespaces().dropNamespace(LakeCatalog.namespace(name.name())));
    names.forget(name);
  }

  Table register(TableName name, String metadataFile) {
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
      forget(name);
    }
  }

  /** Drops the table of that identity, if it is there. The trash knows it by {@code knownAs}. */
  void dropTable(TableName name, TableName knownAs, String identity, TrashBin bin) {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      if (!holds(name, identity)) {
        return;
      } else if (source.deletesDroppedTables() || identity.equals(DAMAGED)) {
        if (identity.equals(DAMAGED)) {
          LOG.warn(
              "The metadata of {} cannot be read, so dropping it leaves its files for good", name);
        }
        source.discard(name);
        return;
      }
      TablePointer found = source.pointer(name).orElse(null);
      if (found == null
          || bin.take(
              List.of(
                  new TablePointer(
                      knownAs, null, found.metadataFile(), found.io(), found.loaded())),
              () -> source.drop(found))) {
        return;
      }
    }
    throw new GatewayException(
            ErrorCode.COMMIT_CONFLICT,
            "could not drop table \"" + name + "\" because other writers kept changing it")
        .withHint("Stop them, and run the statement again.");
  }

  /** Registers a table under a name whose schemas may have been dropped with it. */
  Table restore(TableName name, String metadataFile) {
    source.checkNewName(name.name());
    String path = name.schema() + ".";
    if (!names.hasSchema(name.schemaName())) {
      for (int dot = path.indexOf('.'); dot >= 0; dot = path.indexOf('.', dot + 1)) {
        SchemaName schema = new SchemaName(name.catalog(), path.substring(0, dot));
        checkNotReserved(schema);
        if (!names.hasSchema(schema)) {
          createSchema(schema);
        }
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
    if (top.equals(TableName.SYSTEM_SCHEMA)
        || top.equals(TableName.TEMP_SCHEMA)
        || Introspection.isCatalogSchema(top)) {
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

  static GatewayException duplicate(SchemaName name) {
    return new GatewayException(
        ErrorCode.DUPLICATE_SCHEMA, "schema \"" + name.name() + "\" already exists");
  }

  static GatewayException inUse(SchemaName name) {
    return new GatewayException(
        ErrorCode.DEPENDENT_OBJECTS_EXIST,
        "cannot drop schema " + name.name() + " because other objects depend on it");
  }

  void close() {
    source.close();
  }
}
