package io.lakegate.server.mcp;

import static io.lakegate.server.mcp.TestAgent.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lakegate.api.table.TableName;
import io.lakegate.server.TestApi;
import io.lakegate.server.TestGateway;
import io.lakegate.server.flight.FlightFixture;
import io.lakegate.server.http.Json;
import io.modelcontextprotocol.modern.client.McpClient;
import io.modelcontextprotocol.modern.client.transport.HttpClientMcpTransport;
import io.modelcontextprotocol.modern.client.transport.McpHttpRequestCustomizer;
import io.modelcontextprotocol.spec.McpSchema;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class McpToolsTest {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  @TempDir static Path folder;
  private static TestGateway gateway;
  private static TestAgent bot;
  private static TestAgent held;
  private static TestAgent ana;

  @BeforeAll
  static void start() throws SQLException {
    gateway = McpLake.start(folder);
    bot = new TestAgent(gateway, "bot", "agents");
    held = new TestAgent(gateway, "bot", "held");
    ana = new TestAgent(gateway, "ana", "lakegate");
    await()
        .atMost(PATIENCE)
        .until(
            () ->
                ana.rows("SELECT count(*) FROM system.table_health WHERE data_files > 0")
                    .equals("[[5]]"));
  }

  @AfterAll
  static void stop() {
    List.of(bot, held, ana).forEach(TestAgent::close);
    gateway.close();
  }

  private static String error(JsonNode reply, String sqlState) {
    assertThat(reply.at("/error/sqlstate").asText()).as(reply.toString()).isEqualTo(sqlState);
    return text(reply.path("error"));
  }

  private static String status(JsonNode reply) {
    return reply.path("status").asText();
  }

  @Test
  void theToolsSayWhetherTheyCanWriteHere() {
    assertThat(bot.client.listTools().tools())
        .allMatch(tool -> tool.annotations().readOnlyHint())
        .map(McpSchema.Tool::name)
        .containsExactlyInAnyOrder(
            "list_tables",
            "describe_table",
            "run_query",
            "explain_query",
            "start_query",
            "get_query",
            "cancel_query",
            "table_health",
            "recommend_layout",
            "run_maintenance");
    assertThat(held.client.listTools().tools())
        .filteredOn(tool -> tool.annotations().destructiveHint())
        .noneMatch(tool -> tool.annotations().readOnlyHint())
        .map(McpSchema.Tool::name)
        .containsExactlyInAnyOrder("run_query", "start_query", "run_maintenance");
  }

  @Test
  void aClientOfTheStatelessProtocolIsServedToo() {
    var client =
        McpClient.sync(
                HttpClientMcpTransport.builder(gateway.gateway().adminUrl() + "/mcp/agents")
                    .requestCustomizer(
                        McpHttpRequestCustomizer.fromSync(
                            (request, headers, context) ->
                                headers.set("Authorization", "Bearer " + McpLake.TOKEN)))
                    .build())
            .callTimeout(PATIENCE)
            .build();

    assertThat(client.discover().instructions()).contains("describe_table");
    assertThat(client.listTools().list().tools()).hasSize(10);
    var result =
        client
            .tool("run_query")
            .arguments(Map.of("sql", "SELECT email, 'é山' FROM shop.people", "wait_seconds", 50))
            .call();
    assertThat(text(Json.tree(result.structuredContent()).path("rows")))
        .isEqualTo("[['***','é山']]");
  }

  @Test
  void aQueryGivesTypedColumnsAndIsRecordedAsAnAgents() {
    String sql =
        "SELECT id AS marked, amount FROM shop.orders WHERE amount > $1 AND day < $2 ORDER BY 1";
    JsonNode reply =
        bot.settled(bot.call("run_query", "sql", sql, "parameters", List.of(1.25, "2024-01-05")));

    assertThat(text(((ObjectNode) reply).without("query_id")))
        .isEqualTo(
            "{'status':'succeeded','columns':[{'name':'marked','type':'bigint'},{'name':'amount','type':'numeric(10,2)'}],"
                + "'rows':[[2,2.5],[3,3.75]],'row_count':2,'truncated':false}");
    assertThat(
            ana.rows(
                "SELECT user_name, protocol, application FROM system.queries WHERE sql LIKE 'SELECT id AS marked%'"))
        .isEqualTo("[['bot','mcp','agent']]");
  }

  @Test
  void noValueIsChangedByJson() {
    assertThat(bot.rows("SELECT * FROM kinds WHERE id = 1"))
        .isEqualTo(
            "[[1,false,-2147483648,'-9223372036854775808','NaN','-Infinity','-9999999999999999999999999999.9999999999',"
                + "'1969-12-31','00:00:00','1969-12-31 23:59:59.999999','1969-12-31 23:59:59.999999+00','',"
                + "'00000000-0000-0000-0000-000000000000','\\\\x',[],'\\\\x0000',{},{'x':null,'y':null}]]");
    assertThat(
            bot.rows(
                "SELECT s, list, map, struct, 0.1::real, interval '1 day' FROM kinds WHERE id > 1 ORDER BY id"))
        .isEqualTo(
            "[['山🌋'',[1,null],{'k':7},{'x':1,'y':'why'},0.1,'1 day'],[null,null,null,null,0.1,'1 day']]");
  }

  @Test
  void pagesAreBoundedAndTogetherHoldEveryRow() {
    JsonNode page = bot.run("SELECT n, repeat('x', 500) FROM generate_series(1, 150) n ORDER BY n");
    List<Integer> seen = new ArrayList<>();
    while (true) {
      assertThat(page.toString().length()).isLessThan(33_000);
      page.path("rows").forEach(row -> seen.add(row.get(0).asInt()));
      assertThat(page.path("truncated").asBoolean()).isEqualTo(page.has("next_offset"));
      if (!page.has("next_offset")) {
        break;
      }
      page =
          bot.call(
              "get_query",
              "query_id",
              page.path("query_id").asText(),
              "offset",
              page.path("next_offset").asInt());
    }
    assertThat(seen).isEqualTo(IntStream.rangeClosed(1, 150).boxed().toList());
    assertThat(bot.run("SELECT repeat('🌋', 100000)").toString())
        .hasSizeLessThan(9_000)
        .contains("[96000 more]", "shortened");
  }

  @Test
  void aResultThatIsCutSaysSo() {
    JsonNode endless = bot.run("SELECT * FROM generate_series(1, 100000000000)");
    JsonNode last =
        bot.call("get_query", "query_id", endless.path("query_id").asText(), "offset", 9_999);
    assertThat(text(last)).contains("'rows':[[10000]]", "'truncated':true", "only the first 10000");

    try (TestAgent capped = new TestAgent(gateway, "bot", "capped")) {
      JsonNode reply = capped.run("WITH o AS (SELECT * FROM shop.orders) SELECT * FROM o -- all");
      assertThat(reply.path("rows")).hasSize(2);
      assertThat(reply.path("truncated").asBoolean()).isTrue();
      assertThat(capped.call("list_tables").path("tables").size()).isGreaterThan(2);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SELECT amont FROM shop.orders | 42703 | shop.orders has amount,
          SELECT 1 FROM orders | 42P01 | The nearest tables are shop.orders,
          SELECT id FROM shop.orders WHERE ORDER BY 1 | 42601 | WHERE  <<HERE>> ORDER BY
          SELECT id, count(*) FROM shop.orders | 42803 | GROUP BY
          SELECT $1 | 42P02 | Give a value
          BEGIN | 0A000 | each call stands alone
          SET lakegate.approval_wait = on | 0A000 | each call stands alone
          SELECT 1; COMMIT; DELETE FROM shop.orders | 42601 | none was run
          /* nightly */ DROP TABLE shop.orders | 25006 | read-only
          """)
  void anErrorSaysWhatToChange(String sql, String sqlState, String words) {
    assertThat(error(bot.run(sql), sqlState)).contains(words);
  }

  @Test
  void wrongArgumentsAreNamed() {
    assertThat(error(bot.call("run_query", "query", "SELECT 1"), "22023")).contains("takes: sql");
    assertThat(error(bot.call("run_query"), "22023")).contains("must be a string");
    assertThat(error(bot.call("run_query", "sql", "SELECT 1", "max_rows", 0), "22023"))
        .contains("from 1 to 1000");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM shop.people",
        "SELECT CAST(email AS int) FROM shop.people",
        "SELECT sal FROM shop.people",
        "SELECT * FROM shop.people.files",
        "SELECT * FROM review"
      })
  void neitherRowsNorAdviceShowWhatIsHidden(String sql) {
    assertThat(bot.run(sql).toString()).doesNotContain("example", "salary", "987654", "reviews");
  }

  @Test
  void onlyVisibleTablesAreListedAsSqlSpellsThem() {
    assertThat(text(bot.call("list_tables", "schema", "shop").path("tables")))
        .isEqualTo(
            "['shop.\\'Odd.Name\\'','shop.closed','shop.orders','shop.people','shop.tickets']");
    assertThat(bot.call("list_tables", "search", "REVIEW").path("tables")).isEmpty();
    assertThat(ana.call("list_tables", "search", "REVIEW").path("tables")).hasSize(1);
    assertThat(text(bot.call("describe_table", "table", "shop.\"Odd.Name\"")))
        .contains("\\'select\\'");
  }

  @Test
  void aViewIsListedAndDescribedAsItsReaderGetsIt() {
    ana.run("CREATE VIEW shop.staff AS SELECT id, salary FROM shop.people");

    assertThat(text(bot.call("list_tables", "search", "staff"))).contains("shop.staff");
    assertThat(text(bot.call("describe_table", "table", "staff")))
        .isEqualTo("{'view':'shop.staff','columns':[{'name':'id','type':'bigint'}]}");
    assertThat(text(ana.call("describe_table", "table", "staff")))
        .contains("'query':'SELECT id, salary");
    ana.run("DROP VIEW shop.staff");
  }

  @Test
  void aDescriptionHasKeysSizeHealthAndJoins() {
    TableName name = new TableName("lake", "shop", "orders");
    Table table = gateway.gateway().lakehouse().load(name).orElseThrow();
    table.updateSchema().updateColumnDoc("amount", "in euros").commit();
    table.replaceSortOrder().asc("person").commit();
    gateway.gateway().lakehouse().refresh(name);
    ana.rows("SELECT count(*) FROM shop.orders o JOIN shop.people p ON p.id = o.person");
    ana.rows("SELECT count(*) FROM shop.orders o JOIN shop.people p ON p.salary = o.id");
    ana.rows("SELECT count(*) FROM shop.orders JOIN hr.reviews USING (person)");

    assertThat(text(bot.call("describe_table", "table", "Orders")))
        .contains(
            "{'name':'id','type':'bigint','not_null':true}",
            "'comment':'in euros'",
            "'partitioned_by':['month(day)'],'sorted_by':['person']",
            "'size':{'rows':5,",
            "'health':{'tier':",
            "'joins':[{'columns':['person'],'with':'shop.people','its_columns':['id']}]");
    assertThat(ana.call("describe_table", "table", "lake.shop.orders").path("joins")).hasSize(3);
  }

  @Test
  void toolsAboutATableRevealNothingHidden() {
    assertThat(text(bot.call("describe_table", "table", "shop.people")))
        .contains("'masked':'redact'")
        .doesNotContain("salary", "987654");
    assertThat(text(bot.call("table_health", "table", "shop.people")))
        .contains("'tier'")
        .doesNotContain("salary", "987654");
    error(bot.call("recommend_layout", "table", "shop.people"), "42501");

    assertThat(text(bot.call("describe_table", "table", "shop.tickets")))
        .doesNotContain("77", "'size'");
    assertThat(
            bot.settled(bot.call("explain_query", "sql", "SELECT * FROM shop.tickets"))
                .at("/rows/0/5")
                .isNull())
        .isTrue();
    for (String tool : List.of("table_health", "recommend_layout")) {
      error(bot.call(tool, "table", "shop.tickets"), "42501");
    }
    for (String tool : List.of("describe_table", "table_health", "recommend_layout")) {
      assertThat(error(bot.call(tool, "table", "hr.reviews"), "42P01"))
          .contains("there is no table");
      assertThat(error(bot.call(tool, "table", "shop.closed"), "42501")).contains("it is closed");
    }
  }

  @Test
  void healthAdviceAndEstimatesAreGivenForAnOpenTable() {
    assertThat(text(bot.call("table_health", "table", "shop.orders")))
        .contains("'data_files':1", "'insights':[");
    assertThat(bot.call("table_health").path("tables").isArray()).isTrue();
    assertThat(text(bot.call("recommend_layout", "table", "shop.orders")))
        .contains("'verdict':", "'reasons':['");
    assertThat(
            bot.settled(
                    bot.call(
                        "explain_query",
                        "sql",
                        "SELECT * FROM shop.orders WHERE day > '2030-01-01'"))
                .at("/rows/0/4")
                .asText())
        .isEqualTo("0");
  }

  @Test
  void aLongQueryCanBeCancelledByItsOwnerAlone() {
    JsonNode started = bot.call("start_query", "sql", FlightFixture.ENDLESS);
    String id = started.path("query_id").asText();
    assertThat(status(started)).isEqualTo("running");
    await()
        .atMost(PATIENCE)
        .until(() -> ana.rows("SELECT running FROM system.engines").equals("[[1]]"));

    error(ana.call("cancel_query", "query_id", id), "42704");
    error(held.call("get_query", "query_id", id), "42704");
    assertThat(status(bot.get(started, 0))).isEqualTo("running");
    assertThat(status(bot.settled(bot.call("cancel_query", "query_id", id))))
        .isEqualTo("cancelled");
    assertThat(ana.rows("SELECT status FROM system.queries WHERE sql LIKE '% = 8'"))
        .isEqualTo("[['cancelled']]");
  }

  private static void decide(JsonNode reply, String decision) {
    assertThat(status(reply)).as(reply.toString()).isEqualTo("awaiting_approval");
    TestApi.as("amy", gateway)
        .post(
            "/api/v1/approvals/" + reply.path("approval_id").asText() + "/" + decision,
            Map.of("comment", "as agreed"));
  }

  @Test
  void anApprovedWriteRunsOnceWhetherPolledOrSentAgain() {
    ana.run("CREATE TABLE approved (n integer)");
    JsonNode first = held.run("INSERT INTO approved VALUES (1)");
    assertThat(held.run("INSERT INTO approved VALUES (1)")).isEqualTo(first);
    assertThat(held.get(first, 0)).isEqualTo(first);
    assertThat(ana.rows("SELECT * FROM approved")).isEqualTo("[]");

    decide(first, "grant");
    assertThat(text(held.get(first, 50))).contains("'command':'INSERT','rows_affected':1");
    assertThat(status(held.get(first, 0))).isEqualTo("succeeded");

    JsonNode second = held.run("INSERT INTO approved VALUES (1)");
    decide(second, "grant");
    assertThat(status(held.run("INSERT INTO approved VALUES (1)"))).isEqualTo("succeeded");
    assertThat(status(held.get(second, 0))).isEqualTo("succeeded");
    assertThat(ana.rows("SELECT count(*) FROM approved")).isEqualTo("[[2]]");
  }

  @Test
  void aDeniedOrCancelledWriteNeverRuns() {
    JsonNode denied = held.run("DROP TABLE shop.orders");
    decide(denied, "deny");
    assertThat(error(held.get(denied, 50), "42501")).contains("denied by amy: as agreed");

    JsonNode cancelled = held.run("DROP TABLE shop.people");
    held.call("cancel_query", "query_id", cancelled.path("query_id").asText());
    decide(cancelled, "grant");
    assertThat(status(held.get(cancelled, 0))).isEqualTo("cancelled");
    assertThat(ana.rows("SELECT count(*) FROM shop.orders, shop.people")).isEqualTo("[[5]]");
  }

  @Test
  void maintenanceIsForAdminsAndPassesTheGuards() {
    ana.run("CREATE TABLE \"it's\" AS SELECT 2 AS n");
    ana.run("INSERT INTO \"it's\" VALUES (1)");
    Object[] sort = {"table", "it's", "operation", "rewrite_data_files", "sort_order", "n"};
    String files = "SELECT count(*) FROM public.\"it's\".files";

    error(bot.settled(bot.call("run_maintenance", sort)), "25006");
    error(held.settled(held.call("run_maintenance", sort)), "42501");
    assertThat(status(ana.settled(ana.call("run_maintenance", "table", "it's", "dry_run", true))))
        .isEqualTo("succeeded");
    try (TestAgent admin = new TestAgent(gateway, "ana", "held")) {
      JsonNode waiting = admin.settled(admin.call("run_maintenance", sort));
      assertThat(ana.rows(files)).isEqualTo("[[2]]");
      decide(waiting, "grant");
      assertThat(status(admin.get(waiting, 50))).isEqualTo("succeeded");
    }
    assertThat(ana.rows(files)).isEqualTo("[[1]]");
  }

  @Test
  void theDoorChecksCredentialsOriginEndpointAndSize() throws Exception {
    Map<String, Object> ping = Map.of("jsonrpc", "2.0", "id", 1, "method", "ping");
    TestApi anyone =
        new TestApi(gateway.gateway().adminUrl())
            .with("Accept", "application/json, text/event-stream");
    TestApi known = anyone.with("Authorization", "Bearer " + McpLake.TOKEN);

    assertThat(known.send("POST", "/mcp", ping).statusCode()).isEqualTo(200);
    assertThat(known.send("GET", "/mcp/agents", null).statusCode()).isEqualTo(405);
    assertThat(known.send("POST", "/mcp", List.of()).body())
        .startsWith("{\"jsonrpc\":\"2.0\",\"id\":null,\"error\":{\"code\":-32600,");
    anyone.refused(401, "POST", "/mcp/agents", ping);
    known.with("Origin", "https://other.example").refused(403, "POST", "/mcp/agents", ping);
    assertThat(known.refused(403, "POST", "/mcp/lakegate", ping)).contains("agents, held");
    known.refused(404, "POST", "/mcp/nope", ping);
    try (Socket socket =
        new Socket("127.0.0.1", URI.create(gateway.gateway().adminUrl()).getPort())) {
      socket.setSoTimeout((int) PATIENCE.toMillis());
      String head =
          "POST /mcp/agents HTTP/1.1\r\nHost: x\r\nAuthorization: %s\r\nContent-Length: 5000000\r\n\r\n{";
      socket
          .getOutputStream()
          .write(head.formatted(TestAgent.basic("bot")).getBytes(StandardCharsets.UTF_8));
      assertThat(socket.getInputStream().readNBytes(12)).asString().isEqualTo("HTTP/1.1 413");
    }
  }
}
