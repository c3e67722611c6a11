package io.lakegate.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.lakegate.agent.config.MaintenanceMode;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.CatalogConfig;
import io.lakegate.lake.Lakehouse;
import io.lakegate.lake.catalog.CatalogType;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class NeighbourOutageTest extends AgentFixture {
  private volatile int status = 500;

  @Test
  void expiryWaitsForATableThatIsOutOfReachButNotForABrokenOne() throws IOException, SQLException {
    HttpServer s3 =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    s3.createContext(
        "/",
        exchange -> {
          exchange.sendResponseHeaders(status, -1);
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
      expire();
      assertThat(table(ORDERS).snapshots()).hasSize(1);
    } finally {
      s3.stop(0);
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
