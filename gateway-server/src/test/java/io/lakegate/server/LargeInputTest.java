package io.lakegate.server;

import static io.lakegate.server.TestGateway.assertFails;
import static io.lakegate.server.TestGateway.execute;
import static io.lakegate.server.TestGateway.rows;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.server.mysql.MysqlDriver;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Large statements work, and those that would exhaust the process are refused. */
@Tag("slow")
class LargeInputTest {
  private static TestGateway gateway;
  private static Connection postgres;
  private static Connection mysql;

  @BeforeAll
  static void start(@TempDir Path folder) throws SQLException {
    gateway = TestGateway.start(folder, "engines: {local: {memory: 512 MB}}");
    postgres = gateway.connect();
    mysql = MysqlDriver.CONNECTOR_J.connect(gateway, "public");
    execute(
        postgres,
        "CREATE TABLE t AS SELECT i::bigint AS id, 'v' || i AS s FROM generate_series(1, 300000) i");
  }

  @AfterAll
  static void stop() throws SQLException {
    postgres.close();
    mysql.close();
    gateway.close();
  }

  private static String list(int count, IntFunction<String> item) {
    return IntStream.rangeClosed(1, count).mapToObj(item).collect(joining(","));
  }

  @Test
  void anInListMayHaveAHundredThousandValues() throws SQLException {
    String numbers = list(100_000, i -> "" + 2 * i);
    assertThat(rows(postgres, "SELECT count(*), max(id) FROM t WHERE id IN (" + numbers + ")"))
        .containsExactly("100000|200000");
    String texts = list(100_000, i -> "'v" + i + "'");
    assertThat(rows(mysql, "SELECT count(*), min(id) FROM t WHERE s NOT IN (" + texts + ")"))
        .containsExactly("200000|100001");
  }

  @Test
  void soMayAnArrayParameter() throws SQLException {
    try (PreparedStatement query =
        postgres.prepareStatement("SELECT count(*) FROM t WHERE id = ANY (?)")) {
      query.setObject(1, IntStream.range(0, 100_000).asLongStream().toArray());
      assertThat(rows(query.executeQuery())).containsExactly("99999");
    }
  }

  @Test
  void aLongListKeepsTheRulesOfNulls() throws SQLException {
    String many = list(600, i -> "" + i);
    assertThat(
            rows(
                postgres,
                "SELECT x IN (%1$s), x NOT IN (%1$s, NULL) FROM (VALUES (1), (0), (NULL)) v(x) GROUP BY 1, 2 ORDER BY 1"
                    .formatted(many)))
        .containsExactly("f|null", "t|f", "null|null");
  }

  @Test
  void manyRowsOfConstantsHaveTheValuesOfOne() throws SQLException {
    for (String row :
        List.of(
            "(true, (-32768)::int2, -9223372036854775807, 12345678901234567890.120, 0.1::real, 5e-324::float8,"
                + " E'a''\"\\\\\\n 山😀', 'NULL', 'a'::char(3), '\\x00ff'::bytea, ''::bytea, '{\"a\": [1]}'::jsonb,"
                + " DATE '0044-03-15 BC', TIME '23:59:59.999999', TIMESTAMP '2026-01-02 03:04:05.678901',"
                + " TIMESTAMPTZ '1900-01-02 03:04:05+05:30', INTERVAL '-1 month 2 days 0.5 seconds',"
                + " 'ffffffff-0000-0000-0000-000000000001'::uuid, NULL::int)",
            "('NaN'::float8, '-Infinity'::real, '-0'::float8, 1e300::float8, 1.0 / 3, '', NULL)")) {
      assertThat(rows(postgres, "VALUES " + list(600, i -> row)))
          .hasSize(600)
          .containsOnly(rows(postgres, "VALUES " + row).get(0));
    }
  }

  @Test
  void anInsertMayHaveMoreConstantsThanAStatementHasExpressions() throws SQLException {
    execute(mysql, "CREATE TABLE bulk (id bigint, s varchar(20), price decimal(9, 2), day date)");
    execute(
        mysql,
        "INSERT INTO bulk VALUES "
            + list(26_000, i -> "(" + i + ",'v" + i + "',1.5,'2026-01-02')"));
    assertThat(rows(postgres, "SELECT count(*), sum(price) FROM bulk WHERE s = 'v' || id"))
        .containsExactly("26000|39000.00");
  }

  @Test
  void aTableMayHaveAThousandColumns() throws SQLException {
    execute(postgres, "CREATE TABLE wide (" + list(1000, i -> "c" + i + " int") + ")");
    String values = list(1000, i -> "" + i);
    execute(mysql, "INSERT INTO wide VALUES (" + values + ")");
    for (Connection connection : List.of(postgres, mysql)) {
      assertThat(rows(connection, "SELECT * FROM wide WHERE c1000 = 1000"))
          .containsExactly(values.replace(',', '|'));
    }
  }

  @Test
  void aTableMayNotHaveMoreThanTenThousandColumns() {
    assertFails(
        postgres,
        "CREATE TABLE wider (" + list(10_001, i -> "c" + i + " int") + ")",
        "54000",
        "columns");
  }

  @Test
  void textThatWouldFillTheHeapIsRefused() {
    String wide = "lpad('', 50000, 'x')";
    assertFails(postgres, "SELECT replace(%1$s, 'x', %1$s)".formatted(wide), "54000", "text");
    assertFails(postgres, "SELECT lpad('', 2000000000, 'x')", "54000", "text");
    assertFails(postgres, "SELECT format(lpad('', 200000, '%1$s'), " + wide + ")", "54000", "text");
    assertFails(
        postgres, "SELECT initcap(repeat(s, 20000000)) FROM t WHERE id = 1", "54000", "text");
  }

  @Test
  void valuesThatWouldOutgrowTheEngineAreRefused() throws SQLException {
    for (String sql :
        List.of(
            "SELECT length(repeat('xy', 40000000))",
            "SELECT max(repeat(s, 40000)) FROM t",
            "SELECT max(rpad(s, 150000)) FROM t",
            "SELECT max(repeat('x', 150000) || id) FROM t",
            "SELECT max(replace(repeat(s, 200), 'v', repeat(s, 200))) FROM t",
            "SELECT max(replace(replace(s, 'v', repeat('v', 400)), 'v', repeat('v', 400))) FROM t",
            "SELECT max(regexp_replace(s, '.', repeat('x', 40000), 'g')) FROM t",
            "SELECT max(regexp_replace(repeat(s, 100), '.*', repeat('\\&', 400))) FROM t",
            "SELECT max(array_to_string(string_to_array(s, NULL), repeat('x', 50000))) FROM t",
            "SELECT max(array_replace(string_to_array(s, NULL), 'v', repeat('x', 150000))) FROM t",
            "SELECT id, generate_series(1, 9000000) FROM t WHERE id = 1",
            "SELECT generate_series(id, 0 - 20000, -1) FROM t",
            "SELECT id, generate_series(TIMESTAMP '2000-01-01', TIMESTAMP '2000-05-01', INTERVAL '1 second') FROM t WHERE id = 1")) {
      assertFails(postgres, sql, "54000");
    }
    assertFails(mysql, "SELECT space(70000000)", "42000", "64 MB");
    assertThat(rows(postgres, "SELECT generate_series(1, 100000000000) LIMIT 2"))
        .containsExactly("1", "2");
    assertThat(rows(postgres, "SELECT length(repeat('xy', 2000000))")).containsExactly("4000000");
  }

  /** The engine has room for every smaller value on the way, so that only the limit stops these. */
  @Test
  void soAreValuesThatDoubleInEachStep(@TempDir Path folder) throws SQLException {
    try (TestGateway roomy = TestGateway.start(folder, "engines: {local: {memory: 4 GB}}");
        Connection connection = roomy.connect()) {
      for (String sql :
          List.of(
              doubled("'x'::text", "s || s", 27),
              doubled("'x'::text", "concat_ws('', s, NULL, s)", 27),
              doubled("'x'::text", "array_to_string(ARRAY[s, s], '')", 27),
              doubled("'x'::bytea", "convert_to(encode(s, 'hex'), 'UTF8')", 27),
              doubled("ARRAY[1]", "s || s", 23))) {
        assertFails(connection, sql, "54000");
      }
    }
  }

  private static String doubled(String seed, String step, int times) {
    return "WITH RECURSIVE r(n, s) AS (SELECT 0, %s UNION ALL SELECT n + 1, %s FROM r WHERE n < %d) SELECT count(s) FROM r"
        .formatted(seed, step, times);
  }

  @Test
  void aSumOfProductsIsExactWhenItsLastTermNeedsMoreThan64Bits() throws SQLException {
    execute(
        postgres,
        """
        CREATE TABLE sales AS SELECT id, 0.25::numeric(15, 2) AS discount,
          (CASE WHEN id = 300000 THEN 9999999999999.99 ELSE 2 END)::numeric(15, 2) AS price FROM t""");
    String sums = "SELECT sum(price * (1 - discount)), sum(price * price - discount) FROM sales";
    assertThat(rows(postgres, sums + " WHERE id < 300000"))
        .containsExactly("449998.5000|1124996.2500");
    assertThat(rows(postgres, sums))
        .containsExactly("7500000449998.4925|99999999999999800001124996.0001");
    assertThat(rows(postgres, "SELECT id, sum(price * price) FROM sales GROUP BY id"))
        .hasSize(300_000)
        .contains("300000|99999999999999800000000000.0001");
  }

  @Test
  void aFewLargeValuesPassTheChecks() throws SQLException {
    String large =
        " FROM (SELECT id, repeat(s, 50000) AS s, NULL::text AS n FROM t WHERE id <= 2) q";
    assertThat(
            rows(
                postgres,
                """
          SELECT length(s || '-' || s), s || n || s, length(concat(s, n, s)), length(concat_ws(n, s, s)),
            length(replace(s, 'v', 'vv')), length(regexp_replace(s, 'v', '<\\&>', 'g')), length(rpad(s, 200000)),
            length(array_to_string(ARRAY[s, n] || ARRAY[s], id::text)), array_to_string(ARRAY[s], n)"""
                    + large))
        .containsExactly(
            "200001|null|200000|null|150000|200000|200000|200001|null",
            "200001|null|200000|null|150000|200000|200000|200001|null");
    assertThat(
            rows(
                postgres,
                "SELECT length(lower(s) || s || id), count(*)"
                    + large
                    + " GROUP BY lower(s) || s, id"))
        .containsExactly("200001|1", "200001|1");
  }

  @Test
  void aFunctionInJavaSurvivesAnEngineThatIsOutOfMemory(@TempDir Path folder) throws SQLException {
    try (TestGateway small = TestGateway.start(folder, "engines: {local: {memory: 64 MB}}");
        Connection connection = small.connect()) {
      assertFails(
          connection,
          "SELECT max(quote_ident(repeat('X' || i, 10000))) FROM generate_series(1, 2048) i",
          "53200");
    }
  }

  @Test
  void aStatementThatTheEngineCouldNotParseInItsMemoryIsRefused() {
    assertFails(
        postgres,
        "SELECT 1 FROM t WHERE (id, s) IN (" + list(15_000, i -> "(" + i + ",'v')") + ")",
        "54001",
        "expressions");
  }
}
