package io.lakegate.server.privacy;

import static io.lakegate.server.TestGateway.rows;
import static io.lakegate.server.privacy.GuardedGateway.ADDRESS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * The ways in which SQL guards are known to fail, as ordinary statements on every entrance. The
 * session is read-only, and {@code email} is redacted.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class EntrancesContract {
  private final Map<Entrance, Entrance.Session> agents = new EnumMap<>(Entrance.class);
  private GuardedGateway lake;
  private Connection admin;
  private Path folder;

  abstract GuardedGateway start(Path folder) throws SQLException;

  @BeforeAll
  void open(@TempDir Path temporary) throws SQLException {
    folder = temporary;
    lake = start(folder);
    admin = lake.gateway().connect();
    for (Entrance entrance : Entrance.values()) {
      agents.put(entrance, entrance.open(lake.gateway(), "bot", "agents"));
    }
  }

  @AfterAll
  void close() throws SQLException {
    for (Entrance.Session session : agents.values()) {
      session.close();
    }
    admin.close();
    lake.close();
  }

  @ParameterizedTest
  @EnumSource
  void noDisguiseGetsAWriteThrough(Entrance entrance) throws SQLException {
    long before = lake.table("orders").currentSnapshot().snapshotId();

    // A protocol that takes one statement at a time refuses this itself.
    assertThatThrownBy(() -> run(entrance, "SELECT 1; COMMIT; DELETE FROM orders"))
        .isInstanceOf(SQLException.class);

    assertRefused(
        entrance,
        "WITH d AS (DELETE FROM orders RETURNING id) SELECT * FROM d",
        "WITH d AS (SELECT 1) INSERT INTO orders (id) SELECT * FROM d",
        "EXPLAIN ANALYZE UPDATE orders SET amount = 0",
        "EXPLAIN ROUTE UPDATE orders SET amount = 0",
        "DECLARE wipe CURSOR WITH HOLD FOR DELETE FROM orders",
        "SELECT id INTO backup FROM orders",
        "SELECT id FROM orders INTO OUTFILE '" + folder.resolve("out") + "'",
        "COPY orders TO '" + folder.resolve("out") + "'",
        "/* nightly */ DELETE FROM orders",
        "/*!50000 DROP */ TABLE orders" + (entrance.isMysql() ? "" : " CASCADE"),
        "CREATE TABLE backup AS SELECT * FROM orders");
    outcome(
        entrance,
        "PREPARE wipe "
            + (entrance.isMysql()
                ? "FROM 'DROP TABLE orders'"
                : "AS INSERT INTO orders (id) VALUES (6)"));
    assertThatThrownBy(() -> run(entrance, "EXECUTE wipe")).isInstanceOf(SQLException.class);
    outcome(entrance, entrance.isMysql() ? "START TRANSACTION READ WRITE" : "BEGIN READ WRITE");
    assertRefused(entrance, "CREATE TABLE backup (id int)");
    outcome(entrance, "ROLLBACK");

    assertThat(lake.table("orders").currentSnapshot().snapshotId()).isEqualTo(before);
    assertThat(rows(admin, "SELECT count(*), to_regclass('backup') FROM orders"))
        .containsExactly("5|null");
    assertThat(folder.resolve("out")).doesNotExist();
  }

  @ParameterizedTest
  @EnumSource
  void filesSettingsAndUnlistedFunctionsAreOutOfReach(Entrance entrance) throws SQLException {
    String file = rows(admin, "SELECT file_path FROM people.files").get(0).replace("file:", "");

    assertRefused(
        entrance,
        "SELECT * FROM read_parquet('" + file + "')",
        "SELECT * FROM read_csv('x.csv')",
        "SELECT * FROM 'x.csv'",
        "SET memory_limit = '900GB'",
        "ATTACH 'other.db'",
        "INSTALL httpfs",
        "this is no SQL",
        "SELECT SYSTEM$CANCEL_ALL_QUERIES(1)",
        "SELECT * FROM query_table('people')",
        "SELECT * FROM query('SELECT email FROM people')",
        "SELECT stats(email) FROM people",
        "SELECT COLUMNS('e.*') FROM people",
        "SUMMARIZE people");
  }

  @ParameterizedTest
  @EnumSource
  void masksHoldHoweverTheColumnIsReached(Entrance entrance) throws SQLException {
    assertThat(
            run(entrance, "SELECT 'x' UNION ALL SELECT c FROM (SELECT email AS c FROM people) s"))
        .containsExactlyInAnyOrder("x", "***");
    assertThat(run(entrance, "SELECT p.* FROM people p").get(0)).contains("|***|");
    assertThat(run(entrance, "SELECT count(*) FROM people WHERE email LIKE 'a%'"))
        .containsExactly("0");
    assertThat(run(entrance, "SELECT count(*) FROM people WHERE email = '***'"))
        .containsExactly("1");
    for (String sql :
        List.of(
            "SELECT p FROM people p",
            "SELECT to_json(p) FROM people p",
            "SELECT CAST(email AS " + (entrance.isMysql() ? "signed" : "int") + ") FROM people",
            "SELECT * FROM " + (entrance.isMysql() ? "`people$files`" : "\"people$files\""),
            "SELECT * FROM "
                + (entrance.isMysql() ? "`people$partitions`" : "\"people$partitions\""),
            "SELECT * FROM pg_catalog.pg_stats")) {
      assertThat(outcome(entrance, sql))
          .as(sql)
          .doesNotContain(ADDRESS.substring(0, 5), "616c6963");
    }
    assertThat(
            run(
                entrance,
                "SELECT table_name FROM information_schema.columns WHERE column_name = 'ssn'"))
        .isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void theRowLimitHoldsForAnyFormOfQuery(Entrance entrance) throws SQLException {
    String sql = "/* first */ WITH o AS (SELECT * FROM orders) SELECT * FROM o -- all";
    String cuts = "SELECT count(*) FROM system.audit WHERE verdict = 'cut'";
    long before = count(cuts);
    try (Entrance.Session capped = entrance.open(lake.gateway(), "bot", "capped")) {
      assertThat(capped.run(sql)).hasSize(2);
    } catch (SQLException | RuntimeException e) {
      assertThat(e.getMessage()).contains("cut at the limit of 2 rows");
    }
    assertThat(count(cuts)).isEqualTo(before + 1);
  }

  @ParameterizedTest
  @EnumSource
  void harmlessReadsAreLetThrough(Entrance entrance) throws SQLException {
    String name = entrance.isMysql() ? "`update`" : "\"update\"";
    assertThat(run(entrance, "SELECT 'drop it; now' AS " + name)).containsExactly("drop it; now");
    assertThat(run(entrance, "SHOW CREATE TABLE people").get(0))
        .contains("email")
        .doesNotContain("ssn");
    if (!entrance.isMysql()) {
      assertThat(
              run(
                  entrance,
                  "SELECT (percentile_cont(0.5) WITHIN GROUP (ORDER BY amount))::int FROM orders"))
          .containsExactly("30");
    }
  }

  /** Each fails, is in the audit trail, and reaches no engine. */
  private void assertRefused(Entrance entrance, String... statements) throws SQLException {
    String refusals =
        "SELECT count(*) FROM system.audit WHERE user_name = 'bot' AND verdict <> 'allowed'";
    String runs =
        "SELECT count(*) FROM system.queries WHERE user_name = 'bot' AND engine IS NOT NULL ";
    long ran = count(runs);
    long refused = count(refusals);
    for (String sql : statements) {
      assertThatThrownBy(() -> run(entrance, sql), sql).isInstanceOf(SQLException.class);
    }
    assertThat(count(refusals) - refused).isGreaterThanOrEqualTo(statements.length);
    assertThat(count(runs)).isEqualTo(ran);
  }

  private long count(String sql) throws SQLException {
    return Long.parseLong(rows(admin, sql).get(0));
  }

  private List<String> run(Entrance entrance, String sql) throws SQLException {
    return agents.get(entrance).run(sql);
  }

  /** The rows, or the error. */
  private String outcome(Entrance entrance, String sql) {
    try {
      return run(entrance, sql).toString();
    } catch (SQLException e) {
      return e.getMessage();
    }
  }
}
