package io.lakegate.server.trino;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakegate.server.TestGateway;
import io.lakegate.server.TrinoClient;
import io.lakegate.server.TrinoClient.Reply;
import java.net.URLEncoder;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The expected pages, headers and error names are those of Trino 476. */
class TrinoProtocolTest {
  private static final String SLOW =
      "SELECT count(*) FROM numbers a, numbers b, numbers c WHERE (a.n + b.n + c.n) % 7 = 3";
  private static final String TOKEN = "a-token-that-is-long-enough-to-pass";

  @TempDir static Path folder;
  private static TestGateway gateway;
  private static TrinoClient ana;
  private static TrinoClient bob;

  @BeforeAll
  static void start() throws SQLException {
    gateway =
        TestGateway.start(
            folder,
            """
            catalogs: {lake: {type: embedded}, other: {type: embedded}}
            users:
              ana: {password: %1$s, admin: true, endpoints: [lakegate, capped]}
              bot: {token: %2$s, endpoints: [lakegate, capped]}
              bob:
                password: %1$s
                endpoints: [lakegate]
                guards:
                  tables: {deny: [lake.public.secrets, "other.*.*"]}
                  masks: [{column: email, with: redact}]
            endpoints:
              lakegate: {catalog: lake}
              capped: {catalog: lake, guards: {max-rows: 3, approval: {writes: true}}}
            """
                .formatted(TestGateway.PASSWORD, TOKEN));
    try (Connection postgres = gateway.connect("ana", "lakegate")) {
      TestGateway.execute(
          postgres,
          "CREATE TABLE numbers AS SELECT n, md5(n::text) AS hash FROM generate_series(1, 40000) s(n)",
          "CREATE TABLE people (id bigint NOT NULL, email text) PARTITIONED BY (bucket(4, id))",
          "COMMENT ON COLUMN people.email IS 'where to write'",
          "INSERT INTO people VALUES (1, 'a@example.com'), (2, NULL)",
          "CREATE TABLE secrets (pin integer)",
          "CREATE VIEW pins AS SELECT pin FROM secrets",
          "CREATE SCHEMA other.far",
          "CREATE TABLE other.far.away AS SELECT 7 AS n");
    }
    ana = TrinoClient.of(gateway, "ana").with("Transaction-Id", "NONE");
    bob = TrinoClient.of(gateway, "bob");
  }

  @AfterAll
  static void stop() {
    gateway.close();
  }

  @Test
  void pagesAResultAndRepeatsOnlyTheNewestPage() {
    Reply start = ana.runUntil("SELECT * FROM numbers ORDER BY n", page -> page.has("data"));
    String older = start.pages().get(start.pages().size() - 2).get("nextUri").asText();
    assertThat(bob.send("GET", start.nextUri(), "").statusCode()).isEqualTo(404);
    assertThat(bob.send("DELETE", start.nextUri(), "").statusCode()).isEqualTo(404);
    assertThat(new TrinoClient(ana.url(), Map.of()).send("GET", older, "").statusCode())
        .isEqualTo(401);

    HttpResponse<String> page = ana.send("GET", start.nextUri(), "");
    assertThat(ana.send("GET", start.nextUri(), "").body()).isEqualTo(page.body());
    assertThat(ana.send("GET", older, "").statusCode()).isEqualTo(410);

    Reply rest = ana.follow(page, each -> false);
    assertThat(rest.rows())
        .hasSize(40_000 - start.rows().size())
        .last()
        .asString()
        .startsWith("[40000,");
    assertThat(rest.last().at("/stats/state").asText()).isEqualTo("FINISHED");
    String last = rest.pages().get(rest.pages().size() - 2).get("nextUri").asText();
    assertThat(ana.follow(ana.send("GET", last, ""), each -> false).last()).isEqualTo(rest.last());
  }

  @Test
  void recordsACancelBetweenTwoPages() {
    String sql = "SELECT a.hash, b.n FROM numbers a, numbers b";
    ana.send("DELETE", ana.runUntil(sql, page -> page.has("data")).nextUri(), "");

    await()
        .atMost(1, TimeUnit.MINUTES)
        .until(
            () -> ana.run("SELECT sqlstate FROM system.queries WHERE sql = '" + sql + "'").rows(),
            List.of("[\"57014\"]")::equals);
  }

  @Test
  void reportsProgressUntilItIsCancelledOrRunsOutOfTime() {
    Reply running = ana.runUntil(SLOW, page -> page.at("/stats/state").asText().equals("RUNNING"));
    String id = running.last().get("id").asText();
    assertThat(ana.send("DELETE", ana.url() + "/v1/query/" + id, "").statusCode()).isEqualTo(204);

    assertThat(ana.follow(ana.send("GET", running.nextUri(), ""), page -> false).error())
        .isEqualTo("USER_CANCELED");
    assertThat(ana.with("Session", "query_max_run_time=50ms").run(SLOW).error())
        .isEqualTo("EXCEEDED_TIME_LIMIT");
    await()
        .atMost(1, TimeUnit.MINUTES)
        .until(() -> ana.run("SELECT running FROM system.engines").rows().equals(List.of("[0]")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          NULL | unknown | null
          TINYINT '-1' | tinyint | -1
          0.00000001 | decimal(8, 8) | "0.00000001"
          REAL '1.1' | real | 1.1
          DOUBLE '-Infinity' | double | "-Infinity"
          CAST('é' AS char(2)) | char(2) | "é "
          X'01ff' | varbinary | "Af8="
          DATE '0001-01-01' | date | "0001-01-01"
          TIME '23:59:59.9999' | time(4) | "23:59:59.9999"
          TIMESTAMP '1969-12-31 23:59:59.5' | timestamp(1) | "1969-12-31 23:59:59.5"
          TIMESTAMP '2020-07-01 01:02:03 Europe/Paris' | timestamp(0) with time zone | "2020-07-01 01:02:03 Europe/Paris"
          TIMESTAMP '2020-01-01 01:02:03.123 +05:30' | timestamp(3) with time zone | "2020-01-01 01:02:03.123 +05:30"
          INTERVAL -'1 02:03:04.5' DAY TO SECOND | INTERVAL DAY TO SECOND | "-1 02:03:04.500"
          ARRAY[INTERVAL '-14' MONTH, NULL] | array(INTERVAL YEAR TO MONTH) | ["-1-2",null]
          map(ARRAY[1e10], ARRAY[JSON '{"a":1}']) | map(double, json) | {"1.0E10":"{\\"a\\":1}"}
          map(ARRAY[X'01'], ARRAY[true]) | map(varbinary, boolean) | {"AQ==":true}
          map(ARRAY[ROW(1, 'a')], ARRAY[1]) | map(row(integer, varchar(1)), integer) | {"[1, a]":1}
          ROW(1, 'a') | row(integer, varchar(1)) | [1,"a"]
          CAST(ROW(1.5) AS row("b c" decimal(2,1))) | row("b c" decimal(2, 1)) | ["1.5"]
          """)
  void encodesEachType(String expression, String type, String json) {
    Reply reply = ana.run("SELECT " + expression);

    assertThat(reply.rows()).as("%s", reply.last()).containsExactly("[" + json + "]");
    assertThat(reply.last().at("/columns/0/type").asText()).isEqualTo(type);
  }

  @Test
  void givesMillisecondsToAClientThatKnowsNoPrecision() {
    Reply reply =
        ana.with("Client-Capabilities", "PATH")
            .run("SELECT ARRAY[TIMESTAMP '2020-01-01 23:59:59.999500']");

    assertThat(reply.rows()).containsExactly("[[\"2020-01-02 00:00:00.000\"]]");
    assertThat(reply.last().at("/columns/0/typeSignature"))
        .hasToString(
            """
            {"rawType":"array","arguments":[{"kind":"TYPE","value":{"rawType":"timestamp","arguments":[]}}]}""");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          USE other.far | set-catalog | other
          USE information_schema | set-schema | information_schema
          SET SESSION lakegate.cache = false | set-session | lakegate.cache=false
          RESET SESSION lakegate.engine | clear-session | lakegate.engine
          SET TIME ZONE 'asia/tokyo' | set-session | time_zone_id=Asia%2FTokyo
          SET TIME ZONE INTERVAL -'3:30' HOUR TO MINUTE | set-session | time_zone_id=-03%3A30
          SET TIME ZONE LOCAL | clear-session | time_zone_id
          PREPARE q FROM SELECT ?, 'é' | added-prepare | q=SELECT+%3F%2C+%27%C3%A9%27
          DEALLOCATE PREPARE p | deallocated-prepare | p
          """)
  void tellsTheClientHowItsSessionChanges(String sql, String header, String value) {
    assertThat(prepared("SELECT 1").run(sql).headers())
        .containsEntry("x-trino-" + header, List.of(value));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          USE nope | NOT_FOUND
          USE nope.public | CATALOG_NOT_FOUND
          SET SESSION nope = 1 | INVALID_SESSION_PROPERTY
          SET SESSION lakegate.engine = 'nope' | INVALID_SESSION_PROPERTY
          SET SESSION query_max_run_time = '1' | INVALID_SESSION_PROPERTY
          SET TIME ZONE '+15:00' | NOT_SUPPORTED
          SET ROLE admin | NOT_SUPPORTED
          SHOW GRANTS | NOT_SUPPORTED
          SHOW TABLES FROM nope | SCHEMA_NOT_FOUND
          DESCRIBE nope | TABLE_NOT_FOUND
          SHOW CREATE VIEW people | NOT_SUPPORTED
          SELECT 1; SELECT 2 | SYNTAX_ERROR
          PREPARE q FROM SELECT FROM | SYNTAX_ERROR
          PREPARE q FROM EXECUTE p | NOT_SUPPORTED
          EXECUTE nope | NOT_FOUND
          EXECUTE p | INVALID_PARAMETER_USAGE
          EXECUTE p USING id | COLUMN_NOT_FOUND
          EXECUTE IMMEDIATE 'SELECT 1 LIMIT ?' USING 'a' | TYPE_MISMATCH
          COMMIT | NOT_IN_TRANSACTION
          """)
  void namesItsErrors(String sql, String name) {
    assertThat(prepared("SELECT ? FROM people").run(sql).error()).isEqualTo(name);
  }

  @Test
  void saysWhereAnErrorIs() {
    JsonNode error = ana.run("SELECT '😀',\n  nope").last().get("error");

    assertThat(error.get("errorLocation")).hasToString("{\"lineNumber\":2,\"columnNumber\":3}");
    assertThat(error.get("errorCode").asInt()).isEqualTo(47);
    assertThat(error.get("message").asText()).startsWith("line 2:3: ");
  }

  @Test
  void takesTheSessionFromTheHeaders() {
    TrinoClient far =
        ana.with("Catalog", "other").with("Schema", "far").with("Time-Zone", "+02:00");
    String instant =
        "SELECT CAST(TIMESTAMP '2020-01-01 00:00' AS timestamp(0) with time zone) FROM away";

    assertThat(far.run(instant).rows()).containsExactly("[\"2020-01-01 00:00:00 +02:00\"]");
    assertThat(far.with("Session", "time_zone_id=Etc%2FUTC").run(instant).rows())
        .containsExactly("[\"2020-01-01 00:00:00 UTC\"]");
    assertThat(far.with("Source", "report").run("SELECT 41 FROM away").error()).isEmpty();
    assertThat(
            ana.run(
                    "SELECT protocol, application FROM system.queries WHERE sql = 'SELECT 41 FROM away'")
                .rows())
        .containsExactly("[\"trino\",\"report\"]");
    assertThat(far.with("Session", "a=%zz").run("SELECT 1").error())
        .isEqualTo("GENERIC_USER_ERROR");
    assertThat(
            far.with("Session", "lakegate.engine=gone")
                .run("RESET SESSION lakegate.engine")
                .error())
        .isEmpty();
  }

  @Test
  void executesAndDescribesPreparedStatements() {
    TrinoClient client =
        prepared(
            "SELECT '😀?' AS a, ? * 2 AS b, id FROM people WHERE id <> ? ORDER BY ?, id LIMIT ?");

    assertThat(client.run("EXECUTE p USING 1 + 2, -1, 9, INTEGER '1'").rows())
        .containsExactly("[\"😀?\",6,1]");
    assertThat(ana.run("EXECUTE IMMEDIATE 'SELECT 1-?, ?' USING -1, 'it''s ?' -- end").rows())
        .containsExactly("[2,\"it's ?\"]");
    client = prepared("SELECT email FROM people WHERE id = ?");
    assertThat(client.run("DESCRIBE INPUT p").rows()).containsExactly("[0,\"bigint\"]");
    assertThat(client.run("DESCRIBE OUTPUT p").rows())
        .containsExactly("[\"email\",\"\",\"\",\"\",\"varchar\",0,false]");
  }

  @Test
  void checksLoginsAndEndpoints() {
    HttpResponse<String> wrong = ana.loggedIn("nobody").post("SELECT 1");
    TrinoClient bot = ana.plus("Authorization", "Bearer " + TOKEN);

    assertThat(wrong.statusCode()).isEqualTo(401);
    assertThat(wrong.headers().firstValue("WWW-Authenticate")).hasValue("Basic realm=\"Trino\"");
    assertThat(bot.with("User", "bot#capped").run("SELECT n FROM numbers").rows()).hasSize(3);
    assertThat(bot.run("SELECT 1").error()).isEqualTo("PERMISSION_DENIED");
    assertThat(bob.with("Original-User", "ana").run("SELECT 1").error())
        .isEqualTo("PERMISSION_DENIED");
    assertThat(bob.with("User", "bob#capped").run("SELECT 1").error())
        .isEqualTo("PERMISSION_DENIED");
    assertThat(ana.plus("Origin", "https://example.com").post("SELECT 1").statusCode())
        .isEqualTo(403);
    assertThat(new TrinoClient(ana.url(), Map.of()).send("GET", ana.url() + "/v1/info", "").body())
        .contains("\"starting\":false");
  }

  @Test
  void warnsOfACutResultAndOfAWaitForApproval() {
    TrinoClient capped = TrinoClient.of(gateway, "ana#capped");

    assertThat(capped.run("SELECT n FROM numbers").last().at("/warnings/0/message").asText())
        .contains("3 rows");
    Reply waiting =
        capped.runUntil("INSERT INTO secrets VALUES (9)", page -> !page.path("warnings").isEmpty());
    assertThat(waiting.last().at("/warnings/0/message").asText()).contains("approval");
    capped.send("DELETE", waiting.nextUri(), "");
    assertThat(capped.follow(capped.send("GET", waiting.nextUri(), ""), page -> false).error())
        .isEqualTo("USER_CANCELED");
  }

  @Test
  void aTransactionSpansRequestsOfItsOwnerAlone() {
    String id = ana.run("START TRANSACTION").headers().get("x-trino-started-transaction-id").get(0);
    TrinoClient inside = ana.with("Transaction-Id", id);
    String count = "SELECT count(*) FROM secrets";

    assertThat(inside.run("INSERT INTO secrets VALUES (1)").last().get("updateCount").asInt())
        .isOne();
    assertThat(inside.run(count).rows()).containsExactly("[1]");
    assertThat(ana.run(count).rows()).containsExactly("[0]");
    assertThat(bob.with("Transaction-Id", id).run("COMMIT").error())
        .isEqualTo("UNKNOWN_TRANSACTION");
    assertThat(inside.run("SELECT nope").error()).isEqualTo("COLUMN_NOT_FOUND");
    assertThat(inside.run(count).error()).isEqualTo("TRANSACTION_ALREADY_ABORTED");

    Reply commit = inside.run("COMMIT");
    assertThat(commit.error()).isEqualTo("TRANSACTION_ALREADY_ABORTED");
    assertThat(commit.headers()).containsKey("x-trino-clear-transaction-id");
    assertThat(ana.run(count).rows()).containsExactly("[0]");
    assertThat(bob.run("START TRANSACTION").error()).isEqualTo("INCOMPATIBLE_CLIENT");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SHOW CATALOGS | lake other system | lake system
          SHOW SCHEMAS LIKE 'p%' | public | public
          SHOW TABLES | numbers people pins secrets | numbers people pins
          SHOW TABLES FROM other.far | away | CATALOG_NOT_FOUND
          SHOW COLUMNS FROM secrets | pin | TABLE_NOT_FOUND
          SHOW FUNCTIONS LIKE 'url\\_enc%' ESCAPE '\\' | url_encode | url_encode
          SHOW SESSION LIKE '%cache' | lakegate.cache | lakegate.cache
          SELECT table_name FROM other.information_schema.tables WHERE table_schema = 'far' | away | CATALOG_NOT_FOUND
          SELECT table_name FROM system.jdbc.columns WHERE column_name IN ('pin', 'n') ORDER BY 1 | away numbers pins secrets | numbers
          SELECT view_definition IS NULL FROM information_schema.views | false | true
          SELECT email FROM people WHERE id = 1 | a@example.com | ***
          """)
  void showsOnlyWhatTheUserMaySee(String sql, String toAna, String toBob) {
    assertThat(firstColumn(ana.run(sql))).isEqualTo(toAna);
    assertThat(firstColumn(bob.run(sql))).isEqualTo(toBob);
  }

  @Test
  void describesATable() {
    assertThat(ana.run("DESCRIBE people").rows())
        .containsExactly(
            "[\"id\",\"bigint\",\"\",\"\"]", "[\"email\",\"varchar\",\"\",\"where to write\"]");
    assertThat(firstColumn(ana.run("SHOW CREATE TABLE people")))
        .isEqualTo(
            """
            CREATE TABLE lake.public.people (
               id bigint NOT NULL,
               email varchar COMMENT 'where to write'
            )
            WITH (
               format = 'PARQUET',
               format_version = 2,
               partitioning = ARRAY['bucket(id, 4)']
            )""");
  }

  @Test
  void takesLargePreparedStatementsUpToAStatedLimit() {
    String wide = "SELECT '" + "x".repeat(200_000) + "'";

    assertThat(ana.run("PREPARE p FROM " + wide).headers()).containsKey("x-trino-added-prepare");
    assertThat(prepared(wide).run("EXECUTE p").rows()).singleElement().asString().hasSize(200_004);
    assertThat(ana.run("PREPARE p FROM " + wide + ", " + wide.substring(7)).error())
        .isEqualTo("QUERY_TEXT_TOO_LARGE");
  }

  private static TrinoClient prepared(String sql) {
    return ana.with("Prepared-Statement", "p=" + URLEncoder.encode(sql, StandardCharsets.UTF_8));
  }

  private static String firstColumn(Reply reply) {
    return reply.error()
        + String.join(
            " ",
            reply.pages().stream()
                .flatMap(page -> page.path("data").valueStream())
                .map(row -> row.get(0).asText())
                .toList());
  }
}
