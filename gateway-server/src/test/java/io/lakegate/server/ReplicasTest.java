package io.lakegate.server;

import static io.lakegate.server.TestGateway.assertFails;
import static io.lakegate.server.TestGateway.execute;
import static io.lakegate.server.TestGateway.rows;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakegate.api.table.TableName;
import io.lakegate.server.cli.Main;
import io.lakegate.server.conformance.RealPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two gateways whose state is in one real PostgreSQL. */
@Tag("services")
class ReplicasTest {
  private static final String GUARDED =
      """
      endpoints:
        lakegate: {}
        metered: {guards: {max-rate: {queries: 1, per: 1h}}}
        agents: {guards: {approval: {writes: true}}}
        masked: {guards: {masks: [{column: lake.shop.people.email, with: hash}]}}
      """;
  private static final String ADAPTIVE =
      "maintenance: {mode: adaptive, interval: 1s, quiet-for: 0}\n";
  private static final String AT_COMMIT =
      "SELECT pid FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND query ~ 'iceberg_tables'";

  private static final ExecutorService CLIENTS = Executors.newCachedThreadPool();
  private static RealPostgres postgres;
  private static String stateOfBoth;
  private static TestGateway one;
  private static TestGateway two;

  @BeforeAll
  static void start(@TempDir Path folder) throws Exception {
    postgres = RealPostgres.start();
    stateOfBoth = postgres.newSchema();
    // This catalog is in a file, so that it outlives an outage of the state database.
    String config =
        config(stateOfBoth, "jdbc:sqlite:" + folder.resolve("catalog.db"), folder, "1m") + GUARDED;
    one = TestGateway.start(folder.resolve("one"), config);
    two = TestGateway.start(folder.resolve("two"), config);
    try (Connection ana = one.connect()) {
      execute(ana, "CREATE SCHEMA shop", "CREATE TABLE shop.people AS SELECT 'a@b.c' AS email");
    }
  }

  @AfterAll
  static void stop() throws IOException {
    CLIENTS.shutdownNow();
    try {
      one.close();
      two.close();
    } finally {
      postgres.close();
    }
  }

  private static String config(String state, String catalog, Path folder, String lease) {
    return """
        state: {url: "%s", lease: %s}
        catalogs:
          lake: {type: jdbc, refresh: 0, properties: {uri: "%s", warehouse: "%s"}}
        engines: {local: {memory: 256 MB}}
        users:
          ana: {password: correct horse, admin: true}
          bob: {password: correct horse}
        """
        .formatted(state, lease, catalog, folder.resolve("warehouse"));
  }

  /** The best of three, since a busy machine can stall any one of them. */
  @Test
  void aRulePutOnOneAppliesOnTheOtherWithinTwoSeconds() throws SQLException {
    String rules = "[{\"name\": \"r\", \"when\": {\"application\": \"ruled\"}, \"deny\": \"%s\"}]";
    Duration limit = Duration.ofSeconds(2);
    Duration took = Duration.ofDays(1);
    try (Connection bob = two.connect("bob", "lakegate?ApplicationName=ruled")) {
      for (int attempt = 0; attempt < 3 && took.compareTo(limit) > 0; attempt++) {
        String message = "closed " + attempt;
        TestApi.as("ana", one).put("/api/v1/routing-rules", rules.formatted(message));
        long start = System.nanoTime();
        await().untilAsserted(() -> assertFails(bob, "TABLE shop.people", "42501", message));
        took = Duration.ofNanos(System.nanoTime() - start);
      }
    }
    assertThat(took).isLessThanOrEqualTo(limit);
  }

  @Test
  void thePauseAndTheTrashAreShared() throws SQLException {
    TestApi.as("ana", one).post("/api/v1/maintenance/pause", "");
    assertThat(TestApi.as("ana", two).get("/api/v1/overview").path("maintenancePaused").asBoolean())
        .isTrue();
    TestApi.as("ana", two).post("/api/v1/maintenance/resume", "");
    assertThat(TestApi.as("ana", one).get("/api/v1/maintenance").path("paused").asBoolean())
        .isFalse();

    try (Connection here = one.connect();
        Connection there = two.connect()) {
      execute(here, "CREATE TABLE shop.undone AS SELECT 7 AS n", "DROP TABLE shop.undone");
      execute(there, "CALL system.restore(table => 'shop.undone', rename_to => 'shop.back')");
      assertFails(here, "CALL system.restore('shop.undone')", "42P01");
      assertThat(rows(here, "TABLE shop.back")).containsExactly("7");
    }
  }

  @Test
  void policiesBudgetsHistoryAndHashesAreShared() throws SQLException {
    TestApi.as("ana", two).put("/api/v1/policies", "{\"*\": {\"keep-snapshots\": 17}}");
    try (Connection here = one.connect("bob", "metered");
        Connection there = two.connect("bob", "metered");
        Connection maskedHere = one.connect("bob", "masked");
        Connection maskedThere = two.connect("bob", "masked");
        Connection ana = one.connect()) {
      execute(here, "TABLE shop.people");
      assertFails(there, "TABLE shop.people", "53400", "rate limit");

      assertThat(rows(maskedHere, "TABLE shop.people"))
          .doesNotContain("a@b.c")
          .isEqualTo(rows(maskedThere, "TABLE shop.people"));
      String history =
          "SELECT status FROM system.queries WHERE endpoint = 'metered' AND user_name = 'bob'";
      await().untilAsserted(() -> assertThat(rows(ana, history)).contains("ok", "denied"));
      String policy = "SELECT value FROM system.table_policies WHERE key = 'keep-snapshots'";
      await().untilAsserted(() -> assertThat(rows(ana, policy)).containsOnly("17"));
    }
  }

  @Test
  void aClientThatWaitsOnOneIsApprovedOnTheOther() throws Exception {
    try (Connection bob = one.connect("bob", "agents");
        Statement create = bob.createStatement()) {
      Future<Boolean> created = CLIENTS.submit(() -> create.execute("CREATE SCHEMA approved"));
      TestApi api = TestApi.as("ana", two);
      JsonNode pending =
          await()
              .until(
                  () -> api.get("/api/v1/approvals?status=pending").at("/items/0"),
                  JsonNode::isObject);
      api.post("/api/v1/approvals/" + pending.path("id").asText() + "/grant", "");

      assertThat(created.get(60, SECONDS)).isFalse();
    }
  }

  @Test
  void aSnapshotThatOneReadsDoesNotExpireOnTheOther() throws SQLException {
    String expire =
        "CALL system.expire_snapshots(table => 'shop.held', older_than => now(), retain_last => 1)";
    String snapshots = "SELECT count(*) FROM shop.held.snapshots";
    try (Connection ana = one.connect();
        Connection bob = two.connect("bob", "lakegate");
        Statement reading = bob.createStatement()) {
      execute(ana, "CREATE TABLE shop.held AS SELECT i FROM generate_series(1, 10) i");
      bob.setAutoCommit(false);
      reading.setFetchSize(1);
      ResultSet open = reading.executeQuery("TABLE shop.held");

      execute(ana, "INSERT INTO shop.held VALUES (11)", expire);
      assertThat(rows(ana, snapshots)).containsExactly("2");

      assertThat(rows(open)).hasSize(10);
      await().untilAsserted(() -> assertThat(rowsAfter(ana, expire, snapshots)).containsOnly("1"));
    }
  }

  @Test
  void inAnOutageOnlyWhatNeedsTheStateFails() throws Exception {
    String compact = "CALL system.rewrite_data_files('shop.people')";
    try (Connection ana = one.connect("ana", "lakegate?ApplicationName=outage");
        Connection metered = one.connect("ana", "metered");
        Connection agent = one.connect("ana", "agents")) {
      postgres.crash();
      try {
        execute(ana, "CREATE TABLE shop.during AS SELECT email FROM shop.people");
        try (Connection fresh = two.connect()) {
          assertThat(rows(fresh, "TABLE shop.during")).containsExactly("a@b.c");
        }
        assertThat(rows(metered, "SELECT 1")).containsExactly("1");
        assertFails(metered, "TABLE shop.people", "58L01", "state database");
        try (Connection masked = one.connect("bob", "masked")) {
          assertFails(masked, "TABLE shop.during", "58L01");
        }
        assertFails(agent, "DROP TABLE shop.during", "58L01");
        assertFails(ana, compact, "58L01");
        assertFails(ana, "TABLE system.queries", "58L01");
        assertThat(TestApi.as("ana", one).send("GET", "/readyz", "").statusCode()).isEqualTo(200);
      } finally {
        postgres.resume();
      }
      await().ignoreExceptions().until(() -> rows(ana, compact), result -> result.size() == 1);
      assertThat(rows(ana, "SELECT verdict FROM system.audit WHERE sql LIKE 'CREATE%during%'"))
          .containsExactly("allowed");
      await()
          .ignoreExceptions()
          .until(() -> TestApi.as("ana", two).send("GET", "/api/v1/audit", "").statusCode() == 200);
    }
  }

  @Test
  void whenTheOneThatCompactsIsKilledTheOtherTakesOver(@TempDir Path folder) throws Exception {
    String catalog = postgres.newSchema();
    String config = config(postgres.newSchema(), catalog, folder, "2s");
    String content = "SELECT count(*), sum(i), md5(string_agg(v, ',' ORDER BY i)) FROM shop.t";
    String compact = "CALL system.rewrite_data_files('shop.t')";
    Process victim = serve(Files.createDirectory(folder.resolve("victim")), config);
    try (Connection client = connectTo(folder.resolve("victim"));
        Connection watcher = DriverManager.getConnection(catalog);
        Connection blocker = DriverManager.getConnection(catalog)) {
      execute(client, "CREATE SCHEMA shop", "CREATE TABLE shop.t (i int, v text)");
      for (int file = 0; file < 6; file++) {
        execute(
            client,
            "INSERT INTO shop.t SELECT i * 6 + %d, md5(i::text) FROM generate_series(1, 500) i"
                .formatted(file));
      }
      List<String> before = rows(client, content);

      // The rewrite gets as far as its commit, with its files written, and stays there.
      blocker.setAutoCommit(false);
      execute(blocker, "LOCK TABLE iceberg_tables IN EXCLUSIVE MODE");
      Future<List<String>> call = CLIENTS.submit(() -> rows(client, compact));
      String commit =
          await().until(() -> rows(watcher, AT_COMMIT), found -> !found.isEmpty()).get(0);
      try (TestGateway survivor = TestGateway.start(folder.resolve("survivor"), config + ADAPTIVE);
          Connection ana = survivor.connect()) {
        assertThat(victim.destroyForcibly().waitFor(60, SECONDS)).isTrue();
        assertThatThrownBy(() -> call.get(60, SECONDS)).hasCauseInstanceOf(SQLException.class);
        execute(watcher, "SELECT pg_terminate_backend(" + commit + ", 60000)");
        blocker.rollback();

        String events =
            "SELECT trigger, files_before, files_after FROM system.maintenance_events"
                + " WHERE operation = 'compact' AND status = 'succeeded'";
        await().untilAsserted(() -> assertThat(rows(ana, events)).containsExactly("adaptive|6|1"));
        assertThat(rows(ana, content)).isEqualTo(before);
      }
    } finally {
      victim.destroyForcibly();
    }
  }

  @Test
  void aCallWaitsWhileAnotherReplicaHoldsTheTable() throws SQLException {
    try (Connection ana = one.connect();
        Connection state = DriverManager.getConnection(stateOfBoth)) {
      execute(ana, "CREATE TABLE shop.leased AS SELECT 1 AS i");
      String id =
          one.gateway()
              .lakehouse()
              .state(new TableName("lake", "shop", "leased"))
              .orElseThrow()
              .id();
      execute(state, "INSERT INTO leases VALUES ('%s', 'other', %d)".formatted(id, Long.MAX_VALUE));
      String compact = "CALL system.rewrite_data_files('shop.leased')";

      assertFails(ana, "SET statement_timeout = 300; " + compact, "57014");
      execute(state, "DELETE FROM leases WHERE holder = 'other'");
      execute(ana, "RESET statement_timeout", compact);
    }
  }

  private static Process serve(Path folder, String config) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("lakegate.yaml"), "listen: {postgres: 0, admin: 0}\n" + config);
    return new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "--add-opens=java.base/java.nio=ALL-UNNAMED",
            "-Dio.netty.noUnsafe=false",
            "-XX:TieredStopAtLevel=1",
            "-Djava.io.tmpdir=" + folder,
            "-cp",
            System.getProperty("java.class.path"),
            Main.class.getName(),
            "serve",
            "--config",
            file.toString())
        .redirectErrorStream(true)
        .redirectOutput(folder.resolve("log").toFile())
        .start();
  }

  private static Connection connectTo(Path folder) throws SQLException {
    Pattern banner = Pattern.compile("Postgres: +(\\S+)\\R");
    Matcher url =
        await().until(() -> banner.matcher(Files.readString(folder.resolve("log"))), Matcher::find);
    return DriverManager.getConnection(url.group(1), "ana", TestGateway.PASSWORD);
  }

  private static List<String> rowsAfter(Connection connection, String first, String query)
      throws SQLException {
    execute(connection, first);
    return rows(connection, query);
  }

  private static ConditionFactory await() {
    return Awaitility.await().atMost(Duration.ofSeconds(90)).pollDelay(Duration.ZERO);
  }
}
