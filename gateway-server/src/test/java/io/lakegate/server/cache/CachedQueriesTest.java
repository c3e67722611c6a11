package io.lakegate.server.cache;

import static io.lakegate.server.TestGateway.assertFails;
import static io.lakegate.server.TestGateway.execute;
import static io.lakegate.server.TestGateway.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.api.table.TableName;
import io.lakegate.server.TestGateway;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The result cache as clients meet it. */
class CachedQueriesTest {
  private static final String HIT = "(cache)";
  private static final String CONFIG =
      """
      result-cache: {size: 16 MB, max-result: 200 KB}
      mask-key: a key that is long enough for the hash
      engines: {local: {price: {per-hour: 3600}}}
      users:
        ana: {password: %1$s, admin: true}
        bob: &own
          password: %1$s
          guards:
            row-filters: [{table: lake.public.people, where: "id IN (SELECT id FROM grants WHERE login = current_user)"}]
        cy: *own
        masked: {password: %1$s, guards: {masks: [{column: lake.public.people.phone, with: hash}]}}
        lucky: {password: %1$s, guards: {row-filters: [{table: lake.public.people, where: "random() < 2"}]}}
        few: {password: %1$s, guards: {max-rows: 2}}
        rated: {password: %1$s, guards: {max-rate: {queries: 2, per: 1d}}}
        held: {password: %1$s, guards: {approval: {scan-above: 1 B}}}
        barred: {password: %1$s, guards: {tables: {deny: [lake.public.people]}}}
      """
          .formatted(TestGateway.PASSWORD);

  private static TestGateway gateway;
  private static Connection ana;

  @BeforeAll
  static void start(@TempDir Path folder) throws SQLException {
    gateway = TestGateway.start(folder, CONFIG);
    ana = gateway.connect();
    execute(
        ana,
        "CREATE TABLE people (id int, name text, seen timestamptz, due text, phone text)",
        "INSERT INTO people VALUES (1, 'Al', '2024-01-01 23:30+00', 'today', '11'), (2, 'Bea', null, null, '22'), (3, null, null, null, null)",
        "CREATE TABLE grants AS SELECT * FROM (VALUES (1, 'bob'), (2, 'cy')) g (id, login)");
  }

  @AfterAll
  static void stop() throws SQLException {
    ana.close();
    gateway.close();
  }

  @Test
  void hitIsAuditedAndCostsNothing() throws SQLException {
    String sql = "SELECT sum(id) AS audited FROM people";
    assertThat(rows(ana, sql)).containsExactly("6");
    assertThat(rows(ana, sql)).containsExactly("6");

    assertThat(history("engine, status, bytes > 0, cost > 0", sql))
        .containsExactly("local|ok|t|t", HIT + "|ok|f|f");
    assertThat(rows(ana, "SELECT verdict FROM system.audit WHERE sql = $$" + sql + "$$"))
        .containsExactly("allowed", "allowed");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id, name, seen, id > 1, id / 7.0, id::float8, name::bytea, interval '1 day' * id FROM people ORDER BY 1",
        "SELECT ARRAY[name, null], ARRAY[id], to_jsonb(name), null, seen::date, seen::time FROM people ORDER BY id",
        "SELECT id, n FROM people, generate_series(1, 2000) n ORDER BY 1, 2",
        "SELECT name FROM people WHERE id + 1 = 0"
      })
  void hitHasTheRowsOfTheRun(String sql) throws SQLException {
    List<String> run = rows(ana, sql);

    assertThat(rows(ana, sql)).isEqualTo(run);
    assertThat(history("engine", sql)).containsExactly("local", HIT);
  }

  @Test
  void everyProtocolServesHits() throws SQLException {
    String sql = "SELECT id, name FROM public.people WHERE id < 9 ORDER BY id";
    for (String url :
        List.of(gateway.gateway().mysqlUrl(), gateway.gateway().flightUrl("lakegate"))) {
      try (Connection client = DriverManager.getConnection(url, "ana", TestGateway.PASSWORD)) {
        assertThat(rows(client, sql)).containsExactly("1|Al", "2|Bea", "3|null");
        assertThat(rows(client, sql)).containsExactly("1|Al", "2|Bea", "3|null");
        try (Statement setting = client.createStatement()) {
          setting.execute("SET lakegate.cache = off");
        }
        rows(client, sql);
      }
    }
    assertThat(history("engine", sql))
        .containsExactly("local", HIT, "local", "local", HIT, "local");
  }

  @Test
  void everyKindOfChangeShowsAtOnce() throws SQLException {
    String sql = "SELECT * FROM changing ORDER BY 1";
    execute(ana, "CREATE TABLE changing (a int)");
    assertThat(rows(ana, sql)).isEmpty();
    execute(ana, "INSERT INTO changing VALUES (1)");
    assertThat(rows(ana, sql)).containsExactly("1");
    String first = rows(ana, "SELECT snapshot_id FROM public.changing.snapshots").get(0);
    execute(ana, "INSERT INTO changing VALUES (2)");
    assertThat(rows(ana, sql)).containsExactly("1", "2");
    assertThat(rows(ana, "SELECT * FROM changing FOR VERSION AS OF " + first + " ORDER BY 1"))
        .containsExactly("1");

    TableName name = new TableName("lake", "public", "changing");
    gateway
        .gateway()
        .lakehouse()
        .load(name)
        .orElseThrow()
        .manageSnapshots()
        .rollbackTo(Long.parseLong(first))
        .commit();
    gateway.gateway().lakehouse().refresh(name);
    assertThat(rows(ana, sql)).containsExactly("1");

    execute(ana, "DROP TABLE changing", "CREATE TABLE changing AS SELECT 7 AS a");
    assertThat(rows(ana, sql)).containsExactly("7");
  }

  @Test
  void parametersAndSettingsTellResultsApart() throws SQLException {
    try (Connection session = gateway.connect();
        PreparedStatement lookup =
            session.prepareStatement("SELECT name FROM people WHERE id = ?")) {
      for (int round = 0; round < 4; round++) {
        lookup.setInt(1, 1);
        assertThat(rows(lookup.executeQuery())).containsExactly("Al");
        lookup.setInt(1, 2);
        assertThat(rows(lookup.executeQuery())).containsExactly("Bea");
      }

      String sql = "SELECT seen::date, current_setting('app.tag') FROM people WHERE id = 1";
      execute(session, "SET TimeZone = 'UTC'", "SET app.tag = 'a'");
      assertThat(rows(session, sql)).containsExactly("2024-01-01|a");
      execute(session, "SET TimeZone = 'Asia/Tokyo'");
      assertThat(rows(session, sql)).containsExactly("2024-01-02|a");
      execute(session, "SET app.tag = 'b'");
      assertThat(rows(session, sql)).containsExactly("2024-01-02|b");

      String clock = "SELECT now() FROM people WHERE id = 1";
      assertThat(rows(session, clock)).isNotEqualTo(rows(session, clock));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT random() FROM people",
        "SELECT id FROM people WHERE EXISTS (SELECT gen_random_uuid() FROM grants)",
        "SELECT sum(id) FILTER (WHERE random() < 2) FROM people",
        "WITH t AS (SELECT clock_timestamp() AS at FROM people) SELECT max(at) FROM t",
        "SELECT id FROM people TABLESAMPLE BERNOULLI (50)",
        "SELECT due::date FROM people",
        "SELECT ARRAY[due]::timestamptz[] FROM people",
        "SELECT count(*) FROM people, system.engines",
        "SELECT count(*) FROM public.people.files",
        "SELECT 41 + 1",
        "SELECT n, id, repeat('x', 1000) FROM people, generate_series(1, 100) n"
      })
  void theseRunEveryTime(String sql) throws SQLException {
    rows(ana, sql);
    rows(ana, sql);

    assertThat(history("engine", sql)).containsExactly("local", "local");
  }

  @Test
  void sessionCanBypassIt() throws SQLException {
    String sql = "SELECT max(id) AS bypassed FROM people";
    try (Connection session = gateway.connect("ana", "lakegate?options=-c%20lakegate.cache=off")) {
      rows(session, sql);
      execute(session, "SET lakegate.cache = on");
      rows(session, sql);
      rows(session, sql);
      execute(session, "SET lakegate.engine = 'local'");
      rows(session, sql);
      execute(session, "RESET ALL");
      rows(session, sql);
    }
    assertThat(history("engine", sql)).containsExactly("local", "local", HIT, "local", "local");
  }

  @Test
  void eachUserGetsTheirOwnView() throws SQLException {
    String sql = "SELECT phone FROM people WHERE id < 3 ORDER BY id";
    try (Connection bob = gateway.connect("bob", "lakegate");
        Connection cy = gateway.connect("cy", "lakegate");
        Connection masked = gateway.connect("masked", "lakegate");
        Connection barred = gateway.connect("barred", "lakegate")) {
      for (int round = 0; round < 2; round++) {
        assertThat(rows(ana, sql)).containsExactly("11", "22");
        assertThat(rows(bob, sql)).containsExactly("11");
        assertThat(rows(cy, sql)).containsExactly("22");
        assertThat(rows(masked, sql)).hasSize(2).allMatch(hash -> hash.matches("[0-9a-f]{16,}"));
        assertFails(barred, sql, "42P01");
      }
      execute(ana, "INSERT INTO grants VALUES (2, 'bob')");
      assertThat(rows(bob, sql)).containsExactly("11", "22");
    }
    assertThat(rows(ana, "SELECT user_name FROM system.queries WHERE engine = '(cache)'"))
        .contains("bob", "cy", "masked");
  }

  @Test
  void volatileRowFilterRunsEveryTime() throws SQLException {
    String sql = "SELECT count(*) AS drawn FROM people";
    try (Connection lucky = gateway.connect("lucky", "lakegate")) {
      rows(lucky, sql);
      rows(lucky, sql);
    }
    assertThat(history("engine", sql)).containsExactly("local", "local");
  }

  @Test
  void limitsAndApprovalsHoldForHits() throws SQLException {
    String sql = "SELECT id AS limited FROM people ORDER BY 1";
    try (Connection few = gateway.connect("few", "lakegate");
        Connection rated = gateway.connect("rated", "lakegate");
        Connection held = gateway.connect("held", "lakegate")) {
      assertThat(rows(few, sql)).containsExactly("1", "2");
      assertThat(rows(ana, sql)).containsExactly("1", "2", "3");
      assertThat(rows(few, sql)).containsExactly("1", "2");

      rows(rated, sql);
      rows(rated, sql);
      assertFails(rated, sql, "53400");

      execute(held, "SET lakegate.approval_wait = off");
      assertFails(held, sql, "55L01");
    }
    assertThat(history("engine", sql))
        .containsExactly("local", "local", HIT, HIT, HIT, "null", "null");
  }

  private static List<String> history(String columns, String sql) throws SQLException {
    return rows(
        ana,
        "SELECT %s FROM system.queries WHERE sql = $q$%s$q$ ORDER BY started_at"
            .formatted(columns, sql));
  }
}
