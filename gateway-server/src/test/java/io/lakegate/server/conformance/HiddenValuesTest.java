package io.lakegate.server.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.engine.trino.TestTrino;
import io.lakegate.server.TestGateway;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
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
class HiddenValuesTest {
  private static final long SEED = Long.getLong("seed", 6);

  private static final String CONFIG =
      """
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

  @TempDir Path folder;

  @Test
  void onDuckDb() throws Exception {
    try (TestGateway gateway = start("")) {
      fill(gateway);
      compare(gateway, "local", Integer.getInteger("queries", 80));
    }
  }

  @Test
  @Tag("services")
  void onTrino() throws Exception {
    try (TestGateway first = start("")) {
      fill(first);
    }
    try (TestTrino one = TestTrino.attach("one", folder.resolve("data/catalogs/one"));
        TestTrino two = TestTrino.attach("two", folder.resolve("data/catalogs/two"));
        TestGateway gateway =
            start(
                ", cluster: {type: trino, url: \"%s\", properties: {user: lakegate}, catalogs: {one: %s, two: %s}}"
                    .formatted(TestTrino.url(), one.catalog(), two.catalog()))) {
      compare(gateway, "cluster", Integer.getInteger("queries", 8));
    }
  }

  private TestGateway start(String engine) {
    return TestGateway.start(folder, CONFIG.formatted(engine, TestGateway.PASSWORD));
  }

  private static void fill(TestGateway gateway) throws SQLException {
    Random random = new Random(SEED);
    try (Connection admin = connect(gateway, "ana", "lakegate", "local")) {
      TestGateway.execute(
          admin,
          Resources.text("sample.sql").replace(" sample ", " base "),
          """
          CREATE TABLE sample AS SELECT id, null::int AS i, j, s, b, n, m, u, f, x, r, t, '***'::text AS v, c, p,
            null::date AS d, ts, tz, tm, a FROM base""",
          CREATE.formatted("one"),
          CREATE.formatted("two"));
      for (int file = 0; file < 3; file++) {
        TestGateway.execute(
            admin,
            INSERT.formatted("one", file, 1 + random.nextInt(1000), file),
            INSERT.formatted("two", file, 1 + random.nextInt(1000), 3 - file));
      }
      assertThat(TestGateway.rows(admin, "SELECT * FROM one.public.sample"))
          .doesNotContainAnyElementsOf(TestGateway.rows(admin, "SELECT * FROM two.public.sample"));
    }
  }

  private static void compare(TestGateway gateway, String engine, int queries) throws Exception {
    QueryGenerator generator = new QueryGenerator(SEED);
    List<String> refused = new ArrayList<>();
    try (Connection plain = connect(gateway, "ana", "lakegate", "local");
        Connection one = connect(gateway, "bot", "one", engine);
        Connection two = connect(gateway, "bot", "two", engine)) {
      for (int i = 0; i < queries; i++) {
        String sql = generator.next();
        Answer first = Answer.of(one, sql);
        Answer second = Answer.of(two, sql);
        assertThat(first.differenceFrom(second, true)).as(sql).isEmpty();
        assertThat(first.message()).as(sql).isEqualTo(second.message());

        // Which of a row's expressions are computed at all is the engine's choice.
        Answer expected = Answer.of(plain, sql);
        if (first.error() == null && expected.error() == null) {
          assertThat(first.differenceFrom(expected, true)).as(sql).isEmpty();
        } else {
          refused.add(sql);
        }
      }
    }
    Refusals.assertAmong("guarded-" + engine, refused, "seed", "queries");
  }

  private static Connection connect(
      TestGateway gateway, String user, String endpoint, String engine) throws SQLException {
    Connection connection = gateway.connect(user, endpoint + "?preferQueryMode=simple");
    TestGateway.execute(connection, "SET lakegate.engine = " + engine);
    return connection;
  }
}
