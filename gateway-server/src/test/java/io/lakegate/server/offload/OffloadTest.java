package io.lakegate.server.offload;

import static io.lakegate.server.TestGateway.execute;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakegate.api.table.TableName;
import io.lakegate.engine.remote.RemoteSettings;
import io.lakegate.engine.trino.TestTrino;
import io.lakegate.engine.trino.TrinoCluster;
import io.lakegate.pipeline.endpoint.PassThrough;
import io.lakegate.pipeline.endpoint.PooledEngine;
import io.lakegate.routing.EngineProfile;
import io.lakegate.routing.EngineTracker;
import io.lakegate.routing.Limits;
import io.lakegate.routing.Price;
import io.lakegate.routing.Speed;
import io.lakegate.routing.Timings;
import io.lakegate.server.TestApi;
import io.lakegate.server.TestGateway;
import io.lakegate.server.TrinoClient;
import io.lakegate.server.TrinoClient.Reply;
import io.lakegate.server.state.StoredOffloads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** A pass-through endpoint before a real Trino, which has file-based access rules. */
@Tag("services")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class OffloadTest {
  private static final String CONFIG =
      """
      result-cache: {enabled: true}
      engines:
        local: {memory: 256 MB}
        cluster: {type: trino, url: "jdbc:trino://%1$s", catalogs: {lake: %2$s}, price: {per-hour: 36}}
      endpoints:
        lakegate: {engines: [local]}
        bi: {pass-through: cluster}
        trial: {pass-through: cluster, offload: shadow}
      users:
        ana: {password: %3$s, admin: true}
        filtered: {password: %3$s}
        masked: {password: %3$s}
        narrow: {password: %3$s}
        denied: {password: %3$s}
        guarded: {password: %3$s, guards: {max-rows: 1}}
      """;

  /** No row of {@code people} fails the filter at first, and the mask changes none. */
  private static final String RULES =
      """
      {"tables": [
        {"user": "filtered", "catalog": "%1$s", "table": "people", "privileges": ["SELECT"], "filter": "id < 10"},
        {"user": "masked", "catalog": "%1$s", "table": "people", "privileges": ["SELECT"],
         "columns": [{"name": "email", "mask": "lower(email)"}]},
        {"user": "narrow", "catalog": "%1$s", "table": "people", "privileges": ["SELECT"],
         "columns": [{"name": "email", "allow": false}]},
        {"user": "denied|guarded|%2$s", "catalog": "%1$s", "table": "people.*", "privileges": []},
        {"privileges": ["SELECT", "INSERT", "DELETE", "UPDATE", "OWNERSHIP", "GRANT_SELECT"]}],
      """;

  private static final Path RULES_FILE =
      Path.of(System.getenv().getOrDefault("TRINO_RUN", "../target/trino"), "rules.json");

  @TempDir static Path folder;
  private static String usualRules;
  private static TestTrino trino;
  private static ClusterProxy proxy;
  private static TestGateway gateway;

  @BeforeAll
  static void start() throws IOException, SQLException {
    Awaitility.setDefaultTimeout(Duration.ofMinutes(1));
    Awaitility.setDefaultPollDelay(Duration.ZERO);
    trino = TestTrino.attach("lake", Files.createDirectories(folder.resolve("data/catalogs/lake")));
    usualRules = Files.readString(RULES_FILE);
    denyPeopleTo("nobody");
    proxy = new ClusterProxy(trinoUrl());
    startGateway();
    try (Connection ana = gateway.connect()) {
      execute(
          ana,
          "CREATE TABLE people AS SELECT id, 'p' || id || '@example.com' AS email FROM generate_series(1, 3) id",
          "CREATE TABLE sales AS SELECT id, id % 3 AS shop FROM generate_series(1, 20) id");
    }
    await().until(() -> !direct("denied").run("SELECT id FROM people").error().isEmpty());
  }

  @AfterAll
  static void stop() throws IOException {
    Awaitility.reset();
    gateway.close();
    proxy.close();
    writeRules(usualRules);
    trino.close();
  }

  @Test
  void whatWeDoNotTakeHasTheClustersAnswerAndHeaders() {
    for (String sql :
        List.of(
            "SELEC 1",
            "SELECT nope FROM sales",
            "SELECT id FROM lake.public.sales",
            "SELECT record_count FROM \"sales$files\"",
            "SELECT count(*) FROM system.runtime.nodes",
            "SHOW TABLES",
            "USE system.runtime",
            "SET SESSION query_priority = 2")) {
      Reply through = on("bi", "ana").with("Session", "lakegate.cache=false").run(sql);
      assertThat(answer(through)).as(sql).isEqualTo(answer(direct("ana").run(sql)));
      assertThat(through.pages().toString()).doesNotContain(proxy.address());
      assertThat(lastRun()).as(sql).startsWith("cluster|passed through: ");
    }
    assertThat(on("bi", "ana").run("SET SESSION lakegate.cache = false").headers())
        .containsKey("x-trino-set-session");
  }

  @Test
  void theClusterSeesTheClientsUserAndHeadersButNoSpooling() {
    TrinoClient client =
        on("bi", "masked").with("Source", "board").with("Query-Data-Encoding", "json");
    assertThat(client.run("SELECT current_user").rows()).containsExactly("[\"masked\"]");
    assertThat(proxy.statements.stream().filter(seen -> seen.sql().equals("SELECT current_user")))
        .singleElement()
        .satisfies(
            seen ->
                assertThat(seen.headers())
                    .containsEntry("X-trino-source", List.of("board"))
                    .doesNotContainKeys("X-trino-query-data-encoding", "Authorization"));
    assertThat(client.with("User", "ana").with("Original-User", "ana").run("SELECT 1").error())
        .isEqualTo("PERMISSION_DENIED");
  }

  @Test
  void aCancelReachesTheCluster() {
    String endless =
        "SELECT sum(a * b % (c + 1)) FROM unnest(sequence(1, 9999)) x(a), unnest(sequence(1, 9999)) y(b), unnest(sequence(1, 9999)) z(c)";
    TrinoClient ana = on("bi", "ana");
    JsonNode page = ana.runUntil(endless, each -> each.has("columns")).last();
    ana.send("DELETE", page.get("nextUri").asText(), "");
    String record = trinoUrl() + "/v1/query/" + page.get("id").asText();
    await().until(() -> direct("ana").send("GET", record, "").body().contains("USER_CANCELED"));
  }

  @Test
  void aKindMovesOnceItHasMatchedAndSeesWritesAtOnce() {
    String sql = "SELECT count(*) AS n FROM sales WHERE id > 100";
    prove(sql);
    TrinoClient ana = on("bi", "ana");
    assertThat(ana.run("INSERT INTO sales VALUES (101, 0)").rows()).containsExactly("[1]");
    assertThat(ana.run(sql).rows()).containsExactly("[1]");
    assertThat(lastRun()).startsWith("local|");

    ana.with("Session", "legacy_thing=1").run(sql);
    assertThat(lastRun()).contains("legacy_thing could change its answer");
    String id =
        ana.with("Transaction-Id", "NONE")
            .run("START TRANSACTION")
            .headers()
            .get("x-trino-started-transaction-id")
            .get(0);
    assertThat(ana.with("Transaction-Id", id).run(sql).rows()).containsExactly("[1]");
    assertThat(lastRun()).contains("in a transaction");
    assertThat(ana.with("Transaction-Id", id).run("COMMIT").error()).isEmpty();
  }

  @Test
  void whatCannotBeComparedSaysSoAndStays() {
    assertThat(check("SELECT id, random() AS r FROM sales")).contains("not comparable", "volatile");
    assertThat(check("SELECT approx_distinct(id) FROM sales"))
        .contains("not comparable", "estimates");
    assertThat(check("SELECT shop FROM sales LIMIT 2")).contains("not comparable", "ORDER BY");
    assertThat(check("SELECT id FROM sales WHERE shop = 1 LIMIT 1000")).startsWith("same");
    assertThat(check("SELECT shop, avg(id / 7e0) FROM sales GROUP BY 1 ORDER BY 2 LIMIT 2"))
        .startsWith("same");
    assertThat(check("SELECT now() AS t, max(id) AS m FROM sales")).startsWith("same");
  }

  @Test
  void aCommitBetweenTheTwoRunsIsNoDifference() {
    proxy.alter =
        body -> {
          if (body.contains("referencedTables")) {
            proxy.alter = UnaryOperator.identity();
            sql("INSERT INTO sales VALUES (50, 1) RETURNING id");
          }
          return body;
        };
    assertThat(check("SELECT sum(id) AS total FROM sales")).startsWith("same");
  }

  @Test
  void noOneGetsWhatTrinoWouldDenyFilterOrMask() {
    trino.runIn("public", "CREATE VIEW contacts SECURITY INVOKER AS SELECT id, email FROM people");
    List<String> queries =
        List.of(
            "SELECT id, email FROM people",
            "SELECT email FROM contacts",
            "SELECT id FROM (SELECT id, email FROM people) t",
            "SELECT max(id) AS m FROM people");
    assertThat(check(on("bi", "filtered"), queries.get(0))).contains("filters or masks");
    queries.forEach(OffloadTest::prove);
    sql("INSERT INTO people VALUES (11, 'LOUD@example.com') RETURNING id");
    for (String query : queries) {
      // This fills the result cache.
      on("bi", "ana").run(query);
      for (String user : List.of("filtered", "masked", "narrow", "denied")) {
        assertThat(answer(on("bi", user).run(query)))
            .as("%s: %s", user, query)
            .isEqualTo(answer(direct(user).run(query)));
        boolean plain = query.contains("max") && Set.of("masked", "narrow").contains(user);
        assertThat(lastRun().startsWith("cluster|")).as("%s: %s", user, query).isEqualTo(!plain);
      }
    }
    for (String query :
        List.of("SELECT * FROM \"people$files\"", "SELECT * FROM system.table_health")) {
      assertThat(on("bi", "denied").run(query).error()).as(query).isNotEmpty();
    }
  }

  @Test
  void aRevokedRightEndsWithinTheBound() throws IOException {
    AtomicReference<Instant> now = new AtomicReference<>(Instant.now());
    Clearances clearances =
        new Clearances(Runnable::run, now::get, new Savings(null, Clock.systemUTC()));
    EngineProfile profile =
        new EngineProfile("cluster", Speed.remote(1), Price.FREE, Limits.DEFAULT);
    PooledEngine engine =
        new PooledEngine(null, new EngineTracker(profile, new Timings(), now::get));
    RemoteSettings settings = trino.settings("cluster");
    Clearances.Asker asker =
        new Clearances.Asker(
            new Cluster(
                new PassThrough(engine, settings, PassThrough.Offload.VERIFIED),
                new TrinoCluster(settings)),
            "bi",
            new ClientHeaders("leaver", "bi", Map.of()).forProbes());
    List<StoredOffloads.Need> needs =
        List.of(
            new StoredOffloads.Need(
                new TableName(trino.catalog(), "public", "people"), false, Set.of("id")));
    assertThat(clearances.allow(asker, needs, "")).isTrue();

    denyPeopleTo("leaver");
    await().until(() -> !direct("leaver").run("SELECT id FROM people").error().isEmpty());
    assertThat(clearances.allow(asker, needs, "")).isTrue();
    now.set(now.get().plus(Duration.ofMinutes(2)));
    assertThat(clearances.allow(asker, needs, "")).isFalse();
  }

  @Test
  void aUserWithGuardsIsNeverPassedThrough() {
    TrinoClient guarded = on("bi", "guarded");
    assertThat(guarded.run("SELECT id FROM sales ORDER BY id").rows()).containsExactly("[1]");
    for (String sql :
        List.of("SELECT id FROM people", "SHOW TABLES", "DELETE FROM sales", "SELECT nope(1)")) {
      assertThat(guarded.run(sql).error()).as(sql).isNotEmpty();
    }
    assertThat(proxy.statements)
        .filteredOn(seen -> List.of("guarded").equals(seen.headers().get("X-trino-user")))
        .isNotEmpty()
        .allMatch(seen -> seen.sql().endsWith(" LIMIT 0"));
  }

  @Test
  void onlyTrinoClientsAreAdmitted() {
    assertThatThrownBy(() -> gateway.connect("ana", "bi"))
        .hasMessageContaining("only Trino clients");
  }

  @Test
  void inShadowTrinoAnswersAndTheSavingIsReported() {
    TrinoClient ana = on("trial", "ana");
    for (int i = 0; i < 3; i++) {
      ana.run("SELECT shop, count(*) AS n FROM sales GROUP BY 1 ORDER BY 1");
      assertThat(lastRun()).startsWith("cluster|");
    }
    String saved =
        "SELECT queries, saved > 0 FROM system.offload_savings WHERE outcome = 'could be offloaded'";
    await().until(() -> ana.run(saved).rows().equals(List.of("[2,true]")));
    assertThat(TestApi.as("ana", gateway).get("/api/v1/offload").get("totals"))
        .anyMatch(total -> total.get("outcome").asText().equals("could_be_offloaded"));
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void aSampleThatDiffersSendsTheKindBackForGood() {
    String sql = "SELECT min(id) + 76 AS least FROM sales";
    prove(sql);
    proxy.alter = body -> body.replace("[[77]]", "[[78]]");
    await().until(() -> on("bi", "ana").run(sql).rows().equals(List.of("[78]")));
    await()
        .until(
            () ->
                !sql("SELECT 1 FROM system.offload_checks WHERE verdict = 'different'").isEmpty());
    proxy.alter = UnaryOperator.identity();

    gateway.close();
    startGateway();
    on("bi", "masked").run(sql.replace("76", "5"));
    assertThat(lastRun()).contains("has differed");
    assertThat(
            sql(
                "SELECT table_name, severity FROM system.insights WHERE kind = 'offload_difference'"))
        .containsExactly("sales|CRITICAL");
  }

  /** All that must be the same through the gateway. */
  private static List<Object> answer(Reply reply) {
    return List.of(
        reply.last().path("columns"),
        reply.rows().stream().sorted().toList(),
        reply.last().at("/error/message"),
        reply.last().at("/error/errorLocation"),
        reply.error(),
        reply.headers());
  }

  private static void prove(String query) {
    assertThat(check(query)).as(query).startsWith("same");
    assertThat(answer(on("bi", "ana").run(query))).isEqualTo(answer(direct("ana").run(query)));
    assertThat(lastRun()).as(query).startsWith("local|");
  }

  private static String check(String query) {
    return check(on("bi", "ana"), query);
  }

  /** Runs a query of a new kind, and gives the verdict and the reason. */
  private static String check(TrinoClient client, String query) {
    assertThat(client.run(query).error()).as(query).isEmpty();
    String id =
        sql("SELECT id FROM system.queries WHERE protocol = 'trino' ORDER BY started_at DESC LIMIT 1")
            .get(0);
    assertThat(lastRun()).as(query).contains("has matched Trino's yet");
    String verdict =
        "SELECT verdict, reason FROM system.offload_checks WHERE query_id = '" + id + "'";
    return await().until(() -> sql(verdict), rows -> !rows.isEmpty()).get(0);
  }

  private static String lastRun() {
    return sql("SELECT engine, route FROM system.queries WHERE protocol = 'trino' ORDER BY started_at DESC LIMIT 1")
        .get(0);
  }

  private static List<String> sql(String sql) {
    try (Connection ana = gateway.connect()) {
      return TestGateway.rows(ana, sql);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private static TrinoClient on(String endpoint, String user) {
    return TrinoClient.of(gateway.gateway().trinoUrl(), user, trino.catalog())
        .loggedIn(user + "#" + endpoint);
  }

  private static TrinoClient direct(String user) {
    return TrinoClient.of(trinoUrl(), user, trino.catalog());
  }

  private static String trinoUrl() {
    return TestTrino.url().replace("jdbc:trino", "http");
  }

  private static void startGateway() {
    gateway =
        TestGateway.start(
            folder, CONFIG.formatted(proxy.address(), trino.catalog(), TestGateway.PASSWORD));
  }

  private static void denyPeopleTo(String user) throws IOException {
    writeRules(RULES.formatted(trino.catalog(), user) + usualRules.substring(1));
  }

  private static void writeRules(String json) throws IOException {
    Path draft = Files.writeString(RULES_FILE.resolveSibling("rules.draft"), json);
    Files.move(draft, RULES_FILE, StandardCopyOption.ATOMIC_MOVE);
  }
}
