package io.lakegate.server.pipeline;

import static io.lakegate.server.TestGateway.assertFails;
import static io.lakegate.server.TestGateway.execute;
import static io.lakegate.server.TestGateway.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegate.server.TestGateway;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PipelineTest {
  private static TestGateway gateway;
  private static Connection ana;
  private static Connection bot;

  @BeforeAll
  static void start(@TempDir Path folder) throws SQLException {
    gateway =
        TestGateway.start(
            folder,
            """
            catalogs: {lake: {}, private: {}}
            engines:
              rented: {memory: 256 MB, price: {per-hour: 3600}}
              local: {memory: 256 MB}
            endpoints:
              lakegate: {}
              agents: {engines: [local], guards: {read-only: true}}
              hr: {catalog: private}
            users:
              ana: {password: correct horse, admin: true}
              bot: {password: correct horse, endpoints: [agents]}
            """);
    ana = gateway.connect();
    bot = gateway.connect("bot", "agents");
    execute(
        ana,
        "CREATE SCHEMA shop",
        "CREATE TABLE shop.orders (id bigint, note text)",
        "INSERT INTO shop.orders VALUES (1, 'a'), (2, 'b')",
        "INSERT INTO shop.orders VALUES (3, 'c')");
  }

  @AfterAll
  static void stop() throws SQLException {
    ana.close();
    bot.close();
    gateway.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/* nightly */ INSERT INTO shop.orders VALUES (4, 'd')",
        "CREATE TABLE shop.copy AS SELECT * FROM shop.orders",
        "DELETE FROM shop.orders",
        "DROP TABLE shop.orders",
        "DROP SCHEMA shop CASCADE",
        "CREATE SCHEMA other",
        "CALL system.rewrite_data_files(table => 'shop.orders')",
        "SET default_transaction_read_only = off; INSERT INTO shop.orders VALUES (4, 'd')"
      })
  void aReadOnlyEndpointRefusesWrites(String sql) throws SQLException {
    assertFails(bot, sql, "25006", "endpoint \"agents\" is read-only");

    assertThat(rows(bot, "SELECT status FROM system.queries ORDER BY started_at DESC LIMIT 1"))
        .containsExactly("denied");
    assertThat(rows(bot, "SELECT count(*) FROM shop.orders")).containsExactly("3");
  }

  @Test
  void aReadOnlyEndpointAllowsHousekeeping() throws SQLException {
    execute(bot, "BEGIN", "SAVEPOINT a", "RELEASE a", "COMMIT", "DEALLOCATE ALL", "RESET ALL");

    assertThat(rows(bot, "EXPLAIN ROUTE SELECT 'drop it; now' AS \"update\"")).hasSize(1);
  }

  @Test
  void explainRouteRanksThePoolOnThePrunedScan() throws SQLException {
    try (PreparedStatement explain =
        ana.prepareStatement("EXPLAIN ROUTE SELECT note FROM shop.orders WHERE id = ?")) {
      explain.setLong(1, 3);
      ResultSet result = explain.executeQuery();

      assertThat(result.findColumn("estimated_cost")).isEqualTo(8);
      assertThat(rows(result))
          .satisfiesExactly(
              row -> assertThat(row).startsWith("local|t|the cheapest eligible engine|lookup|1|"),
              row -> assertThat(row).startsWith("rented|f|costs more than local|lookup|1|"));
    }
  }

  @Test
  void explainRouteRunsNothing() throws SQLException {
    assertThat(rows(ana, "EXPLAIN ROUTE INSERT INTO shop.orders SELECT * FROM shop.orders"))
        .first()
        .asString()
        .contains("|write|2|");
    assertThat(rows(ana, "EXPLAIN ROUTE DROP TABLE shop.orders"))
        .first()
        .asString()
        .contains("ddl");

    assertThat(rows(ana, "SELECT count(*) FROM shop.orders")).containsExactly("3");
  }

  @Test
  void aPinChoosesTheEngine() throws SQLException {
    try (Connection pinned =
        gateway.connect("ana", "lakegate?options=-c%20lakegate.engine=rented")) {
      rows(pinned, "SELECT 'pinned'");

      assertThat(
              rows(
                  ana,
                  "SELECT engine, cost > 0 FROM system.queries WHERE sql = 'SELECT ''pinned'''"))
          .containsExactly("rented|t");
    }
    assertFails(bot, "SET lakegate.engine = 'rented'", "22023");
  }

  @Test
  void statementsThatNoEngineHereRunsSayWhatIsMissing() {
    assertFails(ana, "CALL system.vacuum('shop.orders')", "42883", "system.vacuum");
  }

  @Test
  void createsAndDrops() throws SQLException {
    execute(ana, "CREATE SCHEMA scratch", "CREATE SCHEMA IF NOT EXISTS scratch");
    try (Statement statement = ana.createStatement()) {
      assertThat(statement.executeUpdate("CREATE TABLE scratch.t AS SELECT * FROM shop.orders"))
          .isEqualTo(3);
      statement.execute("CREATE TABLE IF NOT EXISTS scratch.t AS SELECT 1 AS id");
      assertThat(statement.getWarnings().getMessage()).contains("already exists");
    }
    assertFails(ana, "CREATE SCHEMA scratch", "42P06");
    assertFails(ana, "CREATE SCHEMA system", "42501");
    assertFails(ana, "DROP TABLE system.queries", "42809", "read-only");
    assertFails(ana, "INSERT INTO system.queries (id) VALUES ('x')", "42809", "read-only");
    assertFails(ana, "CREATE TABLE scratch.t (id int)", "42P07");
    assertFails(ana, "DROP SCHEMA scratch", "2BP01");
    assertFails(ana, "DROP TABLE scratch.t, scratch.nope", "42P01");
    assertThat(rows(ana, "SELECT count(*) FROM scratch.t")).containsExactly("3");

    execute(ana, "DROP TABLE IF EXISTS scratch.nope", "DROP SCHEMA scratch CASCADE");
    assertFails(ana, "SELECT * FROM scratch.t", "42P01");
    assertFails(ana, "DROP SCHEMA scratch", "3F000");
  }

  @Test
  void aPreparedStatementRefusesATableWhoseTypesHaveChanged() throws SQLException {
    execute(ana, "CREATE TABLE shop.shifty AS SELECT 1 AS v");
    try (Connection own = gateway.connect("ana", "lakegate?prepareThreshold=1");
        PreparedStatement select = own.prepareStatement("SELECT v FROM shop.shifty")) {
      own.setAutoCommit(false);
      assertThat(rows(select.executeQuery())).containsExactly("1");

      execute(ana, "DROP TABLE shop.shifty", "CREATE TABLE shop.shifty AS SELECT 'one' AS v");

      assertThatThrownBy(select::executeQuery).hasMessageContaining("must not change result type");
    }
  }

  @Test
  void anEndpointsCatalogIsThatOfNamesThatGiveNone() throws SQLException {
    try (Connection hr = gateway.connect("ana", "hr")) {
      execute(hr, "CREATE SCHEMA staff", "CREATE TABLE staff.pay AS SELECT 1 AS amount");
      assertThat(rows(hr, "SELECT * FROM hr.staff.pay, private.staff.pay b")).hasSize(1);
    }

    assertFails(ana, "SELECT * FROM staff.pay", "42P01");
    assertThat(rows(ana, "SELECT * FROM private.staff.pay")).containsExactly("1");
  }

  @Test
  void aLoginIsRefusedWithItsCause() {
    String url = gateway.gateway().jdbcUrl("lakegate");

    assertThatThrownBy(() -> DriverManager.getConnection(url, "ana", "wrong"))
        .hasMessageContaining("password authentication failed");
    assertThatThrownBy(() -> gateway.connect("bot", "lakegate"))
        .hasMessageContainingAll("may not use endpoint", "agents");
    assertThatThrownBy(() -> gateway.connect("ana", "nope"))
        .hasMessageContaining("database \"nope\" does not exist");
  }

  @Test
  void anUnnamedEndpointIsTheUsersFirst() throws SQLException {
    try (Connection unnamed = gateway.connect("bot", "")) {
      assertThat(rows(unnamed, "SELECT current_database()")).containsExactly("agents");
    }
  }

  @Test
  void historyShowsAtOnceAndOnlyToItsOwnerOrAnAdmin() throws SQLException {
    rows(ana, "SELECT 'secret'");
    rows(bot, "SELECT note FROM shop.orders WHERE id >= 2");

    assertThat(
            rows(
                ana,
                """
                SELECT user_name, endpoint, engine, shape, status, row_count, files, bytes > 0
                FROM system.queries WHERE sql = 'SELECT note FROM shop.orders WHERE id >= 2'
                """))
        .containsExactly("bot|agents|local|scan|ok|2|2|t");
    assertThat(rows(bot, "SELECT DISTINCT user_name FROM system.queries")).containsExactly("bot");
  }

  @Test
  void failuresAreRecordedToo() throws SQLException {
    assertFails(ana, "SELECT typo", "42703");
    assertFails(ana, "SELECT typo FROM", "42601");

    assertThat(
            rows(
                ana,
                "SELECT status, sqlstate FROM system.queries WHERE sql LIKE 'SELECT typo%' ORDER BY 2"))
        .containsExactly("failed|42601", "failed|42703");
  }

  @Test
  void columnUsageCountsEachWayOfUsingAColumn() throws SQLException {
    execute(ana, "CREATE TABLE shop.items AS SELECT 1 AS id, 'x' AS kind, 2 AS unused");
    rows(ana, "SELECT kind FROM shop.items WHERE id = 1 GROUP BY kind");
    rows(ana, "SELECT 1 FROM shop.items i JOIN shop.orders o ON i.id = o.id");
    String usage =
        """
        SELECT column_name, read_count, filter_count, join_count, group_count
        FROM system.column_usage WHERE table_name = 'items' ORDER BY 1
        """;

    assertThat(rows(ana, usage)).containsExactly("id|2|1|1|0", "kind|1|0|0|1");
    assertThat(rows(bot, usage)).isEmpty();
  }
}
