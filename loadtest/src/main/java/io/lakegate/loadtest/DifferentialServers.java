package io.lakegate.loadtest;

import io.lakegate.loadtest.differential.Dialect;
import io.lakegate.server.AdminPassword;
import io.lakegate.server.demo.DemoCertificate;
import io.lakegate.server.wiring.Gateway;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Starts the servers that random queries are compared on, as they are asked for. */
final class DifferentialServers implements AutoCloseable {
  private static final String PASSWORD = AdminPassword.generate();
  private static final String MYSQL_OPTIONS =
      "tinyInt1isBit=false&connectionCollation=utf8mb4_0900_bin";

  private static final String CLUSTER =
      """
      engines:
        local: {type: duckdb}
        cluster: {type: trino, url: "%s", properties: {user: lakegate}, catalogs: {lake: %s}, price: {per-hour: 1}}
      """;

  private static final String REFERENCE_CATALOG =
      """
      CREATE CATALOG %s USING iceberg WITH (
        "iceberg.catalog.type" = 'TESTING_FILE_METASTORE',
        "hive.metastore.catalog.dir" = 'local:///reference',
        "fs.native-local.enabled" = 'true',
        "local.location" = '%s')
      """;

  private final Deque<AutoCloseable> open = new ArrayDeque<>();
  private final ScratchFolder folder = keep(ScratchFolder.create());
  private final @Nullable String trinoUrl;
  private final DemoCertificate tls = DemoCertificate.in(folder.path());
  private final String mysqld;
  private @Nullable Gateway gateway;

  DifferentialServers(@Nullable String trinoUrl, String mysqld) throws IOException {
    this.trinoUrl = trinoUrl;
    this.mysqld = mysqld;
  }

  Connection at(String url) throws SQLException {
    String options = url.startsWith("jdbc:mysql:") ? MYSQL_OPTIONS : "";
    return keep(
        DriverManager.getConnection(
            options.isEmpty() ? url : url + (url.contains("?") ? "&" : "?") + options));
  }

  Connection reference(Dialect dialect) throws IOException, SQLException {
    return keep(
        switch (dialect) {
          case POSTGRES -> keep(new LocalPostgres(folder.path())).connect();
          case MYSQL -> keep(new LocalMysql(mysqld, folder.path())).connect(MYSQL_OPTIONS);
          case TRINO -> {
            String catalog = catalogName();
            Connection trino = attach(catalog, REFERENCE_CATALOG.formatted(catalog, folder.path()));
            trino.setCatalog(catalog);
            yield trino;
          }
        });
  }

  /** Its engines are DuckDB, as {@code local}, and Trino if there is one, as {@code cluster}. */
  Connection gateway(Dialect dialect) throws SQLException {
    Gateway started = gateway == null ? startGateway() : gateway;
    gateway = started;
    String url =
        switch (dialect) {
          case POSTGRES -> started.jdbcUrl("lakegate") + "?preferQueryMode=simple";
          case MYSQL -> "jdbc:mysql://127.0.0.1:" + started.mysqlPort() + "/?" + MYSQL_OPTIONS;
          case TRINO ->
              "jdbc:trino://127.0.0.1:%d/lake?SSL=true&SSLTrustStorePath=%s"
                  .formatted(started.trinoPort(), tls.certificate());
        };
    return keep(DriverManager.getConnection(url, "admin", PASSWORD));
  }

  private Gateway startGateway() throws SQLException {
    String catalog = catalogName();
    String yaml =
        """
        listen: {postgres: 0, admin: 0}
        users: {admin: {password: "%s", admin: true}}
        result-cache: {enabled: false}
        maintenance: {interval: 1d}
        tls: {certificate: "%s", key: "%s", required: false}
        """
            .formatted(PASSWORD, tls.certificate(), tls.key());
    Gateway started =
        keep(
            ScratchGateway.start(
                trinoUrl == null ? yaml : yaml + CLUSTER.formatted(trinoUrl, catalog), folder));
    if (trinoUrl != null) {
      attach(
          catalog,
          RoutingBenchmark.createCatalog(catalog, folder.path().resolve("data/catalogs/lake")));
    }
    return started;
  }

  private Connection attach(String catalog, String creation) throws SQLException {
    if (trinoUrl == null) {
      throw new IllegalArgumentException("Trino's dialect needs --trino");
    }
    Connection trino = keep(DriverManager.getConnection(trinoUrl, "loadtest", null));
    SpeedLake.execute(trino, creation);
    open.push(() -> SpeedLake.execute(trino, "DROP CATALOG " + catalog));
    return keep(DriverManager.getConnection(trinoUrl, "loadtest", null));
  }

  static String catalogName() {
    return "random_" + UUID.randomUUID().toString().replace("-", "");
  }

  private <T extends AutoCloseable> T keep(T resource) {
    open.push(resource);
    return resource;
  }

  /** Stops all, in the reverse order of their start. */
  @Override
  public void close() {
    if (!open.isEmpty()) {
      try {
        open.pop().close();
      } catch (Exception e) {
        throw new IllegalStateException(e);
      } finally {
        close();
      }
    }
  }
}
