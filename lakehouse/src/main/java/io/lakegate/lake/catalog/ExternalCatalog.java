package io.lakegate.lake.catalog;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.CatalogConfig;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.SupportsNamespaces;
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

  private record Failure(Instant at, String reason) {}

  private final CatalogConfig.External config;
  private final InstantSource clock;
  private final TimeLimit limit;
  private volatile @Nullable Catalog connected;
  private volatile boolean closed;
  private @Nullable Failure failure;

  public ExternalCatalog(CatalogConfig.External config, InstantSource clock) {
    this.config = config;
    this.clock = clock;
    this.limit = TimeLimit.of(config.properties());
  }

  /** Connects in the background, so that a wrong setting shows in the log at start-up. */
  public void warmUp() {
    Thread thread =
        new Thread(
            () -> {
              try {
                tables();
              } catch (GatewayException e) {
                LOG.warn("{}; statements that use it will try again", e.getMessage());
              }
            },
            "catalog-" + config.name());
    thread.setDaemon(true);
    thread.start();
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
          CatalogUtil.loadCatalog(
              config.type().implementation(),
              config.catalogName(),
              config.type().complete(config.properties()),
              null);
    } catch (RuntimeException | LinkageError e) {
      // The cause is left off, since drivers put whole URLs into their messages.
      failure =
          new Failure(
              clock.instant(),
              CatalogSecrets.hide(reason(e), CatalogSecrets.in(config.properties())));
      throw unavailable(failure.reason());
    }
    connected = catalog;
    if (closed) {
      close();
    }
    return catalog;
  }

  private static String reason(Throwable failure) {
    Throwable root = failure;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    return root.getClass().getSimpleName()
        + ": "
        + String.valueOf(root.getMessage()).lines().findFirst().orElse("");
  }

  private GatewayException unavailable(String reason) {
    return new GatewayException(
            ErrorCode.IO_ERROR,
            "cannot connect to catalog \"" + config.name() + "\" (" + reason + ")")
        .withHint("Check that it is running, and its properties in the configuration.");
  }

  @Override
  public SupportsNamespaces namespaces() {
    return (SupportsNamespaces) tables();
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
    return LocalFiles.localPath(
            config.properties().getOrDefault(CatalogProperties.WAREHOUSE_LOCATION, ""))
        .stream()
        .toList();
  }

  @Override
  public void checkNewName(String name) {
    if (UNSAFE_IN_PATH.matcher(name).find()) {
      throw new GatewayException(
              ErrorCode.INVALID_NAME,
              "the name \"" + name + "\" cannot be used in catalog \"" + config.name() + "\"")
          .withHint("The catalog makes it part of a path, so leave out / \\ ? # * % and [.");
    }
  }

  @Override
  public Catalog.TableBuilder place(TableName name, Catalog.TableBuilder table) {
    return table;
  }

  @Override
  public boolean canStageCreation() {
    return config.type() != CatalogType.S3TABLES;
  }

  /** Other tables may share the files. S3 Tables owns them, and drops a table only with them. */
  @Override
  public boolean drop(TableName name) {
    boolean purge = config.type() == CatalogType.S3TABLES;
    return change(() -> tables().dropTable(LakeCatalog.identifier(name), purge));
  }

  @Override
  public void close() {
    closed = true;
    try {
      if (connected instanceof AutoCloseable catalog) {
        catalog.close();
      }
    } catch (Exception e) {
      LOG.warn("Could not close catalog {}", config.name(), e);
    }
  }
}
