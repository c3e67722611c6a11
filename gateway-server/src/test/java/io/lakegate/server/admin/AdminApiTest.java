package io.lakegate.server.admin;

import static io.lakegate.server.TestGateway.assertFails;
import static io.lakegate.server.TestGateway.execute;
import static io.lakegate.server.TestGateway.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakegate.api.table.TableName;
import io.lakegate.server.TestApi;
import io.lakegate.server.TestGateway;
import io.lakegate.server.http.Json;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AdminApiTest {
  private static final String CONFIG =
      """
      engines:
        local: {memory: 256 MB}
        big: {memory: 256 MB, price: {per-hour: 36, auto-suspend: 100s}}
      users:
        ana: {password: correct horse, admin: true}
        max: {password: correct horse, admin: true, guards: {masks: [{column: lake.public.p.city, with: redact}]}}
        amy: {password: correct horse, roles: [approver]}
        vic: {password: correct horse, roles: [viewer], guards: {tables: {deny: [lake.hr.*]}}}
        bob: {password: correct horse, guards: {read-only: true}}
      maintenance: {interval: 1h, policies: {"*": {keep-snapshots: 7}}}
      """;
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final String RULES = "/api/v1/routing-rules";
  private static final String TO_BIG =
      "[{\"name\":\"big\",\"when\":{\"table\":\"lake.public.t\"},\"engines\":[\"big\"]}]";

  private static TestGateway gateway;
  private static Connection sql;
  private static TestApi ana;
  private static TestApi vic;

  @BeforeAll
  static void start(@TempDir Path folder) throws SQLException {
    gateway = TestGateway.start(folder, CONFIG);
    sql = gateway.connect();
    ana = TestApi.as("ana", gateway);
    vic = TestApi.as("vic", gateway);
    execute(
        sql,
        "CREATE TABLE t AS SELECT 1 AS id",
        "CREATE SCHEMA hr",
        "CREATE TABLE hr.pay AS SELECT 1 AS id");
  }

  @AfterEach
  void removeRules() {
    ana.put(RULES, "[]");
  }

  @AfterAll
  static void stop() throws SQLException {
    sql.close();
    gateway.close();
  }

  @Test
  void everyRouteThatIsNotOpenRefusesAMissingOrInsufficientCredential() {
    List<String> roles = List.of("user", "viewer", "approver", "admin");
    List<String> holders = List.of("bob", "vic", "amy");
    TestApi nobody = new TestApi(gateway.gateway().adminUrl());
    List<String> open = new ArrayList<>();
    List<String> changesBelowAdmin = new ArrayList<>();
    for (var path : ana.get("/openapi.json").path("paths").properties()) {
      for (var operation : path.getValue().properties()) {
        String method = operation.getKey().toUpperCase(Locale.ROOT);
        String url = path.getKey().replaceAll("\\{\\w+}", "x");
        String role = operation.getValue().path("x-role").asText();
        if (operation.getValue().path("security").isEmpty()) {
          open.add(method + " " + path.getKey());
          continue;
        }
        nobody.refused(401, method, url, "");
        nobody.with("Cookie", "lakegate_session=guess").refused(401, method, url, "");
        for (String user : holders.subList(0, roles.indexOf(role))) {
          assertThat(TestApi.as(user, gateway).refused(403, method, url, "")).contains(role);
        }
        if (!method.equals("GET") && !role.equals("admin")) {
          changesBelowAdmin.add(path.getKey());
        }
      }
    }

    assertThat(open.stream().filter(route -> !route.startsWith("GET") || route.contains("/api/")))
        .containsExactly("POST /api/v1/session");
    assertThat(open).doesNotContain("GET /metrics", "GET /openapi.json");
    assertThat(changesBelowAdmin)
        .allMatch(
            Pattern.compile(
                    ".*/(session|explain|what-if|grant|deny|simulations|telemetry/.*|mcp.*)")
                .asMatchPredicate());
  }

  @Test
  void rulesApplyToOpenSessionsAndAreVersioned() throws SQLException {
    String before = etag(ana.send("GET", RULES, ""));
    String closed =
        "[{\"name\":\"shut\",\"when\":{\"table\":\"lake.public.*\"},\"deny\":\"${HOME} \u0085<b>\"}]";

    String after = etag(ana.with("If-Match", before).send("PUT", RULES + "?comment=why", closed));

    assertFails(sql, "SELECT * FROM t", "42501", "${HOME} \u0085<b>");
    assertThat(vic.get(RULES)).isEqualTo(Json.parse(closed));
    assertThat(ana.with("If-Match", before).refused(412, "PUT", RULES, "[]")).contains(after);
    JsonNode newest = vic.get(RULES + "/versions").at("/items/0");
    assertThat(newest.path("author").asText()).isEqualTo("ana");
    assertThat(newest.path("comment").asText()).isEqualTo("why");
    assertThat(
            vic.get(RULES + "/versions/" + newest.path("version") + "/diff")
                .at("/changes/0/kind")
                .asText())
        .isEqualTo("added");

    ana.post(RULES + "/versions/" + before.replace("\"", "") + "/rollback", "");

    assertThat(rows(sql, "SELECT * FROM t")).containsExactly("1");
  }

  @Test
  void aDocumentWithOneFaultChangesNothing() throws SQLException {
    String before = etag(ana.send("GET", RULES, ""));
    String halfGood = "[{\"name\":\"a\",\"deny\":\"shut\"},{\"name\":\"b\",\"engines\":[\"bog\"]}]";

    assertThat(ana.refused(400, "PUT", RULES, halfGood))
        .isEqualTo("routing-rules[2].engines: there is no engine \"bog\"; choose from: local, big");
    for (String body :
        List.of("", "null", "{}", "[1]", "[null]", "[{\"name\":\"a\",\"name\":\"b\"}]")) {
      ana.refused(400, "PUT", RULES, body);
    }
    for (String body :
        List.of("[]", "{\"lak\":{}}", "{\"lake.*\":{}}", "{\"*\":{\"keep-snapshots\":0}}")) {
      ana.refused(400, "PUT", "/api/v1/policies", body);
    }

    assertThat(etag(ana.send("GET", RULES, ""))).isEqualTo(before);
    assertThat(rows(sql, "SELECT * FROM t")).containsExactly("1");
  }

  @Test
  void aPolicyChangesGradesAndWork() throws SQLException {
    execute(sql, "CREATE TABLE kept (id int)");
    for (int i = 0; i < 3; i++) {
      execute(sql, "INSERT INTO kept VALUES (1)");
    }
    String table = "/api/v1/tables/lake.public.kept";
    assertThat(ana.get(table).at("/summary/tier").asText()).isEqualTo("healthy");
    assertThat(ana.get("/api/v1/policies")).hasToString("{\"*\":{\"keep-snapshots\":7}}");

    ana.put(
        "/api/v1/policies",
        "{\"*\":{\"keep-snapshots\":7},\"lake.public.kept\":{\"min-input-files\":2}}");

    assertThat(ana.get(table).at("/summary/tier").asText()).isEqualTo("critical");
    assertThat(ana.get(table).path("policy").toString())
        .contains("{\"key\":\"min-input-files\",\"value\":\"2\",\"origin\":\"lake.public.kept\"}");
    run(Map.of("table", "public.kept"));
    assertThat(ana.get(table).at("/summary/dataFiles").asInt()).isEqualTo(1);
    ana.put("/api/v1/policies", "{\"*\":{\"keep-snapshots\":7}}");
  }

  @Test
  void whatIfBillsAWarehouseOnceForWaking() throws SQLException {
    for (int i = 0; i < 3; i++) {
      rows(sql, "SELECT id FROM t");
    }

    JsonNode replay = vic.post(RULES + "/what-if?queries=3", TO_BIG);

    assertThat(replay.at("/flows/0").toString())
        .startsWith("{\"from\":\"local\",\"to\":\"big\",\"queries\":3");
    assertThat(replay.path("costChange").asDouble()).isBetween(1.0, 1.9);
    assertThat(replay.at("/examples/0/query/sql").isNull()).isTrue();
    assertThat(ana.get(RULES)).isEmpty();
    assertThat(
            ana.post(RULES + "/what-if?queries=3", "[{\"name\":\"a\",\"deny\":\"shut\"}]")
                .at("/examples/0/after/refused")
                .asBoolean())
        .isTrue();
  }

  @Test
  void aQueryShowsItsRouteAndVerdictsAndOnlyAdminsReadOthersSql() throws SQLException {
    ana.put(RULES, TO_BIG);
    rows(sql, "SELECT id FROM t WHERE 'hush_100%' <> ''");
    try (Connection bob = gateway.connect("bob", "lakegate")) {
      assertFails(bob, "DROP TABLE t", "25006");
    }

    String id = ana.get("/api/v1/queries?search=HUSH_100%25").at("/items/0/id").asText();
    JsonNode detail = ana.get("/api/v1/queries/" + id);
    String denied = ana.get("/api/v1/queries?status=denied&user=bob").at("/items/0/id").asText();

    assertThat(detail.at("/route/0/reason").asText()).isEqualTo("named by rule \"big\"");
    assertThat(detail.at("/route/1/engine").asText()).isEqualTo("local");
    assertThat(detail.at("/verdicts/0/verdict").asText()).isEqualTo("allowed");
    assertThat(ana.get("/api/v1/queries/" + denied).at("/verdicts/0/reason").asText())
        .contains("read-only");
    assertThat(ana.get("/api/v1/queries?search=hush%25100").path("items")).isEmpty();
    assertThat(vic.get("/api/v1/queries/" + id).toString())
        .contains("named by")
        .doesNotContain("hush");
    assertThat(vic.get("/api/v1/queries").toString()).contains(id).doesNotContain("hush");
    assertThat(vic.get("/api/v1/queries?search=hush").path("items")).isEmpty();
    vic.refused(403, "GET", "/api/v1/queries?search=hush&user=ana", "");

    JsonNode spend = vic.get("/api/v1/spend?range=hour");
    assertThat(spend.at("/engines/0/engine").asText()).isEqualTo("big");
    assertThat(spend.at("/engines/0/cost")).hasSameSizeAs(spend.path("times"));
    assertThat(spend.at("/total/cost").asDouble()).isPositive();
  }

  @Test
  void aRunningQueryCanBeCancelled() throws Exception {
    String endless =
        "SELECT sum(a + b + c) FROM t, generate_series(1, 100000) a, generate_series(1, 100000) b, generate_series(1, 100000) c WHERE (a + b + c + id) % 7 = 1";
    try (Connection bob = gateway.connect("bob", "lakegate")) {
      FutureTask<List<String>> query = new FutureTask<>(() -> rows(bob, endless));
      new Thread(query).start();
      String id =
          await()
              .atMost(PATIENCE)
              .pollDelay(Duration.ZERO)
              .until(
                  () ->
                      ana.get("/api/v1/queries?status=running&engine=local&search=series")
                          .at("/items/0/id")
                          .asText(),
                  found -> !found.isEmpty());

      ana.post("/api/v1/queries/" + id + "/cancel", "");

      assertThatThrownBy(() -> query.get(60, TimeUnit.SECONDS))
          .hasMessageContaining("administrator");
      assertThat(ana.get("/api/v1/queries/" + id).at("/query/status").asText())
          .isEqualTo("cancelled");
      ana.refused(409, "POST", "/api/v1/queries/" + id + "/cancel", "");
      execute(bob, "SET application_name = 'x'", "SELECT * FROM pg_class", "SELECT 1");
      assertThat(ana.get("/api/v1/queries?status=running").path("items")).isEmpty();
    }
  }

  @Test
  void aDrainedEngineGetsNoStatements() {
    Map<String, String> request = Map.of("sql", "SELECT * FROM t");
    assertThat(ana.post("/api/v1/engines/local/drain", "").path("state").asText())
        .isEqualTo("drained");
    assertThat(ana.post("/api/v1/explain", request).at("/0/engine").asText()).isEqualTo("big");

    ana.post("/api/v1/engines/local/resume", "");

    assertThat(ana.post("/api/v1/explain", request).at("/0/engine").asText()).isEqualTo("local");
    ana.refused(400, "POST", "/api/v1/explain", Map.of("sql", "SELECT 1; DROP TABLE t"));
    assertThat(vic.get("/api/v1/endpoints").at("/items/0/engines"))
        .hasToString("[\"local\",\"big\"]");
  }

  @Test
  void aSortTurnsATableHealthyAndItsRangesIntoStairs() throws SQLException {
    execute(sql, "CREATE TABLE \"a/<b>.c\" (k bigint, note text)");
    for (int i = 0; i < 6; i++) {
      execute(
          sql,
          "INSERT INTO \"a/<b>.c\" SELECT 770000 + n * 6 + "
              + i
              + ", md5(n::text) FROM generate_series(1, 4000) n");
    }
    String lookup = "SELECT note FROM \"a/<b>.c\" WHERE k = 770100";
    rows(sql, lookup);
    String name = "lake.public.\"a/<b>.c\"";
    String table = "/api/v1/tables/lake.public.%22a%2F%3Cb%3E.c%22";
    assertThat(ana.get("/api/v1/tables").at("/items/0/name").asText()).isEqualTo(name);
    assertThat(ana.get("/api/v1/overview").at("/topInsights/0/table").asText()).isEqualTo(name);
    assertThat(
            ana.get(table + "/file-sizes").findValues("files").stream()
                .mapToInt(JsonNode::asInt)
                .sum())
        .isEqualTo(6);
    assertThat(ana.get(table + "/columns").at("/items/0/filters").asInt()).isEqualTo(1);
    Map<String, Object> sort =
        Map.of(
            "sort_order",
            "k",
            "options",
            Map.of("target-file-size-bytes", 50_000, "declare-sort-order", true));

    JsonNode dry =
        run(
            Map.of(
                "table",
                name,
                "operation",
                "rewrite_data_files",
                "arguments",
                sort,
                "dryRun",
                true));
    assertThat(dry.at("/result/0/rewritten_data_files_count").asInt()).isEqualTo(6);
    assertThat(ana.get(table + "/snapshots").path("total").asInt()).isEqualTo(6);
    run(Map.of("table", name, "operation", "rewrite_data_files", "arguments", sort));

    JsonNode ranges = ana.get(table + "/file-ranges");
    assertThat(ranges.path("column").asText()).isEqualTo("k");
    assertThat(ranges.at("/before/overlap").asDouble()).isEqualTo(6);
    assertThat(ranges.at("/current/files").asInt()).isGreaterThan(1);
    assertThat(ranges.at("/current/overlap").asDouble()).isEqualTo(1);
    assertThat(ranges.at("/current/ranges/0/low").asText()).isEqualTo("770006");
    assertThat(vic.get(table + "/file-ranges").findValues("low"))
        .isNotEmpty()
        .allMatch(JsonNode::isNull);
    assertThat(ana.get(table).at("/design/sortedBy")).hasToString("[\"k\"]");
    assertThat(
            ana.get("/api/v1/events?status=succeeded&operation=sort").at("/items/0/table").asText())
        .isEqualTo(name);
    rows(sql, lookup);
    assertThat(ana.get("/api/v1/spend").at("/bytesSkipped/estimate").asDouble()).isPositive();
    execute(sql, "DROP TABLE \"a/<b>.c\"");
  }

  @Test
  void snapshotsCanBeTaggedAndRolledBackTo() throws SQLException {
    execute(sql, "CREATE TABLE r AS SELECT 1 AS id", "INSERT INTO r VALUES (2)");
    String first = ana.get("/api/v1/tables/public.r/snapshots").at("/items/1/id").textValue();

    run(
        Map.of(
            "table",
            "public.r",
            "operation",
            "create_tag",
            "arguments",
            Map.of("tag", "v1", "snapshot_id", first)));
    JsonNode job =
        run(
            Map.of(
                "table",
                "public.r",
                "operation",
                "rollback_to_snapshot",
                "arguments",
                Map.of("snapshot_id", first)));

    assertThat(job.at("/result/0/current_snapshot_id").textValue()).isEqualTo(first);
    assertThat(ana.get("/api/v1/tables/public.r/snapshots").at("/items/1").toString())
        .contains("\"current\":true", "\"tags\":[\"v1\"]");
    assertThat(rows(sql, "SELECT id FROM r")).containsExactly("1");
  }

  @Test
  void aJobIsCheckedAndCanBeCancelled() throws Exception {
    ana.refused(404, "POST", "/api/v1/jobs", Map.of("table", "public.none"));
    ana.refused(400, "POST", "/api/v1/jobs", Map.of("table", "public.t", "dry_run", true));
    ana.refused(
        400,
        "POST",
        "/api/v1/jobs",
        Map.of("table", "public.t", "arguments", Map.of("dry_run", true)));
    JsonNode failed =
        finished(
            ana.post(
                "/api/v1/jobs",
                Map.of(
                    "table",
                    "public.t",
                    "operation",
                    "rewrite_data_files",
                    "arguments",
                    Map.of("where", "nope = 1"))));
    assertThat(failed.path("error").asText()).contains("nope");
    assertThat(vic.get("/api/v1/jobs").toString())
        .contains(failed.path("id").asText())
        .doesNotContain("nope");

    // While the table's commits are held up, the job cannot end by itself.
    CountDownLatch held = new CountDownLatch(1);
    FutureTask<Boolean> hold = new FutureTask<>(() -> held.await(60, TimeUnit.SECONDS));
    CountDownLatch holding = new CountDownLatch(1);
    Runnable commit =
        () -> {
          holding.countDown();
          hold.run();
        };
    new Thread(
            () ->
                gateway
                    .gateway()
                    .lakehouse()
                    .commitInTurn(new TableName("lake", "public", "t"), commit))
        .start();
    assertThat(holding.await(60, TimeUnit.SECONDS)).isTrue();
    JsonNode job =
        ana.post(
            "/api/v1/jobs",
            Map.of(
                "table", "public.t", "operation", "create_tag", "arguments", Map.of("tag", "x")));
    ana.post("/api/v1/jobs/" + job.path("id").asText() + "/cancel", "");
    held.countDown();

    assertThat(finished(job).path("status").asText()).isEqualTo("cancelled");
    assertThat(ana.get("/api/v1/tables/public.t/snapshots").at("/items/0/tags")).isEmpty();
  }

  @Test
  void aViewerLearnsNothingOfAHiddenTableNorOfPartitionValues() throws SQLException {
    execute(
        sql,
        "CREATE TABLE p (city text) WITH (partitioning = ARRAY['city'])",
        "INSERT INTO p VALUES ('Zurich')");
    rows(sql, "SELECT * FROM hr.pay");
    run(Map.of("table", "hr.pay", "operation", "create_tag", "arguments", Map.of("tag", "x")));
    String read = ana.get("/api/v1/queries?search=hr.pay").at("/items/0/id").asText();

    for (String list : List.of("tables", "events", "jobs")) {
      assertThat(ana.get("/api/v1/" + list).toString()).contains("hr.pay");
      assertThat(vic.get("/api/v1/" + list).toString()).doesNotContain("hr.pay");
    }
    vic.refused(404, "GET", "/api/v1/queries/" + read, "");
    TestApi maskedAdmin = TestApi.as("max", gateway);
    maskedAdmin.refused(403, "POST", "/api/v1/jobs", Map.of("table", "public.p"));
    for (var path : ana.get("/openapi.json").path("paths").properties()) {
      if (path.getKey().startsWith("/api/v1/tables/{table}") && path.getValue().has("get")) {
        vic.refused(404, "GET", path.getKey().replace("{table}", "hr.pay"), "");
        String url = path.getKey().replace("{table}", "public.p");
        assertThat(vic.get(url) + " " + maskedAdmin.get(url)).doesNotContain("Zurich");
      }
    }
    assertThat(ana.get("/api/v1/tables/public.p/partitions").at("/items/0/name").asText())
        .isEqualTo("city=Zurich");
  }

  @Test
  void theDashboardUsesOnlyMetricsThatExistAndNoLabelNamesATable() throws Exception {
    run(Map.of("table", "public.t"));
    ana.get("/api/v1/tables");

    String metrics = vic.send("GET", "/metrics", "").body();

    assertThat(metrics.lines().filter(line -> !line.startsWith("#")))
        .allMatch(line -> line.startsWith("lakegate_"))
        .noneMatch(line -> line.contains("public"))
        .anyMatch(
            line ->
                line.startsWith(
                    "lakegate_queries_total{endpoint=\"lakegate\",engine=\"local\",protocol=\"postgres\",status=\"ok\"}"));
    String dashboard = Files.readString(Path.of("../conf/grafana-dashboard.json"));
    assertThat(
            Pattern.compile("lakegate_\\w+")
                .matcher(dashboard)
                .results()
                .map(match -> match.group()))
        .isNotEmpty()
        .allSatisfy(name -> assertThat(metrics).containsPattern("(?m)^" + name + "[{ ]"));
  }

  private static JsonNode run(Map<String, Object> request) {
    JsonNode job = finished(ana.post("/api/v1/jobs", request));
    assertThat(job.path("status").asText()).as(job.toString()).isEqualTo("succeeded");
    return job;
  }

  private static JsonNode finished(JsonNode job) {
    return await()
        .atMost(PATIENCE)
        .pollInterval(Duration.ofMillis(20))
        .until(
            () -> ana.get("/api/v1/jobs/" + job.path("id").asText()),
            now -> now.hasNonNull("endedAt"));
  }

  private static String etag(HttpResponse<String> response) {
    return response
        .headers()
        .firstValue("ETag")
        .orElseThrow(() -> new AssertionError(response.body()));
  }
}
