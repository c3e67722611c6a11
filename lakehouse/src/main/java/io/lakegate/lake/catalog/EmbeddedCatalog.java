package io.lakegate.lake.catalog;

import io.lakegate.api.table.TableName;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.jdbc.JdbcClientPool;
import org.apache.iceberg.jdbc.UncheckedSQLException;
import org.apache.iceberg.util.PropertyUtil;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Iceberg's JDBC catalog on SQLite, with its warehouse on the local disk. */
public final class EmbeddedCatalog implements LakeCatalog {
  private static final Logger LOG = LoggerFactory.getLogger(EmbeddedCatalog.class);
  private static final int FOLDER_NAME_LENGTH = 60;

  private final Path warehouse;
  private final JdbcClientPool connections;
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
    connections = pool;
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
  public boolean drop(TableName name) {
    Optional<BaseTable> table = loadForPurge(name);
    if (!catalog.dropTable(LakeCatalog.identifier(name), false)) {
      return false;
    }
    try {
      table.ifPresent(this::purge);
    } catch (RuntimeException e) {
      LOG.warn("Dropped {}, but could not delete all of its files", name, e);
    }
    return true;
  }

  private Optional<BaseTable> loadForPurge(TableName name) {
    try {
      return load(name);
    } catch (RuntimeException e) {
      LOG.warn("The metadata of {} cannot be read, so dropping it leaves its files", name, e);
      return Optional.empty();
    }
  }

  private void purge(BaseTable table) {
    boolean collectable =
        PropertyUtil.propertyAsBoolean(
            table.properties(), TableProperties.GC_ENABLED, TableProperties.GC_ENABLED_DEFAULT);
    LocalFiles.localPath(table.location())
        .filter(folder -> collectable && folder.startsWith(warehouse) && !folder.equals(warehouse))
        .filter(folder -> !holdsAnotherTable(folder))
        .ifPresent(folder -> TablePurge.run(table, folder));
  }

  /**
   * A table registered from the same metadata shares the files. Every catalog in the file counts.
   */
  private boolean holdsAnotherTable(Path folder) {
    try {
      return connections.run(
          connection -> {
            try (Statement statement = connection.createStatement();
                ResultSet rows =
                    statement.executeQuery("SELECT metadata_location FROM iceberg_tables")) {
              while (rows.next()) {
                if (LocalFiles.localPath(String.valueOf(rows.getString(1)))
                    .filter(path -> path.startsWith(folder))
                    .isPresent()) {
                  return true;
                }
              }
              return false;
            }
          });
    } catch (SQLException e) {
      throw new UncheckedSQLException(e, "Cannot list the tables' locations");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return true;
    }
  }

  @Override
  public void close() {
    catalog.close();
  }
}
