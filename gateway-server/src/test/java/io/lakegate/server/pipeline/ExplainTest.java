package io.lakegate.server.pipeline;

import static io.lakegate.server.TestGateway.assertFails;
import static io.lakegate.server.TestGateway.execute;
import static io.lakegate.server.TestGateway.rows;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.lakegate.server.TestGateway;
import io.lakegate.server.mysql.MysqlDriver;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code EXPLAIN} and {@code EXPLAIN ANALYZE}. */
class ExplainTest {
  private static final String CONFIG =
      """
      endpoints:
        lakegate: {}
        capped: {guards: {max-scan: 1B}}
        filtered:
          guards:
            row-filters: [{table: lake.public.orders, where: "id IN (SELECT id FROM grants) AND note <> 'secret'"}]
      """;

  @TempDir static Path folder;
  private static TestGateway gateway;
  private static Connection db;

  @BeforeAll
  static void start() throws SQLException {
    gateway = TestGateway.start(folder, CONFIG);
    db = gateway.connect();
    execute(
        db,
        "CREATE TABLE orders AS SELECT x AS id, 'n' AS note FROM generate_series(1, 600) x",
        "CREATE TABLE grants AS SELECT 7 AS id");
  }

  @AfterAll
  static void stop() throws SQLException {
    db.close();
    gateway.close();
  }

  @Test
  void theFirstLineIsWhatPostgresFdwReads() throws SQLException {
    assertThat(rows(db, "EXPLAIN SELECT id, note FROM public.orders").get(0))
        .matches("Seq Scan on orders  \\(cost=0\\.00\\.\\.6\\.\\d\\d rows=600 width=36\\)");
    try (PreparedStatement explain =
        db.prepareStatement("EXPLAIN SELECT id FROM orders WHERE id = ?")) {
      for (int id : List.of(1, 2, 3, 4, 5, 6, 601)) {
        explain.setInt(1, id);
        assertThat(rows(explain.executeQuery())).contains(id > 600 ? "  Files: 0" : "  Files: 1");
      }
    }
  }

  @Test
  void showsTheStepsAsATree() throws SQLException {
    assertThat(
            rows(
                db,
                "EXPLAIN (COSTS off) SELECT note, count(*) FROM orders JOIN grants USING (id) GROUP BY 1 ORDER BY 2 LIMIT 3"))
        .filteredOn(line -> !line.contains("Bytes") && !line.contains("Files"))
        .containsExactly(
            "Limit",
            "  Engine: local",
            "  ->  Sort",
            "        ->  Aggregate",
            "              ->  Join",
            "                    ->  Seq Scan on orders",
            "                    ->  Seq Scan on grants");
  }

  @Test
  void analyzeRunsTheStatementInEachFormat() throws Exception {
    String query = " SELECT * FROM orders WHERE id <= 10";
    JsonNode json =
        new ObjectMapper()
            .readTree(rows(db, "EXPLAIN (ANALYZE, VERBOSE, BUFFERS, FORMAT JSON)" + query).get(0));
    assertThat(json.at("/0/Plan/Actual Rows").asInt()).isEqualTo(10);
    assertThat(json.at("/0/Plan/Schema").asText()).isEqualTo("public");
    assertThat(json.at("/0/Execution Time").asDouble()).isPositive();
    assertThat(rows(db, "EXPLAIN (ANALYZE, COSTS off, TIMING off, SUMMARY off)" + query))
        .startsWith("Seq Scan on orders (actual rows=10 loops=1)")
        .noneMatch(line -> line.contains("Time"));
    assertThat(rows(db, "EXPLAIN (FORMAT yaml)" + query).get(0))
        .startsWith("- Plan:\n    Node Type: \"Seq Scan\"\n");
    assertThat(rows(db, "EXPLAIN (FORMAT xml)" + query).get(0))
        .contains("\n  <Query>\n    <Plan>\n      <Node-Type>Seq Scan</Node-Type>\n");
    assertThat(
            rows(db, "EXPLAIN ANALYZE SELECT * FROM pg_namespace WHERE nspname = 'public'").get(0))
        .contains("rows=1 loops=1");
  }

  @Test
  void onlyAnalyzeWrites() throws SQLException {
    execute(db, "EXPLAIN CREATE TABLE made AS SELECT 1 AS id");
    assertFails(db, "TABLE made", "42P01");
    execute(
        db,
        "EXPLAIN ANALYZE CREATE TABLE made AS SELECT 1 AS id",
        "EXPLAIN INSERT INTO made VALUES (2)");
    assertThat(rows(db, "EXPLAIN ANALYZE INSERT INTO made VALUES (3)").get(0))
        .startsWith("Insert on made ");
    assertThat(rows(db, "TABLE made")).containsExactlyInAnyOrder("1", "3");
    try (Connection reading = gateway.connect()) {
      execute(reading, "BEGIN READ ONLY", "EXPLAIN INSERT INTO made VALUES (4)");
      assertFails(reading, "EXPLAIN ANALYZE INSERT INTO made VALUES (4)", "25006");
    }
  }

  @Test
  void explainsChangesThatTakeSeveralSteps() throws SQLException {
    execute(db, "CREATE TABLE keyed (id int PRIMARY KEY, n int)");
    assertThat(rows(db, "EXPLAIN ANALYZE INSERT INTO keyed VALUES (1, 1) RETURNING id").get(0))
        .startsWith("Insert on keyed ")
        .endsWith("rows=1 loops=1)");
    assertThat(
            rows(db, "EXPLAIN INSERT INTO keyed VALUES (1, 2) ON CONFLICT (id) DO UPDATE SET n = 2")
                .get(0))
        .startsWith("Merge on keyed ");
    assertThat(rows(db, "EXPLAIN UPDATE keyed SET id = 3 RETURNING n").get(0))
        .startsWith("Update on keyed ");
    assertThat(rows(db, "TABLE keyed")).containsExactly("1|1");
  }

  @Test
  void theGuardsHold() throws SQLException {
    try (Connection capped = gateway.connect("bob", "capped");
        Connection filtered = gateway.connect("bob", "filtered")) {
      assertThat(rows(capped, "EXPLAIN TABLE orders")).isNotEmpty();
      assertFails(capped, "EXPLAIN ANALYZE TABLE orders", "53400");

      String hidden = "EXPLAIN VERBOSE SELECT id FROM orders WHERE id > ";
      assertThat(rows(filtered, hidden + 500))
          .isEqualTo(rows(filtered, hidden + 5000))
          .containsExactly(
              "Seq Scan on public.orders  (cost=0.00..10.00 rows=333 width=4)", "  Engine: local");
      assertThat(rows(filtered, "EXPLAIN ANALYZE TABLE orders").get(0)).endsWith("rows=1 loops=1)");
    }
  }

  @Test
  void answersInMysqlsForms() throws Exception {
    try (Connection mysql = MysqlDriver.CONNECTOR_J.connect(gateway, "public")) {
      assertThat(rows(mysql, "DESC SELECT * FROM orders").get(0))
          .startsWith("1|SIMPLE|orders|null|ALL|null|null|null|null|600|100.00|");
      assertThat(rows(mysql, "EXPLAIN ANALYZE SELECT * FROM orders").get(0))
          .startsWith("-> Table scan on orders ")
          .contains("rows=600 loops=1");
      assertThat(
              new ObjectMapper()
                  .readTree(rows(mysql, "EXPLAIN FORMAT=JSON TABLE orders").get(0))
                  .at("/query_block/table/table_name")
                  .asText())
          .isEqualTo("orders");
      assertThat(rows(mysql, "EXPLAIN orders")).hasSize(2);
    }
  }

  @Test
  void refusesWhatPostgresRefuses() {
    assertFails(db, "EXPLAIN (TIMING) SELECT 1", "22023");
    assertFails(db, "EXPLAIN (NOPE) SELECT 1", "42601");
    assertFails(db, "EXPLAIN ANALYZE DROP TABLE orders", "42601");
    assertFails(db, "EXPLAIN ANALYZE CREATE SCHEMA s", "42601");
  }
}
