package io.lakegate.server.pipeline;

import static io.lakegate.server.TestGateway.assertFails;
import static io.lakegate.server.TestGateway.execute;
import static io.lakegate.server.TestGateway.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lakegate.engine.trino.TestTrino;
import io.lakegate.server.TestApi;
import io.lakegate.server.TestGateway;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Routing to a real Trino. The server is this class's own, because the last test kills it. */
@Tag("services")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class TrinoRoutingTest {
  /** At these prices the cluster is cheaper from a scan of 1 MB up. */
  private static final String CONFIG =
      """
      engines:
        local: {memory: 512 MB, price: {per-tb: 50}}
        cluster:
          type: trino
          url: "%s"
          catalogs: {lake: %s}
          price: {per-tb: 5, minimum-billed: 10 MB}
      endpoints:
        lakegate: {latency-target: 1h}
        preferred: {}
        watched: {engines: [cluster], guards: {max-rows: 3, approval: {writes: true}}}
        raw: {engines: [cluster], native-sql: true}
      routing-rules:
        - {name: remote, when: {endpoint: preferred}, engines: [cluster]}
      maintenance:
        mode: adaptive
        interval: 1s
        quiet-for: 0s
        policies:
          "*": {mode: manual}
          lake.public.events: {mode: adaptive, min-reads: 3, target-file-size: 256 KB}
          lake.public.large: {hand-off-above: 100 KB, sort-order: account, target-file-size: 256 KB}
      """;

  private static final Duration PATIENCE = Duration.ofMinutes(3);
  private static final int READERS = 6;

  @TempDir static Path folder;
  private static TestTrino trino;
  private static TestGateway gateway;
  private static Connection ana;

  @BeforeAll
  static void start() throws Exception {
    String url = script("start");
    TestGateway.start(folder).close();
    Path catalog = folder.resolve("data/catalogs/lake");
    trino =
        TestTrino.attach(url, "lake", catalog.resolve("catalog.db"), catalog.resolve("warehouse"));
    gateway = TestGateway.start(folder, CONFIG.formatted(url, trino.catalog()));
    ana = gateway.connect();
    execute(ana, "CREATE TABLE numbers AS SELECT n FROM generate_series(1, 100) n");
  }

  @AfterAll
  static void stop() throws Exception {
    script("stop");
    if (gateway != null) {
      gateway.close();
    }
  }

  @Test
  void resultsAreCutAndDeletesWaitForApproval() throws SQLException {
    execute(ana, "CREATE TABLE watched AS SELECT n FROM generate_series(1, 10) n");
    String delete = "DELETE FROM watched WHERE n > 3";
    try (Connection bob = gateway.connect("bob", "watched");
        Statement statement = bob.createStatement()) {
      assertThat(rows(statement.executeQuery("SELECT n::text FROM watched"))).hasSize(3);
      assertThat(statement.getWarnings().getMessage()).contains("cut at the limit of 3 rows");

      execute(bob, "SET lakegate.approval_wait = off");
      assertFails(bob, delete, "55L01");
      assertThat(rows(ana, "SELECT count(*) FROM watched")).containsExactly("10");
      String id = rows(bob, "SELECT id FROM system.approvals").get(0);
      TestApi.as("ana", gateway).post("/api/v1/approvals/" + id + "/grant", "");
      assertThat(statement.executeUpdate(delete)).isEqualTo(7);
    }
  }

  @Test
  void aSessionReadsItsOwnWritesAcrossEngines() throws SQLException {
    execute(ana, "CREATE TABLE t (id int, note text)", "INSERT INTO t VALUES (1, 'a'), (2, 'b')");
    assertBothEnginesRead("t", "1|a", "2|b");

    try (Connection remote = gateway.connect("ana", "preferred");
        Statement statement = remote.createStatement()) {
      assertThat(statement.executeUpdate("UPDATE t SET note = 'c' WHERE id = 2")).isOne();
      assertBothEnginesRead("t", "1|a", "2|c");
      assertThat(statement.executeUpdate("DELETE FROM t WHERE id = 1")).isOne();
      statement.execute(
          "MERGE INTO t USING (SELECT 3 AS id) s ON t.id = s.id WHEN NOT MATCHED THEN INSERT VALUES (s.id, 'd')");
      assertBothEnginesRead("t", "2|c", "3|d");
    }

    assertFails(ana, "SELECT * FROM renamed", "42P01");
    execute(ana, "ALTER TABLE t ADD COLUMN extra int", "ALTER TABLE t RENAME TO renamed");
    assertBothEnginesRead("renamed", "2|c|null", "3|d|null");
    assertFails(ana, "SELECT * FROM t", "42P01");
  }

  @Test
  void trinoMakesNoChangeThatWouldSkipAKeyOrTheTablesMode() throws SQLException {
    execute(
        ana,
        "CREATE TABLE keyed (n int PRIMARY KEY)",
        "CREATE TABLE copied WITH ('write.delete.mode' = 'copy-on-write') AS TABLE numbers");
    try (Connection pinned = gateway.connect()) {
      execute(pinned, "SET lakegate.engine = 'cluster'", "INSERT INTO keyed TABLE numbers");
      assertFails(pinned, "INSERT INTO keyed SELECT max(n) FROM numbers", "23505");
      assertFails(pinned, "UPDATE keyed SET n = 1", "0A000", "keys, checks or defaults");
      assertFails(pinned, "DELETE FROM keyed RETURNING n", "0A000", "RETURNING");
      assertFails(pinned, "DELETE FROM copied WHERE n = 1", "0A000", "copy-on-write");
      execute(pinned, "DELETE FROM keyed WHERE n > 1");
    }
    assertBothEnginesRead("keyed", "1");
  }

  @Test
  void aQueryMovesToDuckDbOnceAResortMakesItSmall() throws SQLException {
    execute(ana, "CREATE TABLE events (account bigint, payload text)");
    for (int file = 0; file < 10; file++) {
      execute(
          ana,
          "INSERT INTO events SELECT n, md5((n * 10 + %d)::text) FROM generate_series(1, 20000) n"
              .formatted(file));
    }
    String lookup = "SELECT payload FROM events WHERE account = 777 ORDER BY 1";
    List<String> answer = rows(ana, lookup);
    assertThat(answer).hasSize(10);
    assertThat(lastEngine(lookup)).isEqualTo("cluster");

    await()
        .atMost(PATIENCE)
        .pollInSameThread()
        .until(
            () -> {
              assertThat(rows(ana, lookup)).isEqualTo(answer);
              return lastEngine(lookup).equals("local");
            });
    assertThat(
            rows(ana, "SELECT sort_key FROM system.maintenance_events WHERE table_name = 'events'"))
        .anyMatch(key -> key.startsWith("account"));
  }

  @Test
  void aLargeRewriteIsHandedToTrinoOnce() throws SQLException {
    execute(ana, "CREATE TABLE large (account bigint, payload text)");
    for (int file = 0; file < 5; file++) {
      execute(
          ana,
          "INSERT INTO large SELECT n * 7919 % 5000, md5(n || '"
              + file
              + "') FROM generate_series(1, 5000) n");
    }
    String digest =
        "SELECT count(*), sum(account), min(payload), count(DISTINCT payload) FROM large";
    List<String> before = rows(ana, digest);

    execute(ana, "CALL system.maintain('public.large')");

    assertThat(rows(ana, digest)).isEqualTo(before);
    assertThat(rows(ana, "SELECT account FROM large LIMIT 7"))
        .containsExactly("0", "0", "0", "0", "0", "1", "1");
    String handed =
        "SELECT sort_key, files_before, files_after FROM system.maintenance_events"
            + " WHERE table_name = 'large' AND reason LIKE '%handed to cluster'";
    assertThat(rows(ana, handed)).containsExactly("account|5|1");
    String files = "SELECT file_path FROM public.large.files";
    List<String> byTrino = rows(ana, files);
    execute(ana, "CALL system.maintain('public.large')");
    assertThat(rows(ana, files)).isEqualTo(byTrino);
  }

  @Test
  void nativeSqlPassesThroughOnASessionOfItsOwn() throws SQLException {
    try (Connection raw = gateway.connect("ana", "raw");
        Connection other = gateway.connect("ana", "raw?preferQueryMode=simple");
        Statement statement = raw.createStatement()) {
      execute(
          raw,
          "USE " + trino.catalog() + ".public",
          "SET SESSION query_max_run_time = '1h'",
          "SET application_name = 'raw'");
      assertThat(
              rows(
                  raw,
                  "SELECT approx_distinct(n % 3), max_by(n, -n), 7.50 / 2, DATE '2024-02-29', TIMESTAMP '2024-01-02 03:04:05.678', ARRAY[1, 2], NULL FROM numbers;"))
          .containsExactly("3|1|3.75|2024-02-29|2024-01-02 03:04:05.678|[1, 2]|null");
      assertThat(rows(raw, "SHOW TABLES")).contains("numbers");
      statement.execute("CREATE TABLE made_natively (n integer)");
      assertThat(statement.executeUpdate("INSERT INTO made_natively VALUES 1, 2")).isEqualTo(2);

      assertFails(raw, "SELECT nope FROM numbers", "42000", "Column 'nope' cannot be resolved");
      assertThat(rows(raw, "SELECT count(*) FROM made_natively")).containsExactly("2");
      assertFails(other, "SELECT * FROM numbers", "42000", "Schema must be specified");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"simple", "extended"})
  void aReadOnlySessionWritesNothingInNativeSql(String mode) throws SQLException {
    String table = trino.catalog() + ".public.kept_" + mode;
    String insert = "INSERT INTO " + table + " VALUES 2";
    String count = "SELECT count(*) FROM " + table;
    List<String> writes =
        List.of(
            "EXPLAIN ANALYZE " + insert,
            "-- a\rexplain /* b */ analyze verbose " + insert,
            "EXECUTE adds",
            "EXECUTE IMMEDIATE '" + insert + "'");
    try (Connection raw = gateway.connect("ana", "raw?preferQueryMode=" + mode)) {
      execute(
          raw,
          "CREATE TABLE " + table + " AS SELECT 1 AS n",
          "SET default_transaction_read_only = on",
          "PREPARE adds FROM " + insert,
          "PREPARE counts FROM " + count);

      writes.forEach(sql -> assertFails(raw, sql, "25006"));
      assertThat(rows(raw, "EXPLAIN " + insert)).isNotEmpty();
      assertThat(rows(raw, "EXPLAIN ANALYZE " + count)).isNotEmpty();
      for (String read : List.of(count, "EXECUTE counts", "EXECUTE IMMEDIATE '" + count + "'")) {
        assertThat(rows(raw, read)).as(read).containsExactly("1");
      }

      execute(raw, "SET default_transaction_read_only = off");
      execute(raw, writes.toArray(String[]::new));
      assertThat(rows(raw, count)).containsExactly("5");
    }
    String verdicts =
        "SELECT verdict, sqlstate FROM system.audit WHERE sql = '%s' ORDER BY recorded_at";
    await()
        .atMost(PATIENCE)
        .untilAsserted(
            () ->
                assertThat(rows(ana, verdicts.formatted(writes.get(0))))
                    .containsExactly("refused|25006", "allowed|null"));
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void killingTrinoUnderLoadFailsNoRead() throws Exception {
    AtomicBoolean reading = new AtomicBoolean(true);
    ExecutorService threads = Executors.newFixedThreadPool(READERS);
    List<Future<?>> readers = new ArrayList<>();
    for (int i = 0; i < READERS; i++) {
      readers.add(threads.submit(() -> readWhile(reading)));
    }
    try {
      await().atMost(PATIENCE).until(() -> served("cluster") >= 2 * READERS);
      assertThat(served("local")).isZero();
      script("stop");
      await().atMost(PATIENCE).until(() -> served("local") >= 10 * READERS);
    } finally {
      reading.set(false);
      threads.shutdown();
    }

    for (Future<?> reader : readers) {
      assertThat(reader).succeedsWithin(PATIENCE);
    }
    assertThat(rows(ana, "SELECT state FROM system.engines WHERE engine = 'cluster'"))
        .containsExactly("down");
    execute(ana, "DELETE FROM numbers");
    assertThat(rows(ana, "TABLE numbers")).isEmpty();
  }

  private static int readWhile(AtomicBoolean reading) throws SQLException {
    int reads = 0;
    try (Connection connection = gateway.connect("bob", "preferred")) {
      for (; reading.get(); reads++) {
        int limit = 1 + reads % 100;
        assertThat(rows(connection, "SELECT sum(n) FROM numbers WHERE n <= " + limit))
            .containsExactly(String.valueOf(limit * (limit + 1) / 2));
      }
    }
    return reads;
  }

  private static int served(String engine) throws SQLException {
    return Integer.parseInt(
        rows(
                ana,
                "SELECT count(*) FROM system.queries WHERE endpoint = 'preferred' AND status = 'ok' AND engine = '"
                    + engine
                    + "'")
            .get(0));
  }

  private static void assertBothEnginesRead(String table, String... expected) throws SQLException {
    String sql = "SELECT * FROM " + table + " ORDER BY 1";
    for (String engine : List.of("local", "cluster")) {
      execute(ana, "SET lakegate.engine = " + engine);
      assertThat(rows(ana, sql)).as(engine).containsExactly(expected);
      assertThat(lastEngine(sql)).isEqualTo(engine);
    }
    execute(ana, "RESET lakegate.engine");
  }

  private static String lastEngine(String sql) throws SQLException {
    return rows(
            ana,
            "SELECT engine FROM system.queries WHERE sql = '"
                + sql
                + "' ORDER BY started_at DESC LIMIT 1")
        .get(0);
  }

  private static String script(String command) throws Exception {
    ProcessBuilder builder =
        new ProcessBuilder("../.ci/trino", command).redirectError(ProcessBuilder.Redirect.INHERIT);
    builder.environment().put("TRINO_RUN", folder.resolve("trino").toString());
    builder.environment().remove("TRINO_PORT");
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(process.waitFor()).as(".ci/trino " + command).isZero();
    return output.strip();
  }
}
