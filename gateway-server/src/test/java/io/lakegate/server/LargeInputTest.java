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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Large statements work, and those that would exhaust the process are refused. */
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
  void textThatWouldFillTheHeapIsRefused() {
    String wide = "lpad('', 50000, 'x')";
    assertFails(postgres, "SELECT replace(%1$s, 'x', %1$s)".formatted(wide), "54000", "text");
    assertFails(postgres, "SELECT lpad('', 2000000000, 'x')", "54000", "text");
    assertFails(postgres, "SELECT format(lpad('', 200000, '%1$s'), " + wide + ")", "54000", "text");
  }

  @Test
  void valuesThatWouldOutgrowTheEngineAreRefused() throws SQLException {
    for (String sql :
        List.of(
            "SELECT length(repeat('xy', 2000000000))",
            "SELECT max(repeat(s, 1000000)) FROM t",
            "SELECT max(rpad(s, 1000000000)) FROM t",
            "SELECT max(replace(repeat(s, 5000), 'v', repeat(s, 5000))) FROM t",
            "SELECT id, generate_series(1, 1000000000) FROM t",
            "SELECT generate_series(id, 0 - 1000000000, -1) FROM t",
            "SELECT id, generate_series(TIMESTAMP '2000-01-01', TIMESTAMP '2100-01-01', INTERVAL '1 second') FROM t")) {
      assertFails(postgres, sql, "54000");
    }
    assertFails(mysql, "SELECT space(2000000000)", "42000", "64 MB");
    assertThat(rows(postgres, "SELECT generate_series(1, 100000000000) LIMIT 2"))
        .containsExactly("1", "2");
    assertThat(rows(postgres, "SELECT length(repeat('xy', 2000000))")).containsExactly("4000000");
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
