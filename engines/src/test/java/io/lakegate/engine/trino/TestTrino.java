package io.lakegate.engine.trino;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.lakegate.engine.remote.RemoteSettings;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * Shows an embedded catalog to the Trino that {@code .ci/trino start} runs, under a name of its
 * own, so that many tests can share that server.
 */
public final class TestTrino implements AutoCloseable {
  private static final String URL_VARIABLE = "LAKEGATE_TRINO_URL";

  private final String server;
  private final String ours;
  private final String catalog = "test_" + UUID.randomUUID().toString().replace("-", "");

  private TestTrino(String server, String ours) {
    this.server = server;
    this.ours = ours;
  }

  public static String url() {
    return requireNonNull(
        System.getenv(URL_VARIABLE), "first run: export " + URL_VARIABLE + "=$(.ci/trino start)");
  }

  /**
   * The gateway must have opened the catalog first, since Trino does not create its tables.
   *
   * @param name the gateway's name for the catalog
   */
  public static TestTrino attach(String name, Path database, Path warehouse) {
    return attach(url(), name, database, warehouse);
  }

  /** For a test that starts a server of its own. */
  public static TestTrino attach(String server, String name, Path database, Path warehouse) {
    TestTrino trino = new TestTrino(server, name);
    Map<String, String> properties =
        Map.of(
            "iceberg.catalog.type", "jdbc",
            "iceberg.jdbc-catalog.catalog-name", name,
            "iceberg.jdbc-catalog.driver-class", "org.sqlite.JDBC",
            "iceberg.jdbc-catalog.connection-url",
                "jdbc:sqlite:" + database.toAbsolutePath() + "?busy_timeout=30000",
            "iceberg.jdbc-catalog.default-warehouse-dir", "file://" + warehouse.toAbsolutePath(),
            "fs.native-local.enabled", "true",
            "local.location", "/");
    trino.run(
        properties.entrySet().stream()
            .map(
                entry ->
                    "\"" + entry.getKey() + "\" = '" + entry.getValue().replace("'", "''") + "'")
            .collect(
                joining(", ", "CREATE CATALOG " + trino.catalog + " USING iceberg WITH (", ")")));
    return trino;
  }

  /** For a catalog with {@code catalog.db} and {@code warehouse/} in one folder. */
  public static TestTrino attach(String name, Path folder) {
    return attach(name, folder.resolve("catalog.db"), folder.resolve("warehouse"));
  }

  /** Trino's name for the catalog. */
  public String catalog() {
    return catalog;
  }

  /** Settings for an engine of this name that reads the catalog. */
  public RemoteSettings settings(String engine) {
    return new RemoteSettings(
        engine, server, Map.of("user", "lakegate"), Map.of(ours, catalog), 32);
  }

  /** Runs Trino's own SQL past the gateway, in this catalog, and returns its rows as text. */
  public List<List<String>> run(String sql) {
    return runIn(null, sql);
  }

  /** As {@link #run}, with a schema for bare names. */
  public List<List<String>> runIn(String schema, String sql) {
    try (Connection connection = DriverManager.getConnection(server, "test", null);
        Statement statement = connection.createStatement()) {
      connection.setCatalog(catalog);
      connection.setSchema(schema);
      // The driver would otherwise go on calling a dead server for good.
      connection.setNetworkTimeout(Runnable::run, 30_000);
      List<List<String>> rows = new ArrayList<>();
      if (statement.execute(sql)) {
        ResultSet result = statement.getResultSet();
        while (result.next()) {
          List<String> row = new ArrayList<>();
          for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
            row.add(result.getString(i));
          }
          rows.add(row);
        }
      }
      return rows;
    } catch (SQLException e) {
      throw new IllegalStateException("Trino failed to run: " + sql, e);
    }
  }

  @Override
  public void close() {
    run("DROP CATALOG " + catalog);
  }
}
