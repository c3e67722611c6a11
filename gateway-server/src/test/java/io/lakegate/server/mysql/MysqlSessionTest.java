package io.lakegate.server.mysql;

import static io.lakegate.server.TestGateway.execute;
import static io.lakegate.server.TestGateway.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import io.lakegate.api.access.PasswordVerifier;
import io.lakegate.server.TestGateway;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import org.assertj.core.api.ThrowableAssert;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Logins, variables, transactions and {@code SHOW}, through Connector/J. */
class MysqlSessionTest {
  private static final MysqlDriver DRIVER = MysqlDriver.CONNECTOR_J;
  private static final String PASSWORD = TestGateway.PASSWORD;

  @TempDir static Path folder;
  private static TestGateway gateway;

  /** Answers 404: an endpoint with native SQL needs a remote engine, but nothing is run on it. */
  private static HttpServer noTrino;

  private Connection db;

  @BeforeAll
  static void start() throws Exception {
    noTrino = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    noTrino.start();
    gateway =
        TestGateway.start(
            folder,
            """
        users:
          ana: {password: %1$s, admin: true}
          bob: {password: %1$s, endpoints: [agents]}
          scram: {password: "%2$s", admin: true}
        engines:
          local: {type: duckdb}
          remote: {type: trino, url: "jdbc:trino://127.0.0.1:%3$d", properties: {user: test}}
        endpoints:
          lakegate: {engines: [local]}
          raw: {engines: [remote], native-sql: true}
          agents:
            engines: [local]
            guards:
              read-only: true
              max-rows: 2
              masks: [{column: lake.shop.orders.Note, with: exclude}]
        limits: {failed-logins: 1000}
        """
                .formatted(
                    PASSWORD,
                    PasswordVerifier.of(PASSWORD).encoded().split("\\$MYSQL")[0],
                    noTrino.getAddress().getPort()));
    try (Connection postgres = gateway.connect()) {
      execute(
          postgres,
          "CREATE SCHEMA shop",
          "CREATE TABLE shop.orders (id bigint NOT NULL, placed timestamptz, \"Note\" text)",
          "INSERT INTO shop.orders SELECT x, '2024-06-01 12:00Z', 'n' FROM generate_series(1, 5) x",
          "CREATE TABLE public.orders (id bigint)");
    }
  }

  @AfterAll
  static void stop() {
    gateway.close();
    noTrino.stop(0);
  }

  @BeforeEach
  void connect() throws SQLException {
    db = DRIVER.connect(gateway, "shop", "useServerPrepStmts=true");
  }

  @AfterEach
  void disconnect() throws SQLException {
    db.close();
  }

  private static void assertError(
      int number, String words, ThrowableAssert.ThrowingCallable action) {
    assertThatThrownBy(action)
        .hasMessageContaining(words)
        .isInstanceOfSatisfying(
            SQLException.class,
            e -> assertThat(e.getErrorCode()).as(e.getMessage()).isEqualTo(number));
  }

  private void assertError(int number, String words, String sql) {
    assertError(number, words, () -> execute(db, sql));
  }

  @Test
  void aReadLockKeepsOneMomentUntilItIsReleased() throws Exception {
    try (Connection writer = DRIVER.connect(gateway, "public")) {
      execute(db, "LOCK TABLES orders READ, public.orders AS o READ LOCAL");
      execute(writer, "INSERT INTO orders VALUES (-77)");
      execute(db, "COMMIT", "ROLLBACK");
      String count = "SELECT count(*) FROM public.orders WHERE id = -77";
      assertThat(rows(db, count)).containsExactly("0");
      assertError(1792, "", "DELETE FROM public.orders WHERE id = -77");

      execute(db, "UNLOCK TABLES");
      assertThat(rows(db, count)).containsExactly("1");
      execute(db, "DELETE FROM public.orders WHERE id = -77");
    }
    assertError(1235, "WRITE", "LOCK TABLES orders WRITE");
  }

  @Test
  void aQueryThatFillsAVariableIsGuarded() throws Exception {
    try (Connection bob = DRIVER.connectAs(gateway, "bob", PASSWORD, "shop")) {
      assertError(1054, "Note", () -> execute(bob, "SET @n = (SELECT max(Note) FROM orders)"));
      assertError(1054, "Note", () -> execute(bob, "SELECT max(Note) INTO @n FROM orders"));
    }
    try (PreparedStatement set =
        db.prepareStatement("SELECT id INTO @id FROM orders WHERE id = ?")) {
      set.setInt(1, 3);
      set.execute();
    }
    assertError(1242, "more than one row", "SELECT id INTO @id FROM orders");
    assertThat(rows(db, "SELECT @id, ~@id")).containsExactly("3|18446744073709551612");
  }

  @ParameterizedTest
  @CsvSource({
    "CONNECTOR_J, ana, defaultAuthenticationPlugin=caching_sha2_password",
    "CONNECTOR_J, ana, defaultAuthenticationPlugin=mysql_native_password",
    "CONNECTOR_J, scram, allowPublicKeyRetrieval=true",
    "CONNECTOR_J_8, scram, allowPublicKeyRetrieval=true&defaultAuthenticationPlugin=mysql_native_password",
    "MARIADB, ana, allowPublicKeyRetrieval=false",
    "MARIADB, scram, allowPublicKeyRetrieval=true"
  })
  void checksThePassword(MysqlDriver driver, String user, String options) throws Exception {
    try (Connection connection = driver.connectAs(gateway, user, PASSWORD, "", options)) {
      assertThat(rows(connection, "SELECT current_user(), database()"))
          .containsExactly(user + "@%|null");
    }
    assertError(1045, user, () -> driver.connectAs(gateway, user, "wrong", "", options));
    assertError(1045, user, () -> driver.connectAs(gateway, user, "", "", options));
    assertError(1045, "nobody", () -> driver.connectAs(gateway, "nobody", PASSWORD, "", options));
  }

  @Test
  void theLoginNamesTheEndpoint() throws Exception {
    try (Connection agent = DRIVER.connectAs(gateway, "ana#agents", PASSWORD, "shop")) {
      assertError(1792, "read-only", () -> execute(agent, "INSERT INTO orders (id) VALUES (6)"));
    }
    assertError(
        1045, "user#endpoint", () -> DRIVER.connectAs(gateway, "bob#lakegate", PASSWORD, ""));
    assertError(1235, "native SQL", () -> DRIVER.connectAs(gateway, "ana#raw", PASSWORD, ""));
    assertError(1049, "Unknown database 'nope'", () -> DRIVER.connect(gateway, "nope"));
  }

  @Test
  void guardsHideColumnsAndWarnOfACutResult() throws Exception {
    try (Connection bob = DRIVER.connectAs(gateway, "bob", PASSWORD, "shop");
        Statement statement = bob.createStatement()) {
      for (String sql :
          List.of(
              "DESCRIBE orders",
              "SHOW CREATE TABLE orders",
              "SELECT * FROM information_schema.columns WHERE table_schema = 'shop'")) {
        assertThat(rows(db, sql).toString()).contains("Note");
        assertThat(rows(bob, sql).toString()).contains("placed").doesNotContain("Note");
      }
      assertThat(rows(statement.executeQuery("SELECT id FROM orders"))).hasSize(2);
      assertThat(statement.getWarnings().getMessage()).contains("2 rows");
    }
  }

  @Test
  void errorsHaveMysqlsNumbers() throws Exception {
    assertError(1054, "nope", "SELECT nope FROM orders");
    assertError(1146, "nope", "SELECT * FROM nope");
    assertError(1146, "shop.nope", "DESCRIBE nope");
    assertError(1049, "nope", "USE nope");
    assertError(1049, "nope", "SHOW TABLES FROM nope");
    assertError(1193, "nope", "SELECT @@nope");
    assertError(1238, "read only", "SET version = 'x'");
    assertError(1235, "GLOBAL", "SET GLOBAL autocommit = 0");
    assertError(1235, "SHOW BINARY LOGS", "SHOW BINARY LOGS");
    assertError(1094, "thread", "KILL 0");
    assertError(1064, "syntax", "select $$");
    assertThat(rows(db, "SHOW ERRORS")).singleElement().asString().startsWith("Error|1064|");
    assertThat(rows(db, "SHOW COUNT(*) WARNINGS")).containsExactly("1");
    assertThat(rows(db, "SELECT @@error_count")).containsExactly("1");
    assertThat(rows(db, "SHOW WARNINGS")).isEmpty();
    try (Connection nowhere = DRIVER.connect(gateway, "")) {
      assertError(1046, "No database selected", () -> execute(nowhere, "SHOW TABLES"));
    }
  }

  @Test
  void variablesAreHonouredOrRefused() throws Exception {
    assertThat(
            rows(
                db,
                "SELECT @@transaction_isolation, @@session.transaction_read_only, @@version = version()"))
        .containsExactly("READ-COMMITTED|0|1");
    execute(db, "SET autocommit=1, sql_mode=CONCAT(@@sql_mode, ',ANSI_QUOTES'), @n = 2 + 1");
    assertThat(rows(db, "SELECT \"id\" FROM orders WHERE id = @n")).containsExactly("3");

    assertError(
        1231, "REAL_AS_FLOAT", "SET time_zone = '+01:00', @n = 9, sql_mode = 'REAL_AS_FLOAT'");
    assertError(1231, "latin1", "SET NAMES latin1");
    assertError(1235, "serializable", "SET SESSION TRANSACTION ISOLATION LEVEL SERIALIZABLE");
    assertThat(rows(db, "SELECT @@time_zone, @n, hour(placed) FROM orders LIMIT 1"))
        .containsExactly("SYSTEM|3|12");

    execute(db, "SET NAMES utf8mb4 COLLATE utf8mb4_general_ci");
    assertThat(rows(db, "SHOW WARNINGS"))
        .singleElement()
        .asString()
        .contains("compare by their bytes");

    execute(db, "SET sql_select_limit = 2, lakegate.engine = 'local'");
    assertThat(rows(db, "WITH o AS (SELECT id FROM orders) SELECT id FROM o ORDER BY id DESC"))
        .containsExactly("5", "4");
    assertThat(rows(db, "SELECT id FROM orders LIMIT 3")).hasSize(3);
    assertThat(rows(db, "SHOW VARIABLES LIKE 'LAKEGATE.ENGINE'"))
        .containsExactly("lakegate.engine|local");
    assertThat(rows(db, "SELECT @@global.sql_select_limit <> @@sql_select_limit"))
        .containsExactly("1");

    execute(db, "SET max_execution_time = 1");
    assertError(
        1317,
        "timeout",
        "SELECT sum(a.id * b.id) FROM orders a, orders b, orders c, orders d, orders e, orders f, orders g, orders h, orders i, orders j, orders k, orders l, orders m, orders n, orders o WHERE (a.id + b.id + c.id + d.id + e.id + f.id + g.id + h.id + i.id + j.id + k.id + l.id + m.id + n.id + o.id) % 7 = 0");
  }

  @ParameterizedTest
  @CsvSource({"+9:00, 21:00", "-03:30, 08:30", "europe/paris, 14:00", "SYSTEM, 12:00"})
  void instantsShowInTheSessionsZone(String zone, String time) throws Exception {
    execute(db, "SET time_zone = '" + zone + "'");

    assertThat(rows(db, "SELECT placed, date_format(placed, '%H:%i') FROM orders LIMIT 1"))
        .containsExactly("2024-06-01 " + time + ":00|" + time);
  }

  @Test
  void aRollbackUndoesWritesButNeitherDefinitionsNorVariables() throws Exception {
    db.setAutoCommit(false);
    execute(db, "CREATE TABLE public.written (id int)", "SET @kept = 1");
    db.rollback();

    execute(db, "INSERT INTO public.written VALUES (1)");
    assertError(1054, "nope", "SELECT nope");
    execute(db, "SET time_zone = '+01:00'");
    assertThat(rows(db, "SELECT id FROM public.written")).containsExactly("1");
    db.rollback();

    execute(db, "INSERT INTO public.written VALUES (2)");
    db.commit();
    db.rollback();
    assertThat(rows(db, "SELECT count(*), @kept FROM public.written")).containsExactly("1|1");
    assertThat(rows(db, "SELECT hour(placed) FROM orders LIMIT 1")).containsExactly("13");
  }

  @Test
  void readOnlyTransactionsRefuseWrites() throws Exception {
    String insert = "INSERT INTO orders (id) VALUES (6)";
    for (String begin : List.of("START TRANSACTION READ ONLY", "SET TRANSACTION READ ONLY")) {
      execute(db, begin);
      assertError(1792, "read-only", insert);
      execute(db, "COMMIT");
    }
    // With its own idea of the session's state, the driver leaves the refusal to the server.
    try (Connection trusting = DRIVER.connect(gateway, "shop", "useLocalSessionState=true")) {
      execute(trusting, "SET SESSION TRANSACTION READ ONLY");
      assertError(1792, "read-only", () -> execute(trusting, insert));
    }
  }

  @Test
  void aPreparedStatementKeepsItsDatabase() throws Exception {
    try (PreparedStatement count =
        db.prepareStatement("SELECT count(*) FROM orders WHERE id > ?")) {
      execute(db, "USE public");
      count.setInt(1, 0);

      assertThat(rows(count.executeQuery())).containsExactly("5");
      assertThat(rows(db, "SELECT count(*) FROM orders")).containsExactly("0");
    }
  }

  @Test
  void aNewModeAppliesToTheRestOfTheText() throws Exception {
    try (Connection several = DRIVER.connect(gateway, "shop", "allowMultiQueries=true");
        Statement statement = several.createStatement()) {
      statement.execute("SET sql_mode = 'ANSI_QUOTES'; /*!80000 SELECT max(\"id\") */ FROM orders");
      statement.getMoreResults();

      assertThat(rows(statement.getResultSet())).containsExactly("5");
    }
  }

  @Test
  void showListsTheLake() throws Exception {
    assertThat(rows(db, "SHOW DATABASES LIKE 's%'")).containsExactly("shop");
    assertThat(
            rows(db, "SHOW FULL TABLES WHERE Tables_in_shop <> 'x' AND Table_type = 'BASE TABLE'"))
        .containsExactly("orders|BASE TABLE");
    assertThat(rows(db, "SHOW TABLES LIKE 'it''s\\\\'")).isEmpty();
    assertThat(rows(db, "DESC orders"))
        .containsExactly(
            "id|bigint|NO||null|", "placed|timestamp(6)|YES||null|", "Note|text|YES||null|");
    assertThat(rows(db, "SHOW FULL COLUMNS FROM shop.orders LIKE 'note'"))
        .containsExactly("Note|text|utf8mb4_bin|YES||null||select,insert,update|");
    assertThat(rows(db, "SHOW TABLE STATUS"))
        .singleElement()
        .asString()
        .startsWith("orders|Iceberg|null|null|5|");
    assertThat(rows(db, "SHOW CREATE TABLE orders"))
        .singleElement()
        .asString()
        .contains("CREATE TABLE `orders` (\n  `id` bigint NOT NULL,\n");
    assertThat(rows(db, "SHOW COLUMNS FROM information_schema.engines")).hasSize(6);
    assertThat(rows(db, "SHOW GRANTS"))
        .contains("GRANT DELETE, INSERT, SELECT, UPDATE ON `shop`.`orders` TO 'ana'@'%'");
    for (String what :
        List.of(
            "CREATE DATABASE shop",
            "GLOBAL VARIABLES",
            "STATUS",
            "COLLATION",
            "CHARSET",
            "ENGINES",
            "PLUGINS")) {
      assertThat(rows(db, "SHOW " + what)).as(what).isNotEmpty();
    }
    for (String what :
        List.of("INDEX FROM orders", "TRIGGERS", "EVENTS", "FUNCTION STATUS WHERE Db = 'shop'")) {
      assertThat(rows(db, "SHOW " + what)).as(what).isEmpty();
    }
  }

  @Test
  void onlyAnAdminSeesAndKillsOthersConnections() throws Exception {
    try (Connection bob = DRIVER.connectAs(gateway, "bob", PASSWORD, "")) {
      String anas = rows(db, "SELECT connection_id()").get(0);
      String bobs = rows(bob, "SELECT connection_id()").get(0);
      assertThat(rows(bob, "SELECT DISTINCT user FROM information_schema.processlist"))
          .containsExactly("bob");
      assertThat(rows(db, "SHOW PROCESSLIST"))
          .anyMatch(row -> row.startsWith(bobs + "|bob|127.0.0.1|null|Sleep"));
      assertError(1142, "not owner", () -> execute(bob, "KILL QUERY " + anas));

      assertThat(
              rows(db, "SELECT info FROM information_schema.processlist WHERE id = " + anas).get(0))
          .startsWith("SELECT info");

      execute(db, "KILL QUERY " + bobs);
      assertThat(rows(bob, "SELECT 1")).containsExactly("1");
      execute(db, "KILL " + bobs);
      await().atMost(Duration.ofSeconds(60)).until(() -> !bob.isValid(60));
    }
  }
}
