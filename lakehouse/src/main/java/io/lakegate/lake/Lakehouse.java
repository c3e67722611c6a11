package io.lakegate.lake;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.SchemaName;
import io.lakegate.api.table.TableDefinition;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.cache.FileCacheConfig;
import io.lakegate.lake.catalog.EmbeddedCatalog;
import io.lakegate.lake.catalog.ExternalCatalog;
import io.lakegate.lake.catalog.FileCache;
import io.lakegate.lake.catalog.LakeCatalog;
import io.lakegate.lake.catalog.StorageErrors;
import io.lakegate.lake.catalog.TablePointer;
import io.lakegate.lake.catalog.TableState;
import io.lakegate.lake.commit.Turn;
import io.lakegate.lake.scan.ScanPlanner;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Table;

/** The configured catalogs. Safe for any number of threads; fails with {@link GatewayException}. */
public final class Lakehouse implements AutoCloseable {
  private final Map<String, OpenCatalog> catalogs;
  private final FileCache files;
  private final ScanPlanner planner = new ScanPlanner();
  private final CommitTurns turns = new CommitTurns();
  private final Moments moments = new Moments();
  private final Set<LakeTransaction> open = ConcurrentHashMap.newKeySet();
  private final InstantSource clock;
  private volatile TrashBin bin = TrashBin.NONE;
  private volatile Journal journal = new Journal(this, CommitLog.inMemory());
  private volatile Consumer<TableState> beforeRenaming = table -> {};

  Lakehouse(Map<String, OpenCatalog> catalogs, FileCache files, InstantSource clock) {
    this.clock = clock;
    this.files = files;
    this.catalogs = catalogs;
  }

  /** Keeps a file cache of the default size beside the first embedded catalog, which must exist. */
  public static Lakehouse open(List<? extends CatalogConfig> configs, InstantSource clock) {
    Path database =
        configs.stream()
            .flatMap(
                config ->
                    config instanceof CatalogConfig.Embedded embedded
                        ? Stream.of(embedded.database())
                        : Stream.empty())
            .findFirst()
            .orElseThrow();
    return open(
        configs,
        new FileCacheConfig(database.resolveSibling("file-cache"), FileCacheConfig.DEFAULT_BYTES),
        clock);
  }

  /** Waits for no external catalog: one that is down fails only the statements that use it. */
  public static Lakehouse open(
      List<? extends CatalogConfig> configs, FileCacheConfig fileCache, InstantSource clock) {
    FileCache files = StorageErrors.translating(() -> new FileCache(fileCache));
    Map<String, OpenCatalog> catalogs = new LinkedHashMap<>();
    for (CatalogConfig config : configs) {
      if (config instanceof CatalogConfig.External external) {
        ExternalCatalog catalog =
            new ExternalCatalog(
                external.name(),
                external.type(),
                external.catalogName(),
                external.properties(),
                clock);
        catalog.warmUp();
        catalogs.put(config.name(), new OpenCatalog(catalog, files, config.refresh(), clock));
        continue;
      }
      CatalogConfig.Embedded embedded = (CatalogConfig.Embedded) config;
      try {
        LakeCatalog catalog =
            new EmbeddedCatalog(config.name(), embedded.database(), embedded.warehouse());
        catalogs.put(config.name(), new OpenCatalog(catalog, files, config.refresh(), clock));
      } catch (IOException | RuntimeException e) {
        catalogs.values().forEach(OpenCatalog::close);
        throw new GatewayException(
            ErrorCode.IO_ERROR,
            "cannot open catalog \""
                + config.name()
                + "\" at "
                + embedded.database()
                + ": "
                + Objects.requireNonNullElse(e.getCause(), e),
            e);
      }
    }
    return new Lakehouse(catalogs, files, clock);
  }

  /** The catalogs' names, in the order of the configuration. */
  public Set<String> catalogs() {
    return Collections.unmodifiableSet(catalogs.keySet());
  }

  /** The folders that a DuckDB instance must be allowed, to read and write the tables. */
  public List<Path> localFolders() {
    return Stream.concat(
            catalogs.values().stream().flatMap(catalog -> catalog.source().localFolders().stream()),
            Stream.of(files.folder()))
        .toList();
  }

  /**
   * A view for one statement of no session. Each change that is made through it commits at once.
   */
  public LakeView view() {
    return new LakeTransaction(this, true).view();
  }

  /** The transactions of one session, one after the other. */
  public LakeTransaction newSession() {
    return new LakeTransaction(this, false);
  }

  /** The snapshots, of any table, that open transactions read or build on. */
  public Set<Long> snapshotsInUse() {
    return open.stream().flatMap(LakeTransaction::snapshots).collect(Collectors.toSet());
  }

  /**
   * For the server, once, before it serves: takes over the commits that the log has, and deletes
   * the temporary tables of its last run.
   */
  public void recover(CommitLog log) {
    journal = new Journal(this, log);
    try {
      if (Files.exists(temporaryFolder())) {
        MoreFiles.deleteRecursively(temporaryFolder(), RecursiveDeleteOption.ALLOW_INSECURE);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Finishes or undoes the commits that were cut short, in any process. */
  public void settleCommits() {
    journal.settleAll();
  }

  /** From now on, the listener sees each table before it is renamed, and may throw to stop that. */
  public void beforeRenaming(Consumer<TableState> listener) {
    beforeRenaming = listener;
  }

  /** Every schema of a catalog, nested ones included, by name. */
  public List<SchemaName> schemas(String catalog) {
    return list(catalog, names -> names.schemas(catalog));
  }

  /** A schema's tables, by name. */
  public List<TableName> tables(SchemaName schema) {
    return list(schema.catalog(), names -> names.tables(schema));
  }

  List<TableName> views(SchemaName schema) {
    return list(schema.catalog(), names -> names.views(schema));
  }

  /** Every table of one catalog. */
  public List<TableName> tables(String catalog) {
    return list(catalog, names -> names.allTables(catalog));
  }

  /** Every table of every catalog. Fails unless all of them answer. */
  public List<TableName> tables() {
    return catalogs.keySet().stream().flatMap(catalog -> tables(catalog).stream()).toList();
  }

  private <T> T list(String name, Function<CatalogNames, T> listing) {
    OpenCatalog catalog = catalog(name);
    return StorageErrors.translating(
        () -> catalog.source().cancellable(() -> listing.apply(catalog.names())));
  }

  /**
   * A table at its newest state, for the caller alone. What is committed through it shows in views
   * at once. Its methods throw Iceberg's own exceptions.
   */
  public Optional<Table> load(TableName name) {
    return StorageErrors.translating(() -> catalog(name.catalog()).load(name));
  }

  /** A table as views see it. While it is unchanged, this reads no file. */
  public Optional<TableState> state(TableName name) {
    return catalogs.containsKey(name.catalog())
        ? StorageErrors.translating(() -> catalog(name.catalog()).cached(name))
        : Optional.empty();
  }

  /**
   * Makes this process's commits to a table wait, so that they cannot use up a commit's retries.
   */
  public Turn turn(TableName name) {
    return commit ->
        turns.run(
            List.of(name),
            () -> {
              journal.requireSettled(name);
              commit.run();
            });
  }

  public void commitInTurn(TableName name, Runnable commit) {
    turn(name).run(commit);
  }

  /** Makes later views look at the catalog again, after another process has changed a table. */
  public void refresh(TableName name) {
    catalog(name.catalog()).forget(name);
  }

  /** As {@link #refresh}, but metadata that turns out to be current is not read again. */
  public void recheck(TableName name) {
    catalog(name.catalog()).doubt(name);
  }

  /** As {@link LakeChanges#createSchema}, in a transaction of its own. So are the next four. */
  public boolean createSchema(SchemaName name, boolean ifNotExists) {
    return alone(name.catalog(), changes -> changes.createSchema(name, ifNotExists));
  }

  public boolean dropSchema(SchemaName name, boolean ifExists, boolean cascade) {
    return view().changes().dropSchema(name, ifExists, cascade);
  }

  public boolean createTable(TableDefinition table, boolean ifNotExists) {
    return alone(table.name().catalog(), changes -> changes.createTable(table, ifNotExists));
  }

  public WriteTarget newTable(TableDefinition table) {
    return view().changes().newTable(table);
  }

  public List<TableName> dropTables(List<TableName> names, boolean ifExists) {
    return view().changes().dropTables(names, ifExists);
  }

  /** Drops the copies of files that were made before some time. One in use goes after its use. */
  public void uncacheOlderThan(Instant time) {
    files.dropOlderThan(time);
  }

  /** Adds a table that exists in storage to a catalog, from one of its metadata files. */
  public void registerTable(TableName name, String metadataFile) {
    alone(name.catalog(), changes -> catalog(name.catalog()).register(name, metadataFile));
  }

  /** Runs while nothing else in this process creates, drops or renames anything in the catalog. */
  private <T> T alone(String catalog, Function<LakeChanges, T> change) {
    Turn names = commit -> turns.run(List.of(CommitTurns.ofNames(catalog)), commit);
    return StorageErrors.translating(() -> names.call(() -> change.apply(view().changes())));
  }

  /** From now on, every table that is dropped goes there. */
  public void dropInto(TrashBin trash) {
    bin = trash;
  }

  /** As {@link #registerTable}, but makes the table's schema if that is gone. */
  public void restoreTable(TableName name, String metadataFile) {
    alone(name.catalog(), changes -> catalog(name.catalog()).restore(name, metadataFile));
  }

  /**
   * Every table of a catalog at this moment, on every branch. Fails rather than leave one out.
   *
   * @param stop throws once the caller should give up
   */
  public List<TablePointer> pointers(String catalog, Runnable stop) {
    return StorageErrors.translating(() -> catalog(catalog).pointers(catalog, stop));
  }

  /** What holds for all of a catalog's tables, those that have been dropped included. */
  public LakeCatalog source(String catalog) {
    return catalog(catalog).source();
  }

  Path temporaryFolder() {
    return files.folder().resolve("temporary-tables");
  }

  void renaming(TableState table) {
    beforeRenaming.accept(table);
  }

  Set<LakeTransaction> openTransactions() {
    return open;
  }

  ScanPlanner planner() {
    return planner;
  }

  CommitTurns turns() {
    return turns;
  }

  Moments moments() {
    return moments;
  }

  Journal journal() {
    return journal;
  }

  TrashBin bin() {
    return bin;
  }

  InstantSource clock() {
    return clock;
  }

  OpenCatalog catalog(String name) {
    OpenCatalog catalog = catalogs.get(name);
    if (catalog == null) {
      throw new GatewayException(
          ErrorCode.UNDEFINED_DATABASE, "catalog \"" + name + "\" does not exist");
    }
    return catalog;
  }

  @Override
  public void close() {
    catalogs.values().forEach(OpenCatalog::close);
  }
}
