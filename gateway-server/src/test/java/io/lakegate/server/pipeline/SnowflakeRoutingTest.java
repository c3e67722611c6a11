package io.lakegate.server.pipeline;

import static io.lakegate.server.TestGateway.assertFails;
import static io.lakegate.server.TestGateway.execute;
import static io.lakegate.server.TestGateway.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.api.table.TableName;
import io.lakegate.server.SnowflakeGateway;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** From a client, through the gateway and Snowflake's driver, to a mock of its API. */
class SnowflakeRoutingTest {
  private static final String RULES =
      "routing-rules: [{name: remote, when: {table: lake.public.lagging}, engines: [snow], fallback: true}]";

  private static SnowflakeGateway both;

  @BeforeAll
  static void start(@TempDir Path folder) throws Exception {
    both = new SnowflakeGateway(folder, RULES);
    try (Connection local = on("local")) {
      execute(
          local,
          "CREATE TABLE sales (id bigint, region text, amount numeric(10, 2), day date)",
          "INSERT INTO sales VALUES (1, 'n', 1.50, '2026-01-01'), (2, 'n', 2.25, '2026-01-02'), (3, NULL, 4, NULL)",
          "CREATE TABLE lagging AS SELECT 1 AS n");
    }
  }

  @AfterAll
  static void stop() {
    both.close();
  }

  private static Connection on(String engine) throws SQLException {
    Connection connection = both.gateway().connect();
    execute(connection, "SET lakegate.engine = " + engine);
    return connection;
  }

  private static List<String> sent(String word) {
    return both.snowflake().statements.stream()
        .map(Object::toString)
        .filter(request -> request.contains(word))
        .toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"snow", "generic"})
  void answersStoresAndFailsAsPostgresWould(String engine) throws SQLException {
    try (Connection pinned = on(engine)) {
      String totals =
          "SELECT region, sum(amount), max(day) FROM sales WHERE region IS DISTINCT FROM 'by %s' GROUP BY 1 ORDER BY 1"
              .formatted(engine);
      assertThat(rows(pinned, totals)).containsExactly("n|3.75|2026-01-02", "null|4.00|null");
      assertThat(sent("by " + engine)).hasSize(1);
      assertThat(sent("QUERY_TAG")).last().asString().contains("ana");

      execute(pinned, "CREATE TABLE " + engine + " AS SELECT id * 2 AS twice FROM sales");
      assertThat(rows(pinned, "SELECT sum(twice) FROM " + engine)).containsExactly("12");
      assertFails(pinned, "SELECT 1 % (id - 1) FROM sales", "22012");
      assertFails(pinned, "SELECT sqrt(id - 2) FROM sales", "2201F");
      assertFails(pinned, "SELECT array[id] FROM sales", "0A000", engine);
    }
  }

  @Test
  void aTableThatSnowflakeLagsOnIsReadElsewhere() throws SQLException {
    try (Connection routed = on("default")) {
      assertThat(rows(routed, "SELECT n, 'fresh' FROM lagging")).containsExactly("1|fresh");
      assertThat(sent("'fresh'")).hasSize(1);

      both.snowflake().account.freeze(new TableName("lake", "public", "lagging"));
      execute(
          routed,
          "SET lakegate.engine = local",
          "INSERT INTO lagging VALUES (2)",
          "RESET lakegate.engine");
      assertThat(rows(routed, "SELECT sum(n), 'stale' FROM lagging")).containsExactly("3|stale");
      assertThat(rows(routed, "EXPLAIN ROUTE SELECT n FROM lagging"))
          .anyMatch(row -> row.startsWith("snow|f|") && row.contains("snapshot"));
    }
  }
}
