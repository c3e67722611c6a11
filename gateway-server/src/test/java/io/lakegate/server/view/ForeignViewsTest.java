package io.lakegate.server.view;

import static io.lakegate.server.TestGateway.assertFails;
import static io.lakegate.server.TestGateway.execute;
import static io.lakegate.server.TestGateway.rows;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import io.lakegate.engine.trino.TestTrino;
import io.lakegate.lake.Spark;
import io.lakegate.server.TestGateway;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Views that real Spark and Trino make, and that each must answer as the gateway does. */
@Tag("services")
class ForeignViewsTest {
  private static final String LAKE =
      """
      SET timezone = 'UTC';
      CREATE TABLE people (id int, name varchar(20), code char(3));
      INSERT INTO people VALUES (1, 'ada', 'x'), (2, 'Zoë Straße', 'abc'), (3, E' a_b\\t ', NULL),
        (4, NULL, ''), (9, 'ΟΔΟΣ \\x', 'y');
      CREATE TABLE sales (id int, n int, small smallint, big bigint, amount numeric(12, 2), free numeric,
        ratio float8, day date, stamp timestamp, instant timestamptz);
      INSERT INTO sales VALUES
        (1, 7, 300, 3, 19.99, 1.5, 2.675, '2025-01-31', '2025-01-31 23:30', '2025-01-31 23:30+00'),
        (2, -7, 2, 5000000000, -2.50, 2, -2.5, '2025-02-01', '2025-02-01 00:00', '2025-02-01 01:00+03'),
        (3, 0, 0, 11, 0.05, 0, 1.005, '2024-02-29', '2024-02-29 12:00', '2024-02-29 12:00+00'),
        (4, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
        (5, 2, 1, -9, 2.50, 10, 'NaN', '2025-12-31', '2025-12-31 00:00', '2025-12-31 00:00+00');
      """;

  private static TestGateway gateway;
  private static Connection ana;
  private static Spark spark;
  private static TestTrino trino;
  private static int views;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException, SQLException {
    gateway =
        TestGateway.start(
            folder,
            """
            data-dir: .
            users:
              ana: {password: %1$s, admin: true}
              bot:
                password: %1$s
                guards:
                  masks: [{column: lake.public.people.name, with: redact}]
                  row-filters: [{table: lake.public.people, where: "id = 1"}]
            """
                .formatted(TestGateway.PASSWORD));
    spark = new Spark("lake", folder.resolve("catalogs/lake"));
    ana = gateway.connect();
    execute(ana, LAKE);
    trino = TestTrino.attach("lake", folder.resolve("catalogs/lake"));
    spark.sql("USE public");
  }

  @AfterAll
  static void stop() throws SQLException {
    spark.close();
    trino.close();
    ana.close();
    gateway.close();
  }

  static Stream<Arguments> cases() throws IOException {
    return Resources.readLines(
            Resources.getResource(ForeignViewsTest.class, "foreign-views.txt"),
            StandardCharsets.UTF_8)
        .stream()
        .filter(line -> !line.startsWith("#"))
        .map(line -> line.split(" ", 2))
        .flatMap(
            parts ->
                Stream.of("trino", "spark")
                    .filter(engine -> parts[0].equals("both") || parts[0].equals(engine))
                    .map(engine -> Arguments.of(engine, parts[1])));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void givesTheEnginesAnswerOrNone(String engine, String query) throws SQLException {
    String view = "public.v" + ++views;
    run(engine, "CREATE VIEW " + view + " AS " + query.replaceFirst("^! ", ""));

    if (query.startsWith("!")) {
      assertFails(ana, "SELECT * FROM " + view, "0A000", "written for " + engine);
    } else {
      assertThat(answer(view))
          .isNotEmpty()
          .containsExactlyInAnyOrderElementsOf(run(engine, "SELECT * FROM " + view));
    }
  }

  @Test
  void areListedGuardedAndDropped() throws SQLException {
    execute(ana, "CREATE SCHEMA theirs");
    run("spark", "CREATE VIEW theirs.by_spark (k, who) AS SELECT id, name FROM people");
    run(
        "trino",
        "CREATE VIEW theirs.by_trino COMMENT 'Names' AS SELECT k, who FROM (SELECT id, name FROM public.people) t (k, who)");
    execute(
        ana, "CREATE VIEW theirs.ours AS TABLE theirs.by_spark UNION ALL TABLE theirs.by_trino");

    assertThat(
            rows(
                ana,
                "SELECT table_name, column_name, is_nullable FROM information_schema.columns WHERE table_schema = 'theirs' AND table_name LIKE 'by%'"))
        .containsExactlyInAnyOrder(
            "by_spark|k|YES", "by_spark|who|YES", "by_trino|k|YES", "by_trino|who|YES");
    assertThat(rows(ana, "SELECT obj_description('theirs.by_trino'::regclass)"))
        .containsExactly("Names");
    try (Connection bot = gateway.connect("bot", "lakegate")) {
      assertThat(rows(bot, "TABLE theirs.ours")).containsExactly("1|***", "1|***");
    }
    execute(
        ana,
        "COMMENT ON COLUMN theirs.by_spark.k IS 'Key'",
        "ALTER VIEW theirs.by_spark RENAME TO moved");
    assertThat(run("spark", "SELECT who FROM theirs.moved WHERE k = 1")).containsExactly("ada");

    execute(ana, "DROP SCHEMA theirs CASCADE");
    assertThat(run("trino", "SHOW SCHEMAS")).doesNotContain("theirs");
  }

  private static List<String> run(String engine, String sql) {
    return engine.equals("spark")
        ? spark.sql(sql)
        : trino.runIn("public", sql).stream()
            .map(
                row ->
                    row.stream().map(each -> Objects.toString(each, "NULL")).collect(joining("|")))
            .toList();
  }

  /** Values as Java prints them, as the engines' are. */
  private static List<String> answer(String view) throws SQLException {
    try (Statement statement = ana.createStatement();
        ResultSet result = statement.executeQuery("SELECT * FROM " + view)) {
      List<String> rows = new ArrayList<>();
      while (result.next()) {
        StringJoiner row = new StringJoiner("|");
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          row.add(Objects.toString(result.getObject(i), "NULL"));
        }
        rows.add(row.toString());
      }
      return rows;
    }
  }
}
