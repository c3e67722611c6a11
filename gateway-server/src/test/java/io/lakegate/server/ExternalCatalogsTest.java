package io.lakegate.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import io.lakegate.lake.catalog.CatalogType;
import io.lakegate.lake.catalog.ExternalCatalog;
import io.lakegate.server.config.ConfigFile;
import io.lakegate.server.wiring.Gateway;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;

class ExternalCatalogsTest {
  private static final String CONFIG =
      """
      listen: {postgres: 0, admin: 0}
      users: {ana: {password: ana}}
      file-cache: {size: 5 GB}
      catalogs:
        down:
          type: jdbc
          properties: {uri: "jdbc:nodriver://me:hunter1@db/x?password=hunter2&ssl=true", warehouse: /none}
        prod:
          type: jdbc
          refresh: 0s
          catalog-name: shared
          properties:
            uri: "jdbc:sqlite:%1$s/prod.db"
            warehouse: "%1$s/prod"
            s3.secret-access-key: hunter3
            credential: "id:hunter4"
            header.X-Api: hunter5
            adls.sas-token.account: hunter6
            token-refresh-enabled: true
      """;

  @TempDir private Path folder;

  private ConfigFile config() {
    return ConfigFile.parse(CONFIG.formatted(folder), folder);
  }

  @Test
  void checkShowsTheSettingsAndNoSecret() {
    assertThat(config().effectiveYaml() + config().config())
        .contains(
            "size: 5 GB",
            "catalog-name: shared",
            "@db/x?password=",
            "&ssl=true",
            "token-refresh-enabled: 'true'")
        .doesNotContain("hunter");
  }

  @Test
  void aDatabaseWhoseTablesHaveAnotherCatalogNameIsWarnedOf() throws IOException {
    Map<String, String> properties =
        Map.of("uri", "jdbc:sqlite:" + folder + "/prod.db", "warehouse", folder + "/prod");
    try (JdbcCatalog other = new JdbcCatalog()) {
      other.initialize("theirs", CatalogType.JDBC.complete(properties));
      other.createTable(TableIdentifier.of("s", "t"), new Schema());
    }
    Logger log = (Logger) LoggerFactory.getLogger(ExternalCatalog.class);
    ListAppender<ILoggingEvent> events = new ListAppender<>();
    events.list = new CopyOnWriteArrayList<>();
    events.start();
    log.addAppender(events);
    try (var catalog =
        new ExternalCatalog("prod", CatalogType.JDBC, "prod", properties, InstantSource.system())) {
      catalog.warmUp();
      Awaitility.await()
          .untilAsserted(
              () ->
                  assertThat(events.list.toString())
                      .contains("[theirs]", "catalogs.prod.catalog-name"));
    } finally {
      log.detachAppender(events);
    }
  }

  @Test
  void onlyABareLimitLeavesFilesOut() throws SQLException {
    try (Gateway gateway = Gateway.start(config().config());
        Connection connection =
            DriverManager.getConnection(gateway.jdbcUrl("lakegate"), "ana", "ana");
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE SCHEMA prod.s");
      statement.execute("CREATE TABLE prod.s.t AS SELECT 1 AS x");
      statement.execute("INSERT INTO prod.s.t VALUES (2)");

      assertThat(plannedFiles(statement, "SELECT x + 1 FROM prod.s.t LIMIT 1")).isEqualTo(1);
      for (String query :
          List.of(
              "SELECT x FROM prod.s.t LIMIT 2",
              "SELECT x FROM prod.s.t LIMIT 1 OFFSET 1",
              "SELECT x FROM prod.s.t WHERE x % 2 = 0 LIMIT 1",
              "SELECT x FROM prod.s.t ORDER BY x DESC LIMIT 1",
              "SELECT DISTINCT x FROM prod.s.t LIMIT 1",
              "SELECT DISTINCT ON (x) x FROM prod.s.t LIMIT 1",
              "SELECT sum(x) FROM prod.s.t LIMIT 1",
              "SELECT count(*) OVER () + 1 FROM prod.s.t LIMIT 1",
              "SELECT unnest(ARRAY[x]) FROM prod.s.t LIMIT 1")) {
        assertThat(plannedFiles(statement, query)).as(query).isEqualTo(2);
      }
    }
  }

  private static long plannedFiles(Statement statement, String query) throws SQLException {
    try (ResultSet route = statement.executeQuery("EXPLAIN ROUTE " + query)) {
      assertThat(route.next()).isTrue();
      return route.getLong("files");
    }
  }

  @Test
  void aCatalogThatIsDownFailsOnlyItsOwnStatementsAndLogsNoSecret() throws SQLException {
    PrintStream original = System.err;
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    System.setErr(new PrintStream(log, true, StandardCharsets.UTF_8));
    try (Gateway gateway = Gateway.start(config().config());
        Connection connection =
            DriverManager.getConnection(gateway.jdbcUrl("lakegate"), "ana", "ana");
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE SCHEMA prod.shop");
      statement.execute("CREATE TABLE prod.shop.t AS SELECT 7 AS x");
      ResultSet rows = statement.executeQuery("SELECT x FROM prod.shop.t");
      assertThat(rows.next()).isTrue();
      assertThat(rows.getInt(1)).isEqualTo(7);
      assertThatThrownBy(() -> statement.execute("SELECT * FROM down.s.t"))
          .hasMessageContaining("cannot connect to catalog \"down\"")
          .hasMessageNotContaining("hunter");
      LoggerFactory.getLogger("a.library")
          .warn("sent hunter4", new SQLException("at x?password=hunter2"));
    } finally {
      System.setErr(original);
    }

    assertThat(log.toString(StandardCharsets.UTF_8))
        .contains("sent (hidden)", "password=(hidden)")
        .doesNotContain("hunter");
  }
}
