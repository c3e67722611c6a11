package io.lakegate.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.lakegate.agent.config.MaintenanceMode;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.CatalogConfig;
import io.lakegate.lake.Lakehouse;
import io.lakegate.lake.RestServer;
import io.lakegate.lake.Service;
import io.lakegate.lake.catalog.CatalogType;
import io.lakegate.lake.catalog.LocalFiles;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.Test;

class NeighbourOutageTest extends AgentFixture {
  private volatile int status = 500;

  @Test
  void expiryWaitsForATableThatIsOutOfReachButNotForOneThatHasGone()
      throws IOException, SQLException {
    HttpServer s3 =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    s3.createContext(
        "/",
        exchange -> {
          if (status == 404 && exchange.getRequestURI().getQuery() != null) {
            exchange.sendResponseHeaders(200, 0);
            exchange
                .getResponseBody()
                .write("<ListBucketResult/>".getBytes(StandardCharsets.UTF_8));
          } else if (status == 404) {
            exchange.sendResponseHeaders(status, 0);
            exchange
                .getResponseBody()
                .write("<Error><Code>NoSuchKey</Code></Error>".getBytes(StandardCharsets.UTF_8));
          } else {
            exchange.sendResponseHeaders(status, -1);
          }
          exchange.close();
        });
    s3.start();
    try {
      addTableIn(s3);
      create(ORDERS);
      insert(ORDERS, 10, "eu");
      insert(ORDERS, 10, "eu");

      assertThatThrownBy(this::expire)
          .hasMessageContaining("it is not known whether other.shop.copy");
      assertThat(table(ORDERS).snapshots()).hasSize(2);

      status = 403;
      assertThatThrownBy(this::expire).hasMessageContainingAll("other.shop.copy", "denied");

      status = 404;
      expire();
      assertThat(table(ORDERS).snapshots()).hasSize(1);
    } finally {
      s3.stop(0);
    }
  }

  @Test
  void aTableWhoseCatalogPlansItsScansKeepsItsLoansAndIsNotMaintained() throws Exception {
    String warehouse = folder.resolve("rest").toString();
    try (RestServer server = new RestServer(folder, Service.freePort(), warehouse, Map.of())) {
      lake.close();
      lake =
          Lakehouse.open(
              List.of(
                  CatalogConfig.embedded("lake", folder),
                  new CatalogConfig.External(
                      "other",
                      CatalogType.REST,
                      "other",
                      Map.of("uri", server.url()),
                      Duration.ZERO)),
              InstantSource.system());
      restart(MaintenanceMode.MANUAL);
      TableName borrower = new TableName("other", "shop", "borrower");
      lake.createSchema(borrower.schemaName(), false);
      create(borrower);
      create(ORDERS);
      insert(ORDERS, 10, "eu");
      insert(ORDERS, 10, "eu");
      List<DataFile> files = files(ORDERS);
      table(borrower).newAppend().appendFile(files.get(0)).commit();
      table(ORDERS).newDelete().deleteFromRowFilter(Expressions.alwaysTrue()).commit();
      server.tableConfig = Map.of("scan-planning-mode", "server");

      expire();

      assertThat(LocalFiles.path(files.get(0).location())).exists();
      assertThat(LocalFiles.path(files.get(1).location())).doesNotExist();
      assertThatThrownBy(() -> call("expire_snapshots", borrower))
          .isInstanceOfSatisfying(
              GatewayException.class,
              e -> assertThat(e.code()).isEqualTo(ErrorCode.FEATURE_NOT_SUPPORTED));
    }
  }

  private void expire() {
    call("expire_snapshots", ORDERS, "older_than", Instant.now().plusSeconds(1), "retain_last", 1L);
  }

  private void addTableIn(HttpServer s3) throws SQLException {
    String database = "jdbc:sqlite:" + folder.resolve("other.db");
    Map<String, String> properties =
        Map.of(
            "uri", database,
            "warehouse", folder.resolve("other").toString(),
            "s3.endpoint", "http://127.0.0.1:" + s3.getAddress().getPort(),
            "s3.path-style-access", "true",
            "s3.access-key-id", "key",
            "s3.secret-access-key", "secret",
            "client.region", "us-east-1");
    lake.close();
    lake =
        Lakehouse.open(
            List.of(
                CatalogConfig.embedded("lake", folder),
                new CatalogConfig.External(
                    "other", CatalogType.JDBC, "other", properties, Duration.ZERO)),
            InstantSource.system());
    restart(MaintenanceMode.ADAPTIVE);
    TableName copy = new TableName("other", "shop", "copy");
    lake.createSchema(copy.schemaName(), false);
    create(copy);
    try (Connection connection = DriverManager.getConnection(database);
        Statement update = connection.createStatement()) {
      update.execute("UPDATE iceberg_tables SET metadata_location = 's3://lake/1-a.metadata.json'");
    }
  }
}
