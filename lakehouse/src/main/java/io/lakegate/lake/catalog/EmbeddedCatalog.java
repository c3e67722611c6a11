package io.lakegate.lake.catalog;

import io.lakegate.api.table.TableName;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.jdbc.JdbcClientPool;

/** Iceberg's JDBC catalog on SQLite, with its warehouse on the local disk. */
public final class EmbeddedCatalog implements LakeCatalog {

  private static final int FOLDER_NAME_LENGTH = 60;

  private final FileIO io = new LocalFileIO();
  private final Path warehouse;
  private final JdbcPointers pointers;
  private final JdbcCatalog catalog;

  public EmbeddedCatalog(String name, Path database, Path warehouse) throws IOException {
    LocalFiles.createFolders(warehouse);
    LocalFiles.createFolders(LocalFiles.parent(database));
    this.warehouse = warehouse.toAbsolutePath().normalize();
    String url = "jdbc:sqlite:" + database.toAbsolutePath().toUri();
    Map<String, String> properties =
        Map.of(
            CatalogProperties.URI,
            url,
            CatalogProperties.WAREHOUSE_LOCATION,
            LocalFiles.location(warehouse),
            CatalogProperties.CLIENT_POOL_SIZE,
            "4",
            CatalogProperties.METRICS_REPORTER_IMPL,
            "org.apache.iceberg.metrics.InMemoryMetricsReporter",
            "jdbc.schema-version",
            "V1",
            "jdbc.strict-mode",
            "true",
            "jdbc.journal_mode",
            "WAL",
            "jdbc.synchronous",
            "FULL",
            "jdbc.busy_timeout",
            "30000",
            "jdbc.case_sensitive_like",
            "true");
    JdbcClientPool pool = new JdbcClientPool(url, properties);
    pointers = new JdbcPointers(pool, name, name, io);
    catalog = new JdbcCatalog(ignored -> new LocalFileIO(), ignored -> pool, true);
    try {
      catalog.initialize(name, properties);
    } catch (RuntimeException e) {
      pool.close();
      throw e;
    }
  }

  @Override
  public Catalog tables() {
    return catalog;
  }

  @Override
  public SupportsNamespaces namespaces() {
    return catalog;
  }

  @Override
  public List<Path> localFolders() {
    return List.of(warehouse);
  }

  /** Each commit writes the whole history again, so keeping every copy grows quadratically. */
  @Override
  public Catalog.TableBuilder place(TableName name, Catalog.TableBuilder table) {
    return table
        .withLocation(newLocation(name))
        .withProperty(TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED, "true");
  }

  @Override
  public Optional<String> viewLocation(TableName name) {
    return Optional.of(newLocation(name));
  }

  @Override
  public Optional<PointerSwap> swap() {
    return Optional.of(pointers.swap());
  }

  private String newLocation(TableName name) {
    String unique = UUID.randomUUID().toString().replace("-", "");
    return LocalFiles.location(
        warehouse
            .resolve(folderName(name.schema()))
            .resolve(folderName(name.name()) + "-" + unique));
  }

  /** Only a hint for people who browse the warehouse, so it can lose whatever is unsafe. */
  private static String folderName(String name) {
    String safe = name.replaceAll("[^A-Za-z0-9_]", "_");
    return safe.substring(0, Math.min(safe.length(), FOLDER_NAME_LENGTH));
  }

  @Override
  public FileIO io() {
    return io;
  }

  @Override
  public Optional<List<TablePointer>> pointers() {
    return Optional.of(pointers.ofDatabase());
  }

  @Override
  public Optional<TablePointer> pointer(TableName name) {
    return pointers.find(name);
  }

  @Override
  public boolean drop(TablePointer table) {
    return pointers.drop(table);
  }

  @Override
  public boolean isInOwnWarehouse(String location) {
    return LocalFiles.localPath(location)
        .filter(folder -> folder.startsWith(warehouse) && !folder.equals(warehouse))
        .isPresent();
  }

  @Override
  public void close() {
    catalog.close();
  }
}
