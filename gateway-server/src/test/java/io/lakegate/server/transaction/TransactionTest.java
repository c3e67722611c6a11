package io.lakegate.server.transaction;

import static io.lakegate.server.TestGateway.assertFails;
import static io.lakegate.server.TestGateway.execute;
import static io.lakegate.server.TestGateway.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.lakegate.server.TestGateway;
import io.lakegate.server.mysql.MysqlDriver;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TransactionTest {
  @TempDir static Path folder;
  private static TestGateway gateway;
  private Connection one;
  private Connection two;

  @BeforeAll
  static void start() {
    gateway =
        TestGateway.start(
            folder,
            """
            result-cache: {enabled: true}
            users:
              ana: {password: %1$s, admin: true}
              bob: {password: %1$s, guards: {masks: [{column: lake.public.people.email, with: 'null'}]}}
            """
                .formatted(TestGateway.PASSWORD));
  }

  @AfterAll
  static void stop() {
    gateway.close();
  }

  @BeforeEach
  void connect() throws SQLException {
    one = gateway.connect();
    two = gateway.connect();
  }

  @AfterEach
  void disconnect() throws SQLException {
    one.close();
    two.close();
  }

  private static Connection mysql() throws SQLException {
    return MysqlDriver.CONNECTOR_J.connect(gateway, "public");
  }

  private List<String> snapshotsAndFiles(String table) throws SQLException {
    return rows(
        two,
        "SELECT (SELECT count(*) FROM \"%s$snapshots\"), (SELECT count(*) FROM \"%1$s$files\")"
            .formatted(table));
  }

  private static List<Path> dataFiles(String table) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(file -> file.toString().matches(".*/" + table + "[-/].*\\.parquet"))
          .toList();
    }
  }

  @Test
  void onlyATransactionSeesItsWritesUntilTheyAreOneSnapshot() throws SQLException {
    String query = "SELECT id, note FROM own ORDER BY id";
    execute(
        one,
        "CREATE TABLE own AS SELECT x AS id, 'old' AS note FROM generate_series(1, 2) x",
        "BEGIN");
    assertThat(rows(one, query)).containsExactly("1|old", "2|old");
    execute(
        one,
        "INSERT INTO own VALUES (3, 'new'), (4, 'new')",
        "UPDATE own SET note = 'changed' WHERE id IN (2, 3)",
        "SAVEPOINT a",
        "DELETE FROM own",
        "ROLLBACK TO a",
        "DELETE FROM own WHERE id = 4");
    assertThat(rows(one, query)).containsExactly("1|old", "2|changed", "3|changed");
    assertThat(rows(two, query)).containsExactly("1|old", "2|old");

    execute(two, "INSERT INTO own VALUES (5, 'other')");
    assertThat(rows(one, query)).hasSize(4);
    execute(one, "COMMIT");
    assertThat(rows(two, query)).containsExactly("1|old", "2|changed", "3|changed", "5|other");
    assertThat(rows(two, "SELECT count(*) FROM \"own$snapshots\"")).containsExactly("3");
  }

  @Test
  void aRollbackAnErrorOrADisconnectLeavesNothing() throws Exception {
    execute(one, "CREATE TABLE undone AS SELECT 1 AS id");
    String[] changes = {
      "BEGIN",
      "INSERT INTO undone SELECT 2",
      "DROP TABLE undone",
      "CREATE SCHEMA brief",
      "CREATE TABLE brief.undone AS SELECT 'x' AS other"
    };
    execute(one, changes);
    assertThat(rows(two, "SELECT count(*) FROM system.trash")).containsExactly("0");
    execute(one, "ROLLBACK");
    execute(one, changes);
    assertFails(one, "SELECT 1 / 0", "22012");
    execute(one, "COMMIT");
    execute(one, changes);
    one.close();

    await().ignoreExceptions().until(() -> dataFiles("undone").size() == 1);
    assertThat(rows(two, "TABLE undone")).containsExactly("1");
    assertFails(two, "DROP SCHEMA brief", "3F000");
  }

  @ParameterizedTest
  @ValueSource(strings = {"simple", "extended"})
  void statementsThatComeTogetherAreOneTransaction(String mode) throws SQLException {
    try (Connection db = gateway.connect("ana", "lakegate?preferQueryMode=" + mode)) {
      String insert = "INSERT INTO " + mode + " VALUES (1); ";
      execute(db, "CREATE TABLE " + mode + " (id int)");
      assertFails(db, insert + "SET TimeZone = 'Asia/Tokyo'; SELECT 1 / 0", "22012");
      assertThat(rows(db, "SHOW TimeZone")).doesNotContain("Asia/Tokyo");
      execute(db, insert + "BEGIN; " + insert, "ROLLBACK");
      assertFails(db, insert + insert + "COMMIT; " + insert + "SELECT 1 / 0", "22012");
      assertThat(rows(two, "SELECT count(*) FROM " + mode)).containsExactly("2");
      assertThat(snapshotsAndFiles(mode)).containsExactly("1|1");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"pgjdbc", "connectorj"})
  void aBatchIsOneFileOrNothing(String driver) throws SQLException {
    execute(
        one,
        "CREATE TABLE "
            + driver
            + " (id int PRIMARY KEY, note varchar(5) NOT NULL CHECK (note <> 'bad'), price numeric(6, 2))");
    try (Connection db = driver.equals("pgjdbc") ? gateway.connect() : mysql();
        PreparedStatement insert =
            db.prepareStatement("INSERT INTO " + driver + " VALUES (?, ?, 1.005)")) {
      db.setAutoCommit(false);
      for (String last : new String[] {null, "bad", "too long", "twin", "good"}) {
        for (int id = 1; id <= 100; id++) {
          insert.setInt(1, id == 100 && "twin".equals(last) ? 1 : id);
          insert.setString(2, id == 100 ? last : "fine");
          insert.addBatch();
        }
        if ("good".equals(last)) {
          insert.executeBatch();
          db.commit();
        } else {
          assertThatThrownBy(insert::executeBatch)
              .as(last)
              .isInstanceOf(BatchUpdateException.class);
          db.rollback();
        }
      }
    }
    assertThat(rows(two, "SELECT count(*), sum(price) FROM " + driver))
        .containsExactly("100|101.00");
    assertThat(snapshotsAndFiles(driver)).containsExactly("1|1");
  }

  @Test
  void bufferedValuesAreThoseThatTheEngineStores() throws SQLException {
    String values =
        """
        INSERT INTO kinds VALUES (true, -3, 1e9, 12.345, 'NaN', -0.1, 'é', 'a''\\', '{"b": 1,  "a": 2}', '\\x00ff',
          'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', '1969-12-31', '23:59:59.999999', '1500-01-02 03:04:05.678',
          '2025-03-30 02:30+02', '{1,2}')""";
    execute(
        one,
        "CREATE TABLE kinds (a boolean, b smallint, c bigint, d numeric(5,2), e real, f float8, g char(3), h text,"
            + " i jsonb, j bytea, k uuid, l date, m time, n timestamp, o timestamptz, p int[])",
        values,
        "BEGIN",
        values,
        values,
        "COMMIT");
    List<String> stored = rows(two, "TABLE kinds");
    assertThat(stored).hasSize(3).containsOnly(stored.get(0));
    assertThat(snapshotsAndFiles("kinds")).containsExactly("2|2");
    execute(one, "BEGIN");
    assertFails(one, "INSERT INTO kinds (b) VALUES (40000)", "22003");
  }

  @Test
  void bufferedRowsAreNumberedWithoutGaps() throws SQLException {
    execute(one, "CREATE TABLE numbered (id serial PRIMARY KEY, name text UNIQUE)", "BEGIN");
    for (String name : List.of("'a'", "'b'", "'a'", "'c'")) {
      execute(one, "INSERT INTO numbered (name) VALUES (" + name + ") ON CONFLICT DO NOTHING");
    }
    execute(one, "COMMIT");
    // As in PostgreSQL, the row that was skipped has used up one number.
    assertThat(rows(two, "TABLE numbered ORDER BY id")).containsExactly("1|a", "2|b", "4|c");
    assertThat(snapshotsAndFiles("numbered")).containsExactly("1|1");
  }

  @Test
  void theFilesOfManySmallStatementsAreJoined() throws Exception {
    execute(one, "CREATE TABLE joined (id int)", "BEGIN");
    for (int id = 1; id <= 10; id++) {
      execute(
          one, "INSERT INTO joined SELECT generate_series(%d, %d)".formatted(id * 10, id * 10 + 1));
      if (id == 2) {
        execute(one, "DELETE FROM joined WHERE id = 11");
      }
    }
    execute(one, "COMMIT");
    assertThat(rows(two, "SELECT count(*), sum(id) FROM joined")).containsExactly("19|1099");
    assertThat(dataFiles("joined")).hasSize(2);
  }

  @Test
  void theSecondWriterOfARowOrAKeyFails() throws SQLException {
    execute(
        one,
        "CREATE TABLE contested (id int PRIMARY KEY, n int)",
        "INSERT INTO contested VALUES (1, 0), (9, 0)");
    for (String change :
        List.of(
            "UPDATE contested SET n = n + 1 WHERE id = 1",
            "INSERT INTO contested VALUES (20, 0)")) {
      execute(one, "BEGIN", change);
      execute(two, "BEGIN", change, "COMMIT");
      assertFails(one, "COMMIT", "40001");
    }
    assertThat(rows(one, "TABLE contested ORDER BY id")).containsExactly("1|1", "9|0", "20|0");
  }

  @Test
  void repeatableReadHoldsOneSnapshotOfEveryTable() throws SQLException {
    execute(two, "CREATE TABLE early AS SELECT 1 AS n", "CREATE TABLE late AS SELECT 1 AS n");
    execute(one, "BEGIN ISOLATION LEVEL REPEATABLE READ", "TABLE early");
    execute(two, "UPDATE early SET n = 2", "UPDATE late SET n = 2");
    assertThat(rows(one, "SELECT early.n, late.n FROM early, late")).containsExactly("1|1");
    execute(one, "UPDATE late SET n = n + 10");
    assertFails(one, "COMMIT", "40001");
    execute(one, "BEGIN", "TABLE early");
    assertFails(one, "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ", "25001");
  }

  @Test
  void anOpenTransactionKeepsItsSnapshotFromExpiry() throws SQLException {
    execute(two, "CREATE TABLE expiring AS SELECT 1 AS n");
    execute(one, "BEGIN ISOLATION LEVEL REPEATABLE READ", "SELECT 1");
    execute(
        two,
        "TRUNCATE expiring",
        "CALL system.expire_snapshots(table => 'public.expiring', older_than => TIMESTAMP '2200-01-01 00:00:00', retain_last => 1)");
    assertThat(rows(one, "TABLE expiring")).containsExactly("1");
  }

  @Test
  void aTemporaryTableIsItsSessionsAlone() throws Exception {
    execute(
        one,
        "CREATE TABLE shadowed AS SELECT 'lasting' AS kind",
        "CREATE TEMP TABLE shadowed AS SELECT 'brief' AS kind");
    execute(one, "BEGIN", "UPDATE shadowed SET kind = 'undone'", "ROLLBACK");
    assertThat(rows(one, "SELECT a.kind, b.kind FROM shadowed a, public.shadowed b"))
        .containsExactly("brief|lasting");
    assertThat(rows(two, "TABLE shadowed")).containsExactly("lasting");

    execute(
        one,
        "BEGIN",
        "CREATE TEMP TABLE dropped (n int) ON COMMIT DROP",
        "CREATE TEMP TABLE emptied (n int) ON COMMIT DELETE ROWS");
    execute(one, "INSERT INTO emptied VALUES (1)", "COMMIT");
    assertFails(one, "TABLE dropped", "42P01");
    assertThat(rows(one, "TABLE emptied")).isEmpty();

    assertThat(dataFiles("temporary-tables")).hasSize(1);
    execute(one, "DISCARD ALL");
    assertThat(rows(one, "TABLE shadowed")).containsExactly("lasting");
    assertThat(dataFiles("temporary-tables")).isEmpty();
  }

  @Test
  void aMaskFollowsARename() throws SQLException {
    execute(
        one,
        "BEGIN",
        "CREATE TABLE people AS SELECT 'a@example.com' AS email",
        "ALTER TABLE people RENAME TO folk",
        "COMMIT");
    try (Connection bob = gateway.connect("bob", "lakegate")) {
      assertThat(rows(bob, "TABLE folk")).containsExactly("null");
    }
  }

  @Test
  void inMysqlAnErrorUndoesItsStatementAndDefinitionsCommit() throws SQLException {
    execute(one, "CREATE TABLE mine (id int NOT NULL)");
    try (Connection db = mysql()) {
      db.setAutoCommit(false);
      execute(db, "INSERT INTO mine VALUES (1)");
      assertFails(db, "INSERT INTO mine VALUES (2), (NULL)", "23000");
      execute(db, "CREATE TEMPORARY TABLE scratch (id int)");
      assertThat(rows(two, "TABLE mine")).isEmpty();
      execute(
          db,
          "CREATE TABLE copied AS SELECT * FROM mine",
          "INSERT INTO mine VALUES (3)",
          "ROLLBACK");
      assertThat(rows(two, "TABLE mine UNION ALL TABLE copied")).containsExactly("1", "1");

      execute(
          db,
          "SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ",
          "START TRANSACTION WITH CONSISTENT SNAPSHOT");
      execute(two, "UPDATE mine SET id = 5");
      assertThat(rows(db, "SELECT id FROM mine")).containsExactly("1");
      execute(db, "UPDATE mine SET id = id + 1");
      assertFails(db, "COMMIT", "40001");
      assertThat(rows(db, "SELECT id FROM mine")).containsExactly("5");
    }
  }

  @Test
  void concurrentTransfersMatchTheirModel() throws Exception {
    for (int seed = 0; seed < Integer.getInteger("lakegate.seeds", 1); seed++) {
      new Transfers(gateway, seed).run();
    }
  }
}
