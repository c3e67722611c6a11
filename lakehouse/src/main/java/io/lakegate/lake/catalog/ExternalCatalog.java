package io.lakegate.lake.catalog;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.base.Throwables;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableName;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableCommit;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.jdbc.JdbcClientPool;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.util.LocationUtil;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A catalog that someone else runs. It connects on first use, and again after a failure. */
public final class ExternalCatalog implements LakeCatalog {
  private static final Logger LOG = LoggerFactory.getLogger(ExternalCatalog.class);

  /** For this long after a failure to connect, statements fail at once instead of waiting too. */
  private static final Duration RETRY_AFTER = Duration.ofSeconds(3);

  /** Most catalogs build a new table's location from its names, without escaping them. */
  private static final Pattern UNSAFE_IN_PATH = Pattern.compile("[/\\\\?#*%\\[\\p{Cntrl}]|^\\.+$");

  /** A table bucket, as its own endpoint names it and as Glue does. */
  private static final Pattern TABLE_BUCKET =
      Pattern.compile("^arn:aws[a-z-]*:s3tables:|(^|:)s3tablescatalog/");

  private record Failure(Instant at, String reason) {}

  /** The ways to the storage and the service that do not go through a table. */
  private record Direct(FileIO io, @Nullable JdbcPointers jdbc, @Nullable NessiePointers nessie) {
    void close() {
      Optional.ofNullable(jdbc).ifPresent(JdbcPointers::close);
      Optional.ofNullable(nessie).ifPresent(NessiePointers::close);
      io.close();
    }
  }

  private final String catalogName;
  private final CatalogType type;
  private final String storedName;
  private final Map<String, String> settings;
  private final InstantSource clock;
  private final TimeLimit limit;
  private volatile @Nullable Catalog connected;
  private volatile @Nullable Direct direct;
  private volatile @Nullable PolarisClient polaris;
  private volatile boolean closed;
  private @Nullable Failure failure;

  /** Clients know it as {@code catalogName}, and Iceberg as {@code storedName}. */
  public ExternalCatalog(
      String catalogName,
      CatalogType type,
      String storedName,
      Map<String, String> settings,
      InstantSource clock) {
    this.catalogName = catalogName;
    this.type = type;
    this.storedName = storedName;
    this.settings = settings;
    this.clock = clock;
    this.limit = TimeLimit.of(settings);
  }

  /** Connects in the background, so that a wrong setting shows in the log at start-up. */
  public void warmUp() {
    Stream.of("s3.staging-dir", "s3.multipart.threshold")
        .filter(settings::containsKey)
        .forEach(
            key ->
                LOG.warn(
                    "Remove {} from catalog \"{}\": files are sent from memory, in parts of"
                        + " s3.multipart.part-size-bytes",
                    key,
                    catalogName));
    Waits.start(
        () -> {
          try {
            tables();
            if (type == CatalogType.JDBC) {
              StorageErrors.translating(this::otherNames).ifPresent(this::warnOfName);
            }
          } catch (GatewayException e) {
            LOG.warn("{}; statements that use it will try again", e.getMessage());
          }
        });
  }

  /** Those under which the database files tables, if it has none under ours. */
  private Optional<List<String>> otherNames() {
    List<String> names = read(requireNonNull(direct().jdbc())::catalogNames);
    return Optional.of(names).filter(all -> !all.isEmpty() && !all.contains(storedName));
  }

  private void warnOfName(List<String> others) {
    LOG.warn(
        "The database of catalog \"{}\" has no table under the name \"{}\", but has some under {}."
            + " To serve those, set catalogs.{}.catalog-name",
        catalogName,
        storedName,
        others,
        catalogName);
  }

  @Override
  public Catalog tables() {
    Catalog catalog = connected;
    return catalog != null ? catalog : connect();
  }

  private synchronized Catalog connect() {
    Catalog catalog = connected;
    if (catalog != null) {
      return catalog;
    } else if (failure != null
        && Duration.between(failure.at(), clock.instant()).abs().compareTo(RETRY_AFTER) < 0) {
      throw unavailable(failure.reason());
    }
    try {
      catalog =
          CatalogUtil.loadCatalog(type.implementation(), storedName, type.complete(settings), null);
    } catch (RuntimeException | LinkageError e) {
      // The cause is left off, since drivers put whole URLs into their messages.
      failure =
          new Failure(clock.instant(), CatalogSecrets.hide(reason(e), CatalogSecrets.in(settings)));
      throw unavailable(failure.reason());
    }
    connected = catalog;
    if (closed) {
      close();
    }
    return catalog;
  }

  private static String reason(Throwable failure) {
    Throwable root = Throwables.getRootCause(failure);
    return root.getClass().getSimpleName()
        + ": "
        + String.valueOf(root.getMessage()).lines().findFirst().orElse("");
  }

  private GatewayException unavailable(String reason) {
    return new GatewayException(
            ErrorCode.IO_ERROR,
            "cannot connect to catalog \"" + catalogName + "\" (" + reason + ")")
        .withHint("Check that it is running, and its properties in the configuration.");
  }

  @Override
  public SupportsNamespaces namespaces() {
    return (SupportsNamespaces) tables();
  }

  @Override
  public List<String> aliases() {
    return Splitter.on(',')
        .trimResults()
        .omitEmptyStrings()
        .splitToList(settings.getOrDefault("lakegate.known-as", ""));
  }

  @Override
  public <T> T read(Supplier<T> call) {
    return limit.read(call);
  }

  @Override
  public <T> T change(Supplier<T> call) {
    return limit.change(call);
  }

  @Override
  public <T extends @Nullable Object> T cancellable(Supplier<T> reads) {
    return Waits.cancellable(reads);
  }

  @Override
  public Optional<BaseTable> load(TableName name) {
    return read(() -> LakeCatalog.super.load(name))
        .map(
            table -> new BaseTable(new LimitedOperations(table.operations(), limit), table.name()));
  }

  /** Local files elsewhere are read through the file cache. */
  @Override
  public List<Path> localFolders() {
    return LocalFiles.localPath(settings.getOrDefault(CatalogProperties.WAREHOUSE_LOCATION, ""))
        .stream()
        .toList();
  }

  @Override
  public void checkNewName(String name) {
    if (UNSAFE_IN_PATH.matcher(name).find()) {
      throw new GatewayException(
              ErrorCode.INVALID_NAME,
              "the name \"" + name + "\" cannot be used in catalog \"" + catalogName + "\"")
          .withHint("The catalog makes it part of a path, so leave out / \\ ? # * % and [.");
    }
  }

  /** Old metadata files serve Nessie's history, and S3 Tables looks after its own. */
  @Override
  public Catalog.TableBuilder place(TableName name, Catalog.TableBuilder table) {
    return type == CatalogType.NESSIE || type == CatalogType.S3TABLES || hidesBranches()
        ? table
        : table.withProperty(TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED, "true");
  }

  @Override
  public Optional<String> viewLocation(TableName name) {
    String warehouse = settings.getOrDefault(CatalogProperties.WAREHOUSE_LOCATION, "");
    return type == CatalogType.JDBC
        ? Optional.of(
            String.join(
                "/",
                LocationUtil.stripTrailingSlash(warehouse),
                name.schema().replace('.', '/'),
                name.name() + "-" + UUID.randomUUID().toString().replace("-", "")))
        : Optional.empty();
  }

  @Override
  public Optional<PointerSwap> swap() {
    return Optional.ofNullable(direct().jdbc()).map(JdbcPointers::swap);
  }

  @Override
  public void commitTogether(List<TableCommit> commits) {
    if (type != CatalogType.REST) {
      throw new UnsupportedOperationException();
    }
    change(
        () -> {
          ((RESTCatalog) tables()).commitTransaction(commits);
          return true;
        });
  }

  @Override
  public boolean canStageCreation() {
    return type != CatalogType.S3TABLES;
  }

  @Override
  public FileIO io() {
    return direct().io();
  }

  @Override
  public Optional<List<TablePointer>> pointers() {
    JdbcPointers jdbc = direct().jdbc();
    return jdbc != null
        ? Optional.of(read(jdbc::all))
        : Optional.ofNullable(direct().nessie()).map(nessie -> nessie.all(this));
  }

  @Override
  public Optional<TablePointer> pointer(TableName name) {
    JdbcPointers jdbc = direct().jdbc();
    return jdbc != null
        ? read(() -> jdbc.find(name))
        : load(name).map(table -> TablePointer.of(name, table));
  }

  @Override
  public boolean drop(TablePointer table) {
    JdbcPointers jdbc = direct().jdbc();
    return jdbc != null ? change(() -> jdbc.drop(table)) : discard(table.name());
  }

  /** S3 Tables owns the files, and drops a table only with them. */
  @Override
  public boolean deletesDroppedTables() {
    return type == CatalogType.S3TABLES;
  }

  @Override
  public boolean maintainsItself() {
    return Stream.of(CatalogProperties.WAREHOUSE_LOCATION, "glue.id")
        .anyMatch(key -> TABLE_BUCKET.matcher(settings.getOrDefault(key, "")).find());
  }

  @Override
  public List<StoredPolicy> policies(TableName table) {
    if (type != CatalogType.REST) {
      return List.of();
    }
    try {
      return read(() -> polaris().policies(table));
    } catch (RuntimeException e) {
      String cause = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
      throw new GatewayException(
          ErrorCode.IO_ERROR, CatalogSecrets.hide(cause, CatalogSecrets.in(settings)));
    }
  }

  private synchronized PolarisClient polaris() {
    if (polaris == null) {
      polaris =
          new PolarisClient(storedName, settings, ((RESTCatalog) tables()).properties(), clock);
    }
    return polaris;
  }

  @Override
  public boolean hidesBranches() {
    return read(this::tables) instanceof RESTCatalog rest
        && Boolean.parseBoolean(rest.properties().get("nessie.is-nessie-catalog"));
  }

  private Direct direct() {
    Direct known = direct;
    return known != null ? known : read(this::openDirect);
  }

  private synchronized Direct openDirect() {
    if (direct == null) {
      // A REST catalog adds properties of its own, such as the store's address.
      Map<String, String> properties =
          tables() instanceof RESTCatalog rest ? rest.properties() : type.complete(settings);
      FileIO io =
          CatalogUtil.loadFileIO(
              properties.getOrDefault(
                  CatalogProperties.FILE_IO_IMPL, RoutingFileIO.class.getName()),
              properties,
              null);
      direct =
          new Direct(
              io,
              type == CatalogType.JDBC
                  ? new JdbcPointers(
                      new JdbcClientPool(properties.get(CatalogProperties.URI), properties),
                      storedName,
                      catalogName,
                      io)
                  : null,
              type == CatalogType.NESSIE ? new NessiePointers(catalogName, properties, io) : null);
    }
    return direct;
  }

  @Override
  public void close() {
    closed = true;
    try {
      if (connected instanceof AutoCloseable catalog) {
        catalog.close();
      }
      Optional.ofNullable(direct).ifPresent(Direct::close);
      PolarisClient policies = polaris;
      if (policies != null) {
        policies.close();
      }
    } catch (Exception e) {
      LOG.warn("Could not close catalog {}", catalogName, e);
    }
  }
}
