package io.lakegate.server.pipeline;

import static io.lakegate.server.TestGateway.assertFails;
import static io.lakegate.server.TestGateway.execute;
import static io.lakegate.server.TestGateway.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.lakegate.server.TestGateway;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Routing among DuckDBs, and a Trino that is not there. */
class RoutingTest {
  private static final String CONFIG =
      """
      engines:
        local: {memory: 512 MB, price: {per-hour: 1}}
        tiny: {memory: 64 MB, max-spill: 1 KB, threads: 1}
        single: {memory: 128 MB, threads: 1, max-concurrent: 1, max-queued: 0}
        gone: {type: trino, url: "jdbc:trino://127.0.0.1:%d", price: {per-hour: 100}}
      endpoints:
        lakegate: {engines: [local, gone]}
        remote: {engines: [gone]}
        small: {engines: [tiny, local], latency-target: 1h}
        narrow: {engines: [single, local], latency-target: 36500d}
        reports: {engines: [local], statements: [select], statement-timeout: 200ms}
      groups: {hr: {}}
      users:
        ana: {password: correct horse, admin: true, groups: [hr]}
        bob: {password: correct horse}
      routing-rules:
        - {name: joins, when: {shape: join, endpoint: lakegate}, engines: [gone]}
        - {name: etl, when: {application: "etl-*"}, engines: [gone], fallback: false}
        - {name: closed, when: {table: "lake.hr.*"}, unless: {group: hr}, deny: HR tables are closed}
      """;
  private static final String ENDLESS =
      "SELECT sum(a + b + c) FROM t, generate_series(1, 100000) a, generate_series(1, 100000) b, generate_series(1, 100000) c WHERE (a + b + c + id) % 7 = 1";

  private static TestGateway gateway;
  private static Connection ana;

  @BeforeAll
  static void start(@TempDir Path folder) throws Exception {
    int closedPort;
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      closedPort = socket.getLocalPort();
    }
    gateway = TestGateway.start(folder, CONFIG.formatted(closedPort));
    ana = gateway.connect();
    execute(
        ana,
        "CREATE TABLE t AS SELECT 1 AS id",
        "CREATE SCHEMA hr",
        "CREATE TABLE hr.pay AS SELECT 1 AS id");
  }

  @AfterAll
  static void stop() throws SQLException {
    ana.close();
    gateway.close();
  }

  @Test
  void aRuleFallsBackOnlyIfItMay() throws SQLException {
    String join = "SELECT a.id FROM t a JOIN t b USING (id)";
    assertThat(rows(ana, join)).containsExactly("1");
    assertThat(route(join))
        .startsWith("local|the fallback of rule \"joins\"; not gone: ")
        .contains("unavailable");

    try (Connection etl = gateway.connect("ana", "lakegate?ApplicationName=ETL-nightly")) {
      assertFails(etl, "SELECT id FROM t", "58000", "unavailable");
      assertThat(rows(etl, "SELECT 1")).containsExactly("1");
    }
  }

  @Test
  void aDenialWinsOverAnEarlierRuleAndCoversEveryWayToATable() throws SQLException {
    try (Connection bob = gateway.connect("bob", "lakegate")) {
      for (String sql :
          List.of(
              "SELECT * FROM t JOIN hr.pay USING (id)",
              "SELECT * FROM hr.pay.files",
              "EXPLAIN ROUTE SELECT * FROM hr.pay",
              "INSERT INTO hr.pay VALUES (2)",
              "INSERT INTO t SELECT * FROM hr.pay",
              "CREATE TABLE hr.more (id int)",
              "DROP TABLE hr.pay",
              "DROP SCHEMA hr CASCADE")) {
        assertFails(bob, sql, "42501", "HR tables are closed");
      }
    }
    assertThat(rows(ana, "SELECT * FROM hr.pay")).containsExactly("1");
  }

  @Test
  void whatReadsNoLakeTableNeedsNoRemoteEngine() throws SQLException {
    try (Connection remote = gateway.connect("ana", "remote")) {
      assertThat(rows(remote, "SELECT 1 + 1")).containsExactly("2");
      assertThat(rows(remote, "SELECT count(*) FROM public.t.snapshots")).containsExactly("1");
      assertFails(remote, "SELECT * FROM t", "58000");
      assertFails(remote, "DELETE FROM t WHERE id = 5", "58000");
    }
  }

  @Test
  void aReadThatRunsOutOfMemoryMovesOnAndIsRemembered() throws SQLException {
    String large =
        "SELECT cardinality(array_agg(md5(n::text) || repeat('x', 200))) FROM t, generate_series(1, 400000) n";
    try (Connection small = gateway.connect("ana", "small")) {
      assertThat(rows(small, large)).containsExactly("400000");
      assertThat(route(large.replace("'", "''"))).startsWith("local|").contains("not tiny: ");
      assertThat(rows(small, "EXPLAIN ROUTE " + large).get(1))
          .startsWith("tiny|f|a last resort: it ran out of memory");

      assertThatThrownBy(() -> execute(small, "CREATE TABLE w AS " + large))
          .isInstanceOfSatisfying(
              SQLException.class, e -> assertThat(e.getSQLState()).startsWith("53"));
      assertFails(small, "SELECT * FROM w", "42P01");
      assertFails(small, "SELECT 1 / (id - 1) FROM t", "22012");
      assertThat(route("SELECT 1 / (id - 1) FROM t")).startsWith("tiny|");
    }
  }

  @Test
  void aFullOrDrainedEngineHandsOverNewStatements() throws Exception {
    try (Connection busy = gateway.connect("ana", "narrow");
        Connection other = gateway.connect("ana", "narrow");
        Statement running = busy.createStatement()) {
      FutureTask<Boolean> endless = new FutureTask<>(() -> running.execute(ENDLESS));
      new Thread(endless).start();
      await().atMost(Duration.ofMinutes(1)).until(() -> state("single").equals("up|1"));

      rows(other, "SELECT id AS overflow FROM t");
      assertThat(route("SELECT id AS overflow FROM t"))
          .startsWith("local|")
          .contains("queue is full");

      execute(other, "CALL system.drain_engine('single')");
      assertThat(state("single")).isEqualTo("draining|1");
      running.cancel();
      assertThat(endless)
          .failsWithin(Duration.ofMinutes(1))
          .withThrowableThat()
          .withMessageContaining("user request");
      assertThat(state("single")).isEqualTo("drained|0");
      assertThat(rows(other, "EXPLAIN ROUTE SELECT * FROM t").get(1)).contains("is drained");

      execute(other, "CALL system.resume_engine(engine => 'single')");
      assertThat(rows(other, "EXPLAIN ROUTE SELECT * FROM t").get(0)).startsWith("single|t|");
    }
  }

  @Test
  void anEndpointLimitsKindsAndTime() throws SQLException {
    try (Connection reports = gateway.connect("ana", "reports")) {
      assertFails(reports, "INSERT INTO t VALUES (2)", "42501", "takes no INSERT");
      execute(reports, "SET statement_timeout = '1h'");
      assertFails(reports, ENDLESS, "57014", "statement timeout");
    }
  }

  @Test
  void theLedgerSumsTheHistoryAndShowsUsersTheirOwn() throws SQLException {
    try (Connection bob = gateway.connect("bob", "lakegate")) {
      rows(bob, "SELECT id FROM t");

      assertThat(
              rows(
                  bob,
                  """
                  SELECT min(user_name), sum(cost) > 0, sum(baseline_cost) > sum(cost),
                    sum(queries) = (SELECT count(engine) FROM system.queries)
                  FROM system.spend
                  """))
          .containsExactly("bob|t|t|t");
    }
  }

  private static String route(String sql) throws SQLException {
    return rows(ana, "SELECT engine, route FROM system.queries WHERE sql = '" + sql + "'").get(0);
  }

  private static String state(String engine) throws SQLException {
    return rows(ana, "SELECT state, running FROM system.engines WHERE engine = '" + engine + "'")
        .get(0);
  }
}
