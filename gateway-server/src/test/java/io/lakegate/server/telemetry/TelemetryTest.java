package io.lakegate.server.telemetry;

import static io.lakegate.server.TestGateway.execute;
import static io.lakegate.server.TestGateway.rows;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakegate.api.table.TableName;
import io.lakegate.server.TestApi;
import io.lakegate.server.TestGateway;
import io.lakegate.server.cli.TestCli;
import io.lakegate.server.http.Json;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.metrics.MetricsReporter;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TelemetryTest {
  private static final String TOKEN = "a-token-that-only-sends-telemetry-0123456789";
  private static final Instant RECENTLY = Instant.now().minus(Duration.ofHours(2));

  @TempDir static Path folder;
  private static TestGateway gateway;
  private static TestApi ana;

  @BeforeAll
  static void start() throws SQLException {
    gateway =
        TestGateway.start(
            folder,
            """
            users:
              ana: {password: %1$s, admin: true}
              bob: {password: %1$s}
              engines: {token: %2$s}
            endpoints:
              lakegate: {}
              masked: {guards: {masks: [{column: lake.public.people.email, with: redact}]}}
            telemetry: {senders: [engines], catalogs: {lake: [iceberg]}}
            maintenance: {policies: {"*": {min-reads: 5, statistics: false}}}
            """
                .formatted(TestGateway.PASSWORD, TOKEN));
    ana = TestApi.as("ana", gateway);
    try (Connection sql = gateway.connect()) {
      for (String table : List.of("visits", "clicks")) {
        execute(
            sql,
            "CREATE TABLE "
                + table
                + " AS SELECT n::bigint * 7919 % 10007 AS page, md5(n::text) AS who"
                + " FROM generate_series(1, 50000) AS g(n)");
      }
      execute(
          sql,
          "CREATE TABLE people (id bigint, email text)",
          "CREATE TABLE letters (id bigint, recipient text)");
    }
  }

  @AfterAll
  static void stop() {
    gateway.close();
  }

  @Test
  void importedQueriesAloneChooseTheSortKeyAndCountOnce() throws Exception {
    String header = "QUERY_ID,QUERY_TEXT,START_TIME,DATABASE_NAME,SCHEMA_NAME,EXECUTION_STATUS\n";
    Path first = Files.writeString(folder.resolve("first.csv"), header + lookups(0, 8));
    assertThat(imported(first).path("recorded").asInt()).isEqualTo(8);
    assertThat(
            ana.get("/api/v1/tables/lake.public.visits/layout").at("/recommended/order").asText())
        .isEqualTo("page");

    String others =
        """
        ,SELECT * FROM visits WHERE page = 1,2020-01-01,ANALYTICS,PUBLIC,SUCCESS
        ,SELECT * FROM visits WHERE page = 1,,ANALYTICS,PUBLIC,FAIL
        ,SELECT * FROM visits WHERE page = 1,,DEV,PUBLIC,SUCCESS
        ,SELECT * FROM visits WHERE who = 'cut,,ANALYTICS,PUBLIC,SUCCESS
        ,"SELECT t1.f1 AS c1 FROM (SELECT ""PAGE"" AS f1 FROM ""LAKE"".PUBLIC.VISITS) t1",,,,SUCCESS
        ,SHOW TABLES,,,,SUCCESS
        """;
    Path overlapping =
        Files.writeString(folder.resolve("second.csv"), header + lookups(5, 10) + others);
    JsonNode result = imported(overlapping);
    assertThat(result.path("outcomes").toString())
        .isEqualTo(
            """
            {"filtered":2,"unfiltered":0,"duplicate":3,"own":1,"unsuccessful":1,"too_old":1,\
            "no_reads":1,"other_tables":1,"unreadable":1}""");
    assertThat(result.at("/reasons/0/lines").toString()).isEqualTo("[10]");
    assertThat(result.at("/reasons/1/reason").asText()).contains("DEV", "--map-catalog");

    Path withoutIds =
        Files.writeString(
            folder.resolve("third.csv"), header + lookups(0, 10).replaceAll("01b2-\\S*?,", ","));
    assertThat(
            TestCli.succeeds(
                gateway,
                "ana",
                "import-queries",
                withoutIds.toString(),
                "--map-catalog",
                "analytics=lake"))
        .contains("0 of 10 queries recorded", "10  recorded before");
    try (Connection sql = gateway.connect()) {
      execute(sql, "CALL system.maintain('public.visits')");
      assertThat(rows(sql, "SELECT layout FROM system.layout_outcomes"))
          .containsExactly("sorted by page");
    }
  }

  private static String lookups(int from, int to) {
    String row =
        "01b2-0000-0000-%04d,\"select listagg(WHO, ',') from VISITS where PAGE = %d\",%s,ANALYTICS,PUBLIC,SUCCESS\n";
    return String.join(
        "",
        IntStream.range(from, to)
            .mapToObj(i -> row.formatted(i, 900 * i + 500, RECENTLY.plusSeconds(i)))
            .toList());
  }

  private static JsonNode imported(Path file) {
    return Json.parse(
            TestCli.succeeds(
                gateway,
                "ana",
                "import-queries",
                file.toString(),
                "--json",
                "--map-catalog",
                "ANALYTICS=lake"))
        .path(0);
  }

  @Test
  void aRepeatedQueryCountsAsOftenAsItRan() throws IOException {
    String query = "SELECT id, 1 FROM letters WHERE id = 77\n";
    Path file = folder.resolve("plain.csv");
    assertThat(
            imported(Files.writeString(file, "sql\n" + query.repeat(3))).path("recorded").asInt())
        .isEqualTo(3);
    assertThat(
            imported(Files.writeString(file, "sql\n" + query.repeat(4))).path("recorded").asInt())
        .isEqualTo(1);
  }

  @Test
  void takesTrinosEventsOnceAndKeepsNoMaskedValue() throws IOException {
    String join =
        "SELECT 1 FROM people p JOIN letters l ON recipient = email"
            + " WHERE email = 'zed@example.test' AND l.id = 918273645";
    assertThat(sent(event(1, join, null, "etl"))).isEqualTo("filtered");
    assertThat(sent(event(1, join, null, "etl"))).isEqualTo("duplicate");
    assertThat(sent(event(2, "EXECUTE s USING 5", "SELECT * FROM letters WHERE id = ?", "etl")))
        .isEqualTo("filtered");
    assertThat(sent(event(3, "SELECT 'zed@example.test' FROM letters", null, "lakegate")))
        .isEqualTo("own");
    assertThat(sent(event(4, "SELECT * FROM hive.public.letters", null, "etl")))
        .isEqualTo("other_tables");
    assertThat(ana.get(Telemetry.PATH).toString())
        .contains("\"source\":\"trino\",\"outcome\":\"own\",\"total\":1");

    if (System.getenv("LAKEGATE_TEST_STATE") == null) {
      StringBuilder stored = new StringBuilder();
      try (Stream<Path> files = Files.list(folder.resolve("data"))) {
        for (Path file : files.filter(each -> each.toString().contains("state.db")).toList()) {
          stored.append(new String(Files.readAllBytes(file), StandardCharsets.ISO_8859_1));
        }
      }
      assertThat(stored.indexOf("long:918273645")).isPositive();
      assertThat(stored.indexOf("zed@example")).isNegative();
    }
  }

  @Test
  void refusesStrangersAndNonsense() {
    String trino = Telemetry.PATH + "/trino";
    assertThat(TestApi.as("bob", gateway).refused(403, "POST", trino, "{}"))
        .contains("telemetry.senders");
    assertThat(ana.refused(400, "POST", trino, "{}")).contains("metadata.query");
    assertThat(ana.refused(400, "POST", Telemetry.PATH + "/iceberg", "[]")).contains("report-type");
    assertThat(
            ana.refused(
                400,
                "POST",
                Telemetry.PATH + "/queries",
                "{\"dialect\":\"trino\",\"queries\":[{}]}"))
        .contains("sql");
  }

  private static String event(int id, String sql, String prepared, String tag) {
    return """
        {"metadata": {"queryId": "20260318_103000_0000%d_abcde", "query": %s, "preparedQuery": %s,
                      "queryState": "FINISHED"},
         "context": {"user": "etl", "clientTags": ["%s"], "timezone": "UTC", "catalog": "iceberg",
                     "schema": "public"},
         "createTime": "%s", "endTime": "%5$s"}
        """
        .formatted(id, Json.text(sql), Json.text(prepared), tag, RECENTLY);
  }

  private static String sent(String event) {
    return new TestApi(gateway.gateway().adminUrl())
        .with("Authorization", "Bearer " + TOKEN)
        .post(Telemetry.PATH + "/trino", event)
        .path("outcome")
        .asText();
  }

  @Test
  void sanitisedScanReportsAloneChooseTheSortKey() throws Exception {
    Path classes = Files.createDirectory(folder.resolve("reporter"));
    Path source = Path.of("../conf/iceberg/LakegateReporter.java");
    source = Files.exists(source) ? source : source.subpath(1, 4);
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", "-d", "" + classes, "" + source))
        .isZero();
    Table table =
        gateway.gateway().lakehouse().load(new TableName("lake", "public", "clicks")).orElseThrow();
    try (URLClassLoader loader =
        new URLClassLoader(
            new URL[] {classes.toUri().toURL()}, CatalogUtil.class.getClassLoader())) {
      MetricsReporter reporter =
          (MetricsReporter) loader.loadClass("LakegateReporter").getConstructor().newInstance();
      reporter.initialize(
          Map.of(
              "lakegate.uri",
              gateway.gateway().adminUrl() + Telemetry.PATH + "/iceberg",
              "lakegate.token",
              TOKEN));
      for (int i = 1; i <= 12; i++) {
        table
            .newScan()
            .metricsReporter(reporter)
            .filter(
                Expressions.and(
                    Expressions.notNull("who"), Expressions.in("page", 700L * i, 7L * i)))
            .planFiles()
            .close();
      }
    }
    List<String> counts = new ArrayList<>();
    ana.get(Telemetry.PATH)
        .forEach(
            each -> counts.add(each.path("source").asText() + " " + each.path("outcome").asText()));
    assertThat(counts)
        .filteredOn(each -> each.startsWith("iceberg"))
        .contains("iceberg filtered")
        .doesNotContain("iceberg unfiltered");
    assertThat(
            ana.get("/api/v1/tables/lake.public.clicks/layout").at("/recommended/order").asText())
        .isEqualTo("page");
  }
}
