package io.lakegate.server.privacy;

import static io.lakegate.server.TestGateway.assertFails;
import static io.lakegate.server.TestGateway.execute;
import static io.lakegate.server.TestGateway.rows;
import static io.lakegate.server.privacy.GuardedGateway.ADDRESS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.read.ListAppender;
import io.lakegate.api.table.MaskKey;
import io.lakegate.lake.catalog.LocalFiles;
import io.lakegate.server.TestApi;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;

/** Everything but a table's rows that could tell about what is hidden. */
class SideDoorsTest {
  @TempDir static Path folder;
  private static GuardedGateway lake;
  private static Connection admin;
  private static Connection bot;
  private static Connection guardedAdmin;

  @BeforeAll
  static void start() throws SQLException {
    lake = GuardedGateway.onDuckDb(folder);
    admin = lake.gateway().connect();
    bot = lake.gateway().connect("bot", "guarded");
    guardedAdmin = lake.gateway().connect("eve", "guarded");
    execute(
        admin,
        "CREATE SCHEMA hr",
        "CREATE TABLE hr.payroll (id int, date_of_birth date, has_email boolean)",
        "CREATE TABLE secrets (id int)",
        "CREATE TABLE accounts_odd (id int)",
        "CREATE TABLE people_split (id int, email text) PARTITIONED BY (email)",
        "INSERT INTO people_split VALUES (1, '" + ADDRESS + "')");
  }

  @AfterAll
  static void stop() throws SQLException {
    for (Connection connection : List.of(admin, bot, guardedAdmin)) {
      connection.close();
    }
    lake.close();
  }

  @Test
  void catalogsListOnlyWhatIsVisible() throws SQLException {
    assertThat(rows(bot, "SELECT relname FROM pg_class"))
        .contains("people")
        .doesNotContain("payroll", "secrets");
    assertThat(rows(bot, "SELECT schema_name FROM information_schema.schemata"))
        .contains("public")
        .doesNotContain("hr");
    assertThat(
            rows(
                bot,
                "SELECT column_name, data_type FROM information_schema.columns WHERE table_name = 'people' ORDER BY ordinal_position"))
        .containsExactly(
            "id|integer", "name|text", "email|text", "phone|text", "salary|integer", "card|text");
    assertThat(rows(bot, "SELECT reltuples, relpages FROM pg_class WHERE relname = 'accounts'"))
        .containsExactly("-1|0");
    assertThat(rows(bot, "SELECT has_table_privilege('people', 'insert'), to_regclass('secrets')"))
        .containsExactly("f|null");
    assertThat(rows(bot, "SHOW CREATE TABLE public.people_split"))
        .containsExactly(
            "CREATE TABLE public.people_split (\n  id integer,\n  email text\n)\nPARTITIONED BY (email)");
    String oid = rows(admin, "SELECT 'secrets'::regclass::oid").get(0);
    assertThat(rows(bot, "SELECT attname FROM pg_attribute WHERE attrelid = " + oid)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM hr.%s",
        "SELECT * FROM hr.%s.files",
        "INSERT INTO hr.%s VALUES (1)",
        "CREATE TABLE hr.%s (id int)",
        "DROP TABLE IF EXISTS hr.%s",
        "EXPLAIN ROUTE SELECT * FROM hr.%s",
        "SELECT 'hr.%s'::regclass",
        "SHOW CREATE TABLE hr.%s",
        "CALL system.rewrite_data_files('hr.%s')",
        "CALL system.expire_snapshots(\"TABLE\" => 'lake.hr.%s')"
      })
  void aHiddenTableFailsAsAMissingOneDoes(String sql) {
    assertThat(catchThrowable(() -> execute(guardedAdmin, sql.formatted("payroll"))))
        .hasMessage(
            catchThrowable(() -> execute(guardedAdmin, sql.formatted("nothing")))
                .getMessage()
                .replace("nothing", "payroll"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "INSERT INTO people (id) VALUES (2)",
        "UPDATE people SET id = 2 WHERE email LIKE 'a%'",
        "DELETE FROM accounts WHERE id = 3",
        "UPDATE people SET id = id RETURNING email",
        "WITH x AS (SELECT 1) DELETE FROM accounts RETURNING *",
        "INSERT INTO accounts (id) VALUES (3) ON CONFLICT DO NOTHING RETURNING id",
        "TRUNCATE orders, accounts",
        "MERGE INTO accounts USING orders ON true WHEN MATCHED THEN DELETE",
        "ALTER TABLE people RENAME COLUMN email TO free",
        "DROP TABLE accounts",
        "DROP TABLE IF EXISTS public.secrets",
        "DROP SCHEMA public CASCADE",
        "DROP SCHEMA hr CASCADE",
        "CREATE TABLE guess WITH ('lakegate.tags.x' = 'pii') AS SELECT 'Zoë' AS x",
        "CALL system.rewrite_data_files(table => 'public.people', strategy => 'sort', sort_order => 'ssn')",
        "CALL system.register_table('public.again', 'file:/anywhere.metadata.json')",
        "SELECT * FROM people_split.files",
        "SELECT * FROM people_split.partitions",
        "SELECT * FROM people_split.manifests",
        "SELECT count(*) FROM accounts.files"
      })
  void whatWouldTellIsRefused(String sql) {
    assertFails(guardedAdmin, sql, "42501");
  }

  @Test
  void tablesThatAreSeenInFullCanBeChanged() throws SQLException {
    execute(
        guardedAdmin,
        "CREATE TABLE scratch (id int)",
        "INSERT INTO scratch VALUES (1)",
        "CALL system.rewrite_data_files('public.scratch')");
    assertThat(rows(guardedAdmin, "SELECT count(lower_bounds) FROM scratch.files"))
        .containsExactly("1");
    execute(guardedAdmin, "DROP TABLE scratch");
  }

  @Test
  void metadataTablesKeepWhatIsHarmless() throws SQLException {
    assertThat(rows(admin, "SELECT * FROM people.files").get(0)).contains("alice@", "91234");
    assertThat(rows(bot, "SELECT * FROM people.files").get(0))
        .doesNotContain("alice", "616c696365", "078-05", "91234", "ssn");
    assertThat(
            rows(
                bot,
                "SELECT record_count, ((readable_metrics).id).upper_bound, upper_bounds FROM people.files"))
        .containsExactly("1|1|null");
    assertThat(rows(bot, "SELECT record_count FROM people.partitions")).containsExactly("1");
    assertThat(rows(bot, "SELECT added_data_files_count FROM people.manifests"))
        .containsExactly("1");
    assertThat(rows(bot, "SELECT DISTINCT operation, summary FROM accounts.snapshots"))
        .containsExactly("append|null");
  }

  @Test
  void estimatesDoNotFollowHiddenValues() throws SQLException {
    String explain = "EXPLAIN ROUTE SELECT id FROM ";
    assertThat(filesOf(admin, explain + "people WHERE email > 'b'")).isEqualTo("0");
    assertThat(filesOf(bot, explain + "people WHERE email > 'b' AND salary = 1")).isEqualTo("1");
    assertThat(filesOf(bot, explain + "people WHERE id = 2")).isEqualTo("0");
    assertThat(rows(bot, explain + "accounts WHERE id = 5"))
        .containsExactly(
            "local|t|a row filter hides the estimate|lookup|null|null|null|null|null|null");

    rows(bot, "SELECT 'probe' FROM accounts WHERE id = 5");
    String figures = "SELECT files FROM system.queries WHERE sql LIKE 'SELECT ''probe%'";
    assertThat(rows(bot, figures)).containsExactly("null");
    assertThat(rows(admin, figures)).containsExactly("1");
  }

  private static String filesOf(Connection connection, String explain) throws SQLException {
    return rows(connection, explain).get(0).split("\\|")[4];
  }

  @Test
  void aMaskedScanReadsOnlyTheColumnsThatAreUsed() throws SQLException {
    assertThat(rows(bot, "EXPLAIN ROUTE SELECT id, email FROM people").get(0).split("\\|")[5])
        .isEqualTo(rows(admin, "EXPLAIN ROUTE SELECT id FROM people").get(0).split("\\|")[5]);
  }

  @Test
  void systemTablesShowNeitherOtherUsersNorHiddenTables() throws SQLException {
    assertThat(rows(guardedAdmin, "SELECT 1 FROM system.queries WHERE user_name <> 'eve'"))
        .isEmpty();
    assertThat(rows(guardedAdmin, "SELECT * FROM system.guard_rules")).isEmpty();
    assertFails(guardedAdmin, "SELECT * FROM system.audit", "42501");
    TestApi.as("eve", lake.gateway()).refused(403, "GET", "/api/v1/audit", "");
    String health = "SELECT table_name FROM system.table_health";
    assertThat(rows(admin, health)).contains("payroll", "accounts");
    assertThat(rows(bot, health)).contains("people").doesNotContain("payroll", "accounts");
    execute(admin, "CALL system.rewrite_manifests('public.people_split')");
    assertThat(rows(bot, "SELECT 1 FROM system.maintenance_events WHERE table_name LIKE 'people%'"))
        .isEmpty();
  }

  @Test
  void constantsThatMeetMaskedColumnsAreNotStored() throws Exception {
    for (Connection connection : List.of(admin, bot)) {
      execute(
          connection,
          "SELECT 1 FROM people WHERE email = 'needle-1' AND id = 77",
          "SELECT email = 'needle-2' FROM people",
          "SELECT 1 FROM people p(a, b, c) WHERE c LIKE 'needle-3%'",
          "SELECT 1 FROM people JOIN accounts ON code = email WHERE code = 'needle-4'",
          "SELECT 1 FROM people WHERE salary = 8675309 /* needle-5 */",
          "PREPARE find AS SELECT 1 FROM people WHERE email = $1",
          "EXECUTE find('needle-6')");
      try (PreparedStatement find =
          connection.prepareStatement("SELECT 1 FROM people WHERE email = ?")) {
        find.setString(1, "needle-7");
        find.execute();
      }
      assertFails(connection, "SELECT 1 FROM peple WHERE email = 'needle-8'", "42P01");
      assertFails(connection, "SELECT 1 FROM people WHERE email = 'needle-9' AND", "42601");
    }
    execute(
        admin,
        "CALL system.rewrite_data_files(table => 'public.people', where => 'email = ''needle-10''')",
        "SELECT * FROM people WHERE id = 78");

    assertThat(rows(admin, "SELECT sql FROM system.queries"))
        .contains(
            "SELECT ? FROM people WHERE email = ? AND id = ?",
            "SELECT * FROM people WHERE id = 78");
    assertThat(stateFiles()).contains("id = 78").doesNotContain("needle", "8675309", ADDRESS);
  }

  private static String stateFiles() throws Exception {
    StringBuilder text = new StringBuilder();
    try (Stream<Path> files = Files.list(folder.resolve("data"))) {
      for (Path file :
          files.filter(each -> each.toString().matches(".*state.db(-wal)?")).toList()) {
        text.append(Files.readString(file, StandardCharsets.ISO_8859_1));
      }
    }
    return text.toString();
  }

  @Test
  void aFailedReadLogsNeitherPathsNorTheKey() throws Exception {
    execute(
        admin,
        "CREATE TABLE people_lost (email text, x text) PARTITIONED BY (email) WITH ('lakegate.tags.x' = 'pii')",
        "INSERT INTO people_lost VALUES ('alice', 'x')");
    Path file = LocalFiles.path(rows(admin, "SELECT file_path FROM people_lost.files").get(0));
    Files.writeString(file, "damaged");
    ListAppender<ILoggingEvent> log = new ListAppender<>();
    Logger root = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
    log.start();
    root.addAppender(log);
    Throwable error = catchThrowable(() -> rows(bot, "SELECT x FROM people_lost"));
    root.detachAppender(log);

    String pad = HexFormat.of().formatHex(new MaskKey(GuardedGateway.KEY).outerPad(), 0, 8);
    assertThat(error).hasMessageNotContaining("alice");
    assertThat(log.list)
        .isNotEmpty()
        .map(
            event ->
                event.getFormattedMessage()
                    + ThrowableProxyUtil.asString(event.getThrowableProxy()))
        .allSatisfy(line -> assertThat(line).doesNotContain("alice", pad));
    rows(admin, "SELECT 1 FROM system.queries");
    assertThat(stateFiles()).doesNotContain(pad, GuardedGateway.KEY);
  }

  @Test
  void theAdminLearnsOfIdleRulesAndLikelyPersonalData() throws SQLException {
    assertThat(
            rows(admin, "SELECT rule, problem FROM system.guard_rules WHERE source = 'groups.eu'"))
        .contains(
            "column lake.public.people.e_mail with hash|matches no column",
            "column lake.public.orders.buyer with hash|null",
            "lake.public.accounts* where region ~ 'EU'|refuses every read of lake.public.accounts_odd: column \"region\" does not exist");
    assertFails(bot, "SELECT * FROM accounts_odd", "42501", "row filter");
    assertThat(rows(admin, "SELECT table_name, column_name, mask FROM system.pii_suggestions"))
        .containsExactly("payroll|date_of_birth|null");
  }
}
