package io.lakegate.server.pipeline;

import static io.lakegate.server.TestGateway.assertFails;
import static io.lakegate.server.TestGateway.execute;
import static io.lakegate.server.TestGateway.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakegate.api.table.TableName;
import io.lakegate.server.TestApi;
import io.lakegate.server.TestGateway;
import java.io.StringWriter;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;

/** The read-only guard, the cost guard and the audit trail, as a client meets them. */
class CostLimitsTest {
  private static final String CONFIG =
      """
      engines:
        local: {memory: 256 MB}
        dear: {memory: 64 MB, price: {per-tb: 1, minimum-billed: 1 TB}}
      endpoints:
        lakegate: {engines: [local]}
        reader: {engines: [local], guards: {read-only: true}}
        capped: {engines: [local], guards: {max-scan: 30 KB}}
        short: {engines: [local], guards: {max-rows: 2}}
        long: {engines: [local], guards: {max-rows: 3000}}
        priced: {engines: [dear, local], guards: {max-cost: 0.5}}
        paid: {engines: [dear], guards: {budgets: [{cost: 2.5, per: 1d}]}}
        metered: {engines: [local], guards: {budgets: [{scan: 50 KB, per: 1h}]}}
        filtered:
          engines: [local]
          guards:
            max-scan: 30 KB
            masks: [{column: lake.public.events.id, with: hash}]
            row-filters: [{table: lake.public.events, where: "day < 3"}]
      groups:
        bots: {guards: {max-rate: {queries: 2, per: 1h}}}
      users:
        ana: {password: correct horse, admin: true}
        bob: {password: correct horse}
        bot: {password: correct horse, groups: [bots]}
      routing-rules:
        - {name: first, when: {endpoint: priced}, engines: [dear]}
      """;

  /** Each of the four days holds about 20 KB of notes. */
  private static final String EVENTS =
      "SELECT i AS id, i % 4 AS day, md5(i::text) AS note FROM generate_series(1, 4400) i";

  private static final String ALL_NOTES = "SELECT max(note) FROM events";
  private static final String ONE_DAY = ALL_NOTES + " WHERE day = 1";

  private static TestGateway gateway;
  private static Connection ana;

  @BeforeAll
  static void start(@TempDir Path folder) throws SQLException {
    gateway = TestGateway.start(folder, CONFIG);
    ana = gateway.connect();
    execute(
        ana,
        "CREATE TABLE orders AS SELECT i AS id, i * 10 AS amount FROM generate_series(1, 5) i",
        "CREATE TABLE events (id int, day int, note text) PARTITIONED BY (day)",
        "INSERT INTO events " + EVENTS);
    gateway
        .gateway()
        .lakehouse()
        .load(new TableName("lake", "public", "events"))
        .orElseThrow()
        .replaceSortOrder()
        .asc("id")
        .commit();
  }

  @AfterAll
  static void stop() throws SQLException {
    ana.close();
    gateway.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT 1; COMMIT; DELETE FROM orders",
        "BEGIN READ WRITE; INSERT INTO orders VALUES (6, 0)",
        "SET default_transaction_read_only = off; DROP TABLE orders",
        "WITH d AS (DELETE FROM orders RETURNING id) SELECT * FROM d",
        "WITH s AS (SELECT 6, 0) INSERT INTO orders SELECT * FROM s",
        "EXPLAIN ANALYZE UPDATE orders SET amount = 0",
        "EXPLAIN (ANALYZE) INSERT INTO orders VALUES (6, 0)",
        "PREPARE p AS INSERT INTO orders VALUES (6, 0); EXECUTE p",
        "DECLARE c CURSOR WITH HOLD FOR INSERT INTO orders VALUES (6, 0)",
        "COPY (INSERT INTO orders VALUES (6, 0)) TO STDOUT",
        "COPY orders FROM STDIN",
        "COPY orders TO 'orders.csv'",
        "SELECT id INTO backup FROM orders",
        "SELECT id FROM orders INTO OUTFILE 'orders.csv'",
        "CREATE TABLE backup AS SELECT id FROM orders",
        "/* nightly */ DELETE FROM orders",
        "-- nightly\rTRUNCATE orders",
        "MERGE INTO orders USING events e ON e.id = orders.id WHEN MATCHED THEN DELETE",
        "ALTER TABLE orders DROP COLUMN amount",
        "DROP SCHEMA public CASCADE",
        "CALL system.expire_snapshots(table => 'public.orders')",
        "SELECT * FROM read_csv('x.csv')",
        "SELECT * FROM 'x.csv'",
        "SET memory_limit = '900GB'",
        "ATTACH 'other.db'",
        "INSTALL httpfs",
        "not sql at all",
        "SELECT SYSTEM$CANCEL_ALL_QUERIES(1)",
        "SELECT nextval('ids')"
      })
  void readOnlyRefusesAndAuditsEvenAnAdmin(String sql) throws SQLException {
    for (String mode : List.of("simple", "extended")) {
      String mark = mode + sql.hashCode();
      try (Connection reader =
          gateway.connect("ana", "reader?preferQueryMode=" + mode + "&ApplicationName=" + mark)) {
        assertThatThrownBy(() -> execute(reader, sql)).isInstanceOf(SQLException.class);
      }
      JsonNode last = TestApi.as("ana", gateway).get("/api/v1/audit?limit=1").at("/items/0");
      assertThat(last.path("application").asText()).as(sql).isEqualTo(mark);
      assertThat(last.path("verdict").asText()).as(sql).isEqualTo("refused");
    }
    assertThat(rows(ana, "SELECT count(*), sum(amount), to_regclass('backup') FROM orders"))
        .containsExactly("5|150|null");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT 'drop it; now' AS \"update\"",
        "SELECT 1 /*! ; DELETE FROM orders */",
        "SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY amount) FROM orders",
        "WITH deleted AS (SELECT id AS insert_id FROM orders) SELECT * FROM deleted",
        "BEGIN; SET extra_float_digits = 3; SHOW timezone; SAVEPOINT a; COMMIT; DISCARD ALL",
        "EXPLAIN ROUTE SELECT * FROM orders",
        "SELECT * FROM public.orders.snapshots"
      })
  void readOnlyLetsHarmlessStatementsThrough(String sql) throws SQLException {
    try (Connection reader = gateway.connect("bob", "reader?preferQueryMode=simple")) {
      execute(reader, sql);
    }
    assertThat(rows(ana, "SELECT count(*) FROM orders")).containsExactly("5");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "%s",
        "/* hi */ WITH w AS (%s) SELECT 1 FROM w WHERE max > ''",
        "SELECT (%s)",
        "PREPARE p AS %s; EXECUTE p",
        "DECLARE c CURSOR WITH HOLD FOR %s",
        "COPY (%s) TO STDOUT",
        "CREATE TABLE backup AS %s",
        "SELECT max(a.note), max(b.note) FROM events a, events b WHERE a.day = 1 AND b.day = 2",
        "DELETE FROM events"
      })
  void theScanCapHoldsHoweverAQueryIsWrapped(String wrapper) throws SQLException {
    try (Connection bob = gateway.connect("bob", "capped")) {
      assertFails(
          bob,
          wrapper.replace("%s", ALL_NOTES),
          "53400",
          "would scan about ",
          "above the cap of 30 KB",
          "Filter lake.public.events on day (partition) or id (sort).");
    }
  }

  @Test
  void aRefusalGivesNoFigureOnHiddenRowsAndNamesNoMaskedColumn() throws SQLException {
    try (Connection bob = gateway.connect("bob", "filtered")) {
      assertFails(bob, ALL_NOTES, "53400", "would scan more than the cap", "on day (partition).");
    }
  }

  @Test
  void theAdviceOfARefusalWorks() throws SQLException {
    try (Connection bob = gateway.connect("bob", "capped");
        PreparedStatement since = bob.prepareStatement(ALL_NOTES + " WHERE day >= ?")) {
      since.setInt(1, 3);
      assertThat(rows(since.executeQuery())).hasSize(1);
      since.setInt(1, 0);
      assertThatThrownBy(since::executeQuery).hasMessageContaining("above the cap");

      assertThat(rows(bob, "SELECT count(id) FROM events")).containsExactly("4400");
      assertThat(rows(bob, "SELECT * FROM events LIMIT 3")).hasSize(3);
      assertThat(rows(bob, "EXPLAIN ROUTE " + ALL_NOTES)).hasSize(1);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"default", "column.note"})
  void aColumnWithoutRecordedSizesIsNotFree(String scope) throws SQLException {
    String table = "unsized_" + scope.length();
    execute(
        ana,
        "CREATE TABLE %s (id int, day int, note text) TBLPROPERTIES ('write.metadata.metrics.%s' = 'none')"
            .formatted(table, scope),
        "INSERT INTO " + table + " " + EVENTS);
    try (Connection bob = gateway.connect("bob", "capped")) {
      assertFails(bob, "SELECT max(note) FROM " + table, "53400", "no partition or sort column");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "WITH o AS (SELECT * FROM orders) SELECT * FROM o -- all",
        "/* all */ SELECT * FROM orders LIMIT 100",
        "SELECT ARRAY[id], id::text FROM orders UNION ALL SELECT NULL, NULL",
        "VALUES (1), (2), (3)"
      })
  void aCutResultSaysSo(String sql) throws SQLException {
    for (String mode : List.of("simple", "extended")) {
      try (Connection bob = gateway.connect("bob", "short?preferQueryMode=" + mode);
          Statement statement = bob.createStatement()) {
        statement.execute("SET client_min_messages = error");
        assertThat(rows(statement.executeQuery(sql))).hasSize(2);
        assertThat(statement.getWarnings().getMessage()).contains("cut at the limit of 2 rows");
      }
    }
  }

  @Test
  void aResultThatJustFitsIsWhole() throws SQLException {
    try (Connection bob = gateway.connect("bob", "short");
        Statement statement = bob.createStatement()) {
      assertThat(rows(statement.executeQuery("SELECT * FROM orders WHERE id < 3"))).hasSize(2);
      assertThat((Throwable) statement.getWarnings()).isNull();
      assertThat(rows(bob.getMetaData().getColumns(null, "public", "events", "%"))).hasSize(3);
    }
  }

  @Test
  void cursorsAndCopyShareTheRowLimit() throws Exception {
    try (Connection bob = gateway.connect("bob", "long");
        Statement statement = bob.createStatement()) {
      String copy = "COPY events TO STDOUT";
      assertThat(bob.unwrap(PGConnection.class).getCopyAPI().copyOut(copy, new StringWriter()))
          .isEqualTo(3000);
      assertThat(bob.getWarnings().getMessage()).contains("cut at the limit of 3000 rows");

      bob.setAutoCommit(false);
      statement.setFetchSize(500);
      ResultSet result = statement.executeQuery("SELECT id FROM events ORDER BY id");
      int count = 0;
      while (result.next()) {
        assertThat(result.getInt(1)).isEqualTo(++count);
      }
      assertThat(count).isEqualTo(3000);
      assertThat(result.getWarnings().getMessage()).contains("cut");
    }
  }

  @Test
  void anEngineAboveTheCostCapIsPassedOver() throws SQLException {
    try (Connection bob = gateway.connect("bob", "priced")) {
      execute(bob, ONE_DAY);
      assertThat(rows(ana, "SELECT engine, route FROM system.queries WHERE endpoint = 'priced'"))
          .singleElement()
          .asString()
          .startsWith("local|")
          .contains("not dear: it would cost about 1, above the cap of 0.5");
      assertThat(rows(bob, "EXPLAIN ROUTE " + ONE_DAY).get(1)).contains("dear|f|it would cost");

      execute(bob, "SET lakegate.engine = dear");
      assertFails(bob, ONE_DAY, "53400", "about 1, above the cap of 0.5", "day (partition)");
    }
  }

  @Test
  void budgetsAreEachUsersOwn() throws SQLException {
    try (Connection bob = gateway.connect("bob", "metered");
        Connection other = gateway.connect("ana", "metered");
        Connection paying = gateway.connect("bob", "paid")) {
      execute(bob, ONE_DAY, ONE_DAY);
      assertFails(bob, ONE_DAY, "53400", "is left of the budget of 50 KB per 1h", "Try again in");
      execute(bob, "SELECT * FROM orders");
      execute(other, ONE_DAY);

      execute(paying, ONE_DAY, ONE_DAY);
      assertFails(paying, ONE_DAY, "53400", "about 1, and only 0.5 is left of the budget of 2.5");
    }
  }

  @Test
  void aRateLimitFollowsTheUserAndSparesHousekeeping() throws SQLException {
    try (Connection here = gateway.connect("bot", "lakegate");
        Connection there = gateway.connect("bot", "reader")) {
      execute(here, "SELECT * FROM orders");
      execute(there, "SELECT * FROM orders");

      assertFails(here, "SELECT * FROM orders", "53400", "rate limit of 2 queries per 1h");
      assertThat(rows(here, "SELECT 1")).containsExactly("1");
      assertThat(rows(here.getMetaData().getTables(null, "public", "orders", null))).hasSize(1);
    }
  }

  @Test
  void onlyAdminsReadTheAuditTrail() throws SQLException {
    try (Connection bob = gateway.connect("bob", "short?ApplicationName=audited")) {
      execute(bob, "SELECT * FROM orders");
      assertFails(bob, "CALL system.expire_snapshots('public.orders')", "42501");
      assertThat(
              rows(
                  ana,
                  "SELECT verdict, user_name, tables, sqlstate FROM system.audit"
                      + " WHERE application = 'audited' ORDER BY recorded_at"))
          .containsExactly(
              "allowed|bob|lake.public.orders|null",
              "cut|bob|lake.public.orders|null",
              "refused|bob||42501");
      assertFails(bob, "SELECT * FROM system.audit", "42501", "only an admin");
    }
    TestApi.as("bob", gateway).refused(403, "GET", "/api/v1/audit", "");
  }
}
