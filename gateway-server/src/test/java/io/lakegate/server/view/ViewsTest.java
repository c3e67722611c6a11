package io.lakegate.server.view;

import static io.lakegate.server.TestGateway.assertFails;
import static io.lakegate.server.TestGateway.execute;
import static io.lakegate.server.TestGateway.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.server.TestGateway;
import io.lakegate.server.mysql.MysqlDriver;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Views that are made here. Each test has the schema {@code v} to itself. */
class ViewsTest {
  private static final String CONFIG =
      """
      result-cache: {enabled: true}
      users:
        ana: {password: %1$s, admin: true}
        cy: {password: %1$s}
        bot:
          password: %1$s
          guards:
            tables: {deny: [lake.public.secrets, lake.v.denied]}
            row-filters:
              - {table: lake.public.people, where: "id < 3"}
              - {table: lake.v.filtered, where: "id = 1"}
            masks:
              - {column: email, with: hash}
              - {column: lake.public.people.ssn, with: exclude}
              - {column: lake.v.masked.name, with: last4}
      routing-rules:
        - {name: closed, when: {table: "lake.v.closed*", statement: select, user: [bot, cy]}, deny: not this one}
      """;

  private static TestGateway gateway;
  private static Connection bot;
  private Connection ana;

  @BeforeAll
  static void start(@TempDir Path folder) throws SQLException {
    gateway = TestGateway.start(folder, CONFIG.formatted(TestGateway.PASSWORD));
    try (Connection admin = gateway.connect()) {
      execute(
          admin,
          "CREATE TABLE people (id int, name text, email text, ssn int)",
          "INSERT INTO people VALUES (1, 'Ada', 'ada@example.com', 11), (2, 'Bob', NULL, 22), (3, 'Eve', 'eve@example.com', 33)",
          "CREATE TABLE secrets (word text)");
    }
    bot = gateway.connect("bot", "lakegate");
  }

  @AfterAll
  static void stop() throws SQLException {
    bot.close();
    gateway.close();
  }

  @BeforeEach
  void connect() throws SQLException {
    ana = gateway.connect();
    execute(ana, "CREATE SCHEMA v", "SET search_path = v, public");
  }

  @AfterEach
  void disconnect() throws SQLException {
    execute(ana, "DROP SCHEMA v CASCADE");
    ana.close();
  }

  @Test
  void keepsItsMeaningWhateverChangesAroundIt() throws SQLException {
    execute(
        ana,
        "CREATE TABLE extra AS SELECT 1 AS id, 'x' AS tag",
        "SET timezone = 'Asia/Tokyo'",
        "CREATE VIEW joined (k) AS SELECT *, '2025-01-01'::timestamptz AS at FROM extra NATURAL JOIN (SELECT id, name FROM people) p",
        "SET timezone = 'UTC'",
        "DROP TABLE extra",
        "CREATE TABLE extra AS SELECT 'no match' AS name, 'y' AS tag, 2 AS id",
        "CREATE TABLE v.people (id int)");

    assertThat(rows(ana, "WITH extra AS (SELECT 1) SELECT v.joined.k, * FROM joined"))
        .containsExactly("2|2|y|Bob|2024-12-31 15:00:00+00");
  }

  @Test
  void failsOnlyIfItUsesWhatHasGone() throws SQLException {
    execute(
        ana,
        "CREATE TABLE t AS SELECT 1 AS a, 2 AS b",
        "CREATE VIEW narrow AS WITH source AS (SELECT * FROM t) SELECT a FROM source",
        "CREATE VIEW wide AS SELECT id FROM (SELECT 1 AS id, 5 AS b) o WHERE EXISTS (SELECT FROM t WHERE b = 5)",
        "DROP TABLE t");
    assertFails(ana, "TABLE narrow", "42P01", "view \"narrow\"", "v.t");

    execute(ana, "CREATE TABLE t AS SELECT 7 AS a");
    assertThat(rows(ana, "TABLE narrow")).containsExactly("7");
    assertFails(ana, "TABLE wide", "42703", "column \"b\" of \"t\" no longer exists");
  }

  @Test
  void readsOnlyTheFilesAndColumnsThatAreUsed() throws SQLException {
    execute(
        ana,
        "CREATE TABLE t AS SELECT n, md5(n::text) AS wide FROM generate_series(1, 1000) n",
        "INSERT INTO t SELECT n + 1000, wide FROM t",
        "CREATE VIEW staged AS WITH source AS (TABLE t) SELECT *, length(wide) FROM source");

    assertThat(rows(ana, "EXPLAIN ROUTE SELECT n FROM staged WHERE n > 1500"))
        .isEqualTo(rows(ana, "EXPLAIN ROUTE SELECT n FROM t WHERE n > 1500"))
        .isNotEqualTo(rows(ana, "EXPLAIN ROUTE SELECT n FROM t"))
        .isNotEqualTo(rows(ana, "EXPLAIN ROUTE SELECT * FROM t WHERE n > 1500"));
  }

  @Test
  void cachesNoticeANewDefinition() throws SQLException {
    execute(
        ana,
        "CREATE VIEW inner_one AS SELECT id, id AS n FROM people",
        "CREATE VIEW outer_one AS TABLE inner_one");
    try (PreparedStatement query = ana.prepareStatement("SELECT n FROM outer_one WHERE id = ?")) {
      query.setInt(1, 2);
      for (int factor = 1; factor <= 3; factor++) {
        execute(
            ana,
            "CREATE OR REPLACE VIEW inner_one AS SELECT id, id * " + factor + " AS n FROM people");
        for (int again = 0; again < 3; again++) {
          assertThat(rows(query.executeQuery())).containsExactly("" + 2 * factor);
          assertThat(rows(ana, "SELECT max(n) FROM outer_one")).containsExactly("" + 3 * factor);
        }
      }
    }
  }

  @Test
  void refusesWhatCannotWork() throws SQLException {
    execute(ana, "CREATE VIEW a AS SELECT 1 AS n", "CREATE VIEW b AS TABLE a");

    assertFails(ana, "CREATE VIEW a AS SELECT 2", "42P07");
    assertFails(ana, "CREATE TABLE a (n int)", "42P07");
    assertFails(ana, "CREATE OR REPLACE VIEW public.people AS SELECT 2", "42809");
    assertFails(ana, "CREATE OR REPLACE VIEW a AS SELECT 1 AS m", "42P16", "change name");
    assertFails(ana, "CREATE OR REPLACE VIEW a AS SELECT 'x' AS n", "42P16", "data type");
    assertFails(ana, "CREATE OR REPLACE VIEW a AS TABLE b", "42P17", "itself");
    assertFails(ana, "CREATE VIEW c AS SELECT 1 AS n, 2 AS n", "42701");
    assertFails(ana, "CREATE VIEW c (x, y) AS SELECT 1", "42601");
    assertFails(ana, "CREATE VIEW c AS SELECT nope FROM a", "42703", "Position: 25");
    assertFails(ana, "CREATE VIEW c AS TABLE a WITH CHECK OPTION", "0A000");
    assertFails(ana, "CREATE VIEW system.c AS SELECT 1", "42501");
    assertFails(ana, "INSERT INTO a VALUES (1)", "0A000", "is a view");
    assertFails(ana, "SELECT * FROM a FOR VERSION AS OF 1", "42809");
    assertFails(ana, "DROP TABLE IF EXISTS a", "42809");
    assertFails(ana, "DROP VIEW a, people", "42809");
    assertFails(ana, "DROP VIEW a, nope", "42P01");
    assertFails(ana, "DROP SCHEMA v", "2BP01");
    execute(
        ana,
        "ALTER VIEW b RENAME TO c",
        "CREATE VIEW b AS TABLE c",
        "DROP VIEW IF EXISTS a, nope",
        "ALTER VIEW b RENAME TO a");
    assertFails(ana, "TABLE a", "42P17", "itself");
  }

  @Test
  void limitsDepthAndGrowth() throws SQLException {
    execute(ana, "BEGIN", "CREATE VIEW d1 AS SELECT 1 AS n");
    for (int depth = 2; depth <= 64; depth++) {
      execute(ana, "CREATE VIEW d%d AS SELECT n + 1 AS n FROM d%d".formatted(depth, depth - 1));
    }
    assertThat(rows(ana, "TABLE d64")).containsExactly("64");
    execute(ana, "SAVEPOINT deep");
    assertFails(ana, "CREATE VIEW d65 AS TABLE d64", "54001");
    execute(ana, "ROLLBACK TO deep");
    assertFails(ana, "TABLE d64" + " UNION ALL TABLE d64".repeat(200), "54001", "views");
    execute(ana, "ROLLBACK");
  }

  @Test
  void isListedRenamedAndCommented() throws SQLException {
    execute(
        ana,
        "CREATE RECURSIVE VIEW up (n) AS VALUES (1) UNION ALL SELECT n + 1 FROM up WHERE n < 3",
        "CREATE VIEW old AS SELECT name::varchar(8), interval '1 day' AS span FROM people",
        "COMMENT ON VIEW old IS 'Names'",
        "COMMENT ON COLUMN old.name IS 'Short'",
        "ALTER TABLE old RENAME TO names",
        "ALTER TABLE names RENAME COLUMN span TO gap",
        "CREATE OR REPLACE VIEW names AS SELECT name::varchar(8), interval '2 days' AS gap, id FROM people");

    assertThat(rows(ana, "SELECT sum(n) FROM up")).containsExactly("6");
    assertThat(rows(ana.getMetaData().getTables(null, "v", "n%", new String[] {"VIEW"})))
        .singleElement()
        .asString()
        .contains("|v|names|VIEW|Names|");
    assertThat(
            rows(
                ana,
                "SELECT attname, format_type(atttypid, atttypmod), col_description(attrelid, attnum) FROM pg_attribute WHERE attrelid = 'names'::regclass ORDER BY attnum"))
        .containsExactly("name|character varying(8)|Short", "gap|interval|null", "id|integer|null");
    assertThat(
            rows(
                ana,
                "SELECT pg_get_viewdef('names'::regclass, true) UNION SELECT definition FROM pg_views WHERE viewname = 'names' UNION SELECT view_definition FROM information_schema.views WHERE table_name = 'names'"))
        .containsExactly("SELECT name::varchar(8), interval '2 days' AS gap, id FROM people;");
  }

  @Test
  void changesWithItsTransaction() throws SQLException {
    execute(
        ana,
        "CREATE VIEW kept AS SELECT 1 AS n",
        "BEGIN",
        "CREATE OR REPLACE VIEW kept AS SELECT 2 AS n",
        "CREATE VIEW fresh AS TABLE kept");
    assertThat(rows(ana, "TABLE fresh")).containsExactly("2");
    assertThat(rows(bot, "TABLE v.kept")).containsExactly("1");
    execute(ana, "DROP VIEW kept", "ROLLBACK");

    assertThat(rows(ana, "SELECT n, to_regclass('fresh') FROM kept")).containsExactly("1|null");
  }

  @Test
  void isReadUnderTheReadersGuards() throws SQLException {
    execute(
        ana,
        "CREATE VIEW everything AS SELECT *, ssn + 1 AS next FROM people WHERE email <> 'x' OR true",
        "CREATE VIEW renamed (k, contact) AS SELECT id, email FROM everything",
        "CREATE VIEW chosen AS SELECT id FROM people WHERE ssn = 11",
        "CREATE VIEW peeking AS TABLE secrets",
        "CREATE VIEW denied AS SELECT 1",
        "CREATE VIEW closed AS SELECT id FROM people",
        "CREATE VIEW filtered AS SELECT id FROM people",
        "CREATE VIEW masked AS SELECT id, name FROM people");

    assertThat(rows(bot, "TABLE v.everything")).isEqualTo(rows(bot, "TABLE people")).hasSize(2);
    assertThat(rows(bot, "TABLE v.renamed")).isEqualTo(rows(bot, "SELECT id, email FROM people"));
    assertThat(rows(bot, "SELECT k FROM v.renamed WHERE contact LIKE 'ada%'")).isEmpty();
    assertThat(
            rows(bot, "SELECT p.id, m.name FROM people p LEFT JOIN v.masked m ON m.id = p.id + 1"))
        .containsExactlyInAnyOrder("1|***", "2|null");
    assertFails(bot, "SELECT next FROM v.everything", "42703");
    assertFails(bot, "TABLE v.chosen", "42501");
    assertFails(bot, "TABLE v.filtered", "42501", "row filter");
    assertFails(bot, "TABLE v.peeking", "42P01", "your guards");
    assertFails(bot, "TABLE v.denied", "42P01");
    assertFails(bot, "CREATE OR REPLACE VIEW v.denied AS SELECT 2", "42501");
    assertFails(bot, "DROP SCHEMA v CASCADE", "42501");
    assertFails(bot, "TABLE v.closed", "42501", "not this one");
    execute(ana, "CREATE TABLE closed_too (id int)");
    try (Connection cy = gateway.connect("cy", "lakegate")) {
      assertFails(cy, "ALTER VIEW v.closed RENAME TO opened", "42501", "not this one");
      assertFails(cy, "ALTER TABLE v.closed_too SET SCHEMA public", "42501", "not this one");
      execute(cy, "ALTER TABLE v.closed_too RENAME TO closed_still");
    }
    assertThat(
            rows(
                bot,
                "SELECT column_name FROM information_schema.columns WHERE table_name IN ('everything', 'peeking', 'denied')"))
        .containsExactlyInAnyOrder("id", "name", "email");
    assertThat(rows(bot, "SELECT DISTINCT definition FROM pg_views WHERE schemaname = 'v'"))
        .containsExactly("null");

    execute(
        bot,
        "CREATE VIEW v.mine AS TABLE people",
        "CREATE TABLE v.copied AS SELECT contact FROM v.renamed");
    assertThat(rows(ana, "SELECT * FROM mine WHERE id = 3"))
        .containsExactly("3|Eve|eve@example.com");
    assertThat(rows(ana, "SELECT max(length(contact)), count(*) FROM copied"))
        .containsExactly("64|2");
  }

  @Test
  void hasTheMeaningOfItsOwnDialect() throws SQLException {
    execute(
        ana,
        "CREATE VIEW by_postgres AS SELECT 7 / 2 AS half, name || '!' AS \"Loud\" FROM people WHERE id = 1");
    try (Connection mysql = MysqlDriver.CONNECTOR_J.connect(gateway, "v")) {
      execute(
          mysql,
          "CREATE ALGORITHM = MERGE DEFINER = `root`@`localhost` SQL SECURITY INVOKER VIEW first AS SELECT 1",
          "SET sql_mode = 'PIPES_AS_CONCAT'",
          "ALTER VIEW first (half, label) AS SELECT 7 / 2, \"n\" || ID FROM public.people ORDER BY email LIMIT 1",
          "SET sql_mode = ''",
          "RENAME TABLE first TO by_mysql",
          "DROP TABLE IF EXISTS by_mysql",
          "UNLOCK TABLES");

      String both = "SELECT * FROM by_postgres, by_mysql";
      assertThat(rows(mysql, both)).isEqualTo(rows(ana, both)).containsExactly("3|Ada!|3.5000|n2");
      assertThat(rows(mysql, "SHOW FULL TABLES"))
          .containsExactly("by_mysql|VIEW", "by_postgres|VIEW");
      assertThat(rows(mysql, "SHOW CREATE VIEW by_mysql"))
          .isEqualTo(rows(mysql, "SHOW CREATE TABLE by_mysql"))
          .singleElement()
          .asString()
          .contains("VIEW `by_mysql` (`half`, `label`) AS SELECT 7 / 2");
      assertThat(
              rows(
                  mysql,
                  "SELECT TABLE_NAME, SECURITY_TYPE FROM information_schema.VIEWS WHERE TABLE_NAME LIKE '%mysql'"))
          .containsExactly("by_mysql|INVOKER");
      assertFails(mysql, "CREATE VIEW c AS SELECT @x", "42000");
    }
  }

  @Test
  void aTemporaryViewBelongsToItsSession() throws SQLException {
    execute(
        ana,
        "CREATE TEMP TABLE ids AS SELECT 2 AS id",
        "CREATE TEMP VIEW people AS SELECT name FROM people JOIN ids USING (id)");
    assertThat(rows(ana, "TABLE people")).containsExactly("Bob");
    assertThat(rows(ana, "SELECT relname FROM pg_class WHERE relnamespace = pg_my_temp_schema()"))
        .containsExactlyInAnyOrder("ids", "people");
    assertFails(ana, "CREATE VIEW lasting AS TABLE people", "0A000", "temporary");
    assertFails(bot, "TABLE pg_temp.people", "42P01");

    execute(bot, "CREATE TEMP VIEW mine AS TABLE people");
    assertThat(rows(bot, "TABLE mine")).isEqualTo(rows(bot, "TABLE people")).hasSize(2);
    execute(bot, "DISCARD ALL");
    assertFails(bot, "TABLE mine", "42P01");
  }
}
