package io.lakegate.loadtest;

import static io.lakegate.loadtest.differential.Dialect.POSTGRES;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.loadtest.differential.Answer;
import io.lakegate.loadtest.differential.Grammar;
import io.lakegate.server.wiring.Gateway;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Two lakes that differ only in what is hidden give a guarded user the same answers and the same
 * errors. The answers are also those of a third lake, which stores just what that user sees. {@code
 * -Dseed} and {@code -Dqueries} make a longer run.
 */
@Tag("slow")
class HiddenValuesTest {
  private static final long SEED = Long.getLong("seed", 6);

  private static final String PASSWORD = "correct horse";

  private static final String CONFIG =
      """
      listen: {postgres: 0, admin: 0}
      result-cache: {enabled: false}
      catalogs: {plain: {type: embedded}, one: {type: embedded}, two: {type: embedded}}
      engines: {local: {type: duckdb}%s}
      users:
        ana: {password: %2$s, admin: true}
        bot:
          password: %2$s
          guards:
            row-filters: [{table: "*.sample", where: "id < 100 OR (j = 12345 AND s = 1)"}]
            masks:
              - {column: "*.sample.v", with: redact}
              - {column: "*.sample.i", with: null}
              - {column: "*.sample.d", with: null}
              - {column: "*.sample.secret", with: exclude}
      endpoints: {lakegate: {catalog: plain}, one: {catalog: one}, two: {catalog: two}}
      """;

  private static final String CREATE =
      """
      CREATE TABLE %s.public.sample AS
      SELECT id, i, j, s, b, n, m, u, f, x, r, t, v, c, p, d, ts, tz, tm, a, t AS secret FROM base WHERE false
      """;

  /** A third of the visible rows with hidden values, among hidden rows on which much will fail. */
  private static final String INSERT =
      """
      INSERT INTO %1$s.public.sample SELECT * FROM (
        SELECT id, nullif(id * %3$d %% 11, 3) - 5, j, s, b, n, m, u, f, x, r, t,
          nullif(chr(97 + id * %3$d %% 5), 'c'), c, p, date '2024-02-20' + id * %3$d %% 17, ts, tz, tm, a, 'secret %3$d'
        FROM base WHERE id %% 3 = %2$d
        UNION ALL
        SELECT id + 100, %3$d, (ARRAY[0, 2147483647, -2147483647, null])[1 + (id + %3$d) %% 4], 32767::smallint,
          9223372036854775807, 9999999999.99 - %3$d, -m, 0, 1e308, x, r, 'hidden %3$d\\', v, c, p, d, ts, tz, tm, a, t
        FROM base WHERE (id + %3$d) %% 5 < %4$d
      ) rows ORDER BY 1 DESC
      """;

  private static final List<String> WHOLE_ROWS =
      List.of(
          "select sample, sample::text, to_jsonb(sample), row(sample.*, 1) from sample order by id",
          "select json_agg(w order by id), count(w.*), count(distinct w) from sample w",
          "select ok, w, (w).v, w is null from other left join sample w on w.j = oj order by ok, id",
          "select id, count(*) over (order by id rows (select count(*) + count(i) from sample) preceding) from sample order by id",
          "select id, case when id > 5 then (select v from sample x where x.id = s.id) end from sample s order by id");

  @TempDir Path folder;

  @Test
  void onDuckDb() throws Exception {
    try (Gateway gateway = start("")) {
      fill(gateway);
      compare(gateway, "local", Integer.getInteger("queries", 80), 0.85);
    }
  }

  @Test
  @Tag("services")
  void onTrino() throws Exception {
    String url = requireNonNull(System.getenv("LAKEGATE_TRINO_URL"), "LAKEGATE_TRINO_URL");
    String one = DifferentialServers.catalogName();
    String two = DifferentialServers.catalogName();
    try (Connection trino = DriverManager.getConnection(url, "test", null);
        Gateway gateway =
            start(
                ", cluster: {type: trino, url: \"%s\", properties: {user: lakegate}, catalogs: {one: %s, two: %s}}"
                    .formatted(url, one, two))) {
      fill(gateway);
      execute(
          trino,
          RoutingBenchmark.createCatalog(one, folder.resolve("data/catalogs/one")),
          RoutingBenchmark.createCatalog(two, folder.resolve("data/catalogs/two")));
      try {
        compare(gateway, "cluster", Integer.getInteger("queries", 8), 0.4);
      } finally {
        execute(trino, "DROP CATALOG " + one, "DROP CATALOG " + two);
      }
    }
  }

  private Gateway start(String engine) {
    return ScratchGateway.start(CONFIG.formatted(engine, PASSWORD), new ScratchFolder(folder));
  }

  private static void fill(Gateway gateway) throws SQLException {
    Random random = new Random(SEED);
    try (Connection admin = connect(gateway, "ana", "lakegate", "local")) {
      POSTGRES.setUp(admin);
      execute(
          admin,
          "ALTER TABLE sample RENAME TO base",
          """
          CREATE TABLE sample AS SELECT id, null::int AS i, j, s, b, n, m, u, f, x, r, t, '***'::text AS v, c, p,
            null::date AS d, ts, tz, tm, a FROM base""",
          "CREATE TABLE one.public.other AS TABLE other",
          "CREATE TABLE two.public.other AS TABLE other",
          CREATE.formatted("one"),
          CREATE.formatted("two"));
      for (int file = 0; file < 3; file++) {
        execute(
            admin,
            INSERT.formatted("one", file, 1 + random.nextInt(1000), file),
            INSERT.formatted("two", file, 1 + random.nextInt(1000), 3 - file));
      }
      assertThat(rows(admin, "SELECT * FROM one.public.sample"))
          .doesNotContainAnyElementsOf(rows(admin, "SELECT * FROM two.public.sample"));
    }
  }

  private static void compare(Gateway gateway, String engine, int queries, double leastAnswered)
      throws SQLException {
    Grammar grammar = POSTGRES.grammar();
    Random random = new Random(SEED);
    int answered = 0;
    try (Connection plain = connect(gateway, "ana", "lakegate", "local");
        Connection one = connect(gateway, "bot", "one", engine);
        Connection two = connect(gateway, "bot", "two", engine)) {
      execute(plain, "SET search_path = random");
      for (String sql : engine.equals("local") ? WHOLE_ROWS : List.<String>of()) {
        assertThat(rows(one, sql)).as(sql).isEqualTo(rows(plain, sql));
      }
      for (int i = 0; i < queries; i++) {
        String sql = grammar.draw("query", random).sql();
        Answer first = Answer.of(one, sql, POSTGRES);
        Answer second = Answer.of(two, sql, POSTGRES);
        if (first instanceof Answer.Rows rows && second instanceof Answer.Rows others) {
          assertThat(rows.differenceFrom(others, POSTGRES)).as(sql).isEmpty();
          // Which of a row's expressions are computed at all is the engine's choice.
          if (Answer.of(plain, sql, POSTGRES) instanceof Answer.Rows expected) {
            assertThat(rows.differenceFrom(expected, POSTGRES)).as(sql).isEmpty();
            answered++;
          }
        } else {
          assertThat(first).as(sql).isEqualTo(second);
        }
      }
    }
    assertThat(answered / (double) queries).isGreaterThan(leastAnswered);
  }

  private static List<List<String>> rows(Connection connection, String sql) {
    Answer answer = Answer.of(connection, sql, POSTGRES);
    assertThat(answer).as(sql).isInstanceOf(Answer.Rows.class);
    return ((Answer.Rows) answer).rows();
  }

  private static void execute(Connection connection, String... statements) throws SQLException {
    for (String sql : statements) {
      SpeedLake.execute(connection, sql);
    }
  }

  private static Connection connect(Gateway gateway, String user, String endpoint, String engine)
      throws SQLException {
    Connection connection =
        DriverManager.getConnection(
            gateway.jdbcUrl(endpoint) + "?preferQueryMode=simple", user, PASSWORD);
    POSTGRES.chooseEngine(connection, engine);
    return connection;
  }
}
