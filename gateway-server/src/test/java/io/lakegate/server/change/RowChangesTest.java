package io.lakegate.server.change;

import static io.lakegate.server.TestGateway.assertFails;
import static io.lakegate.server.TestGateway.execute;
import static io.lakegate.server.TestGateway.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.api.table.TableName;
import io.lakegate.compactor.TableFiles;
import io.lakegate.lake.Lakehouse;
import io.lakegate.lake.catalog.Tables;
import io.lakegate.lake.verify.JavaRows;
import io.lakegate.server.TestGateway;
import io.lakegate.server.mysql.MysqlDriver;
import java.io.IOException;
import java.io.StringReader;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;

@Tag("slow")
class RowChangesTest {
  private static TestGateway gateway;
  private static Connection ana;

  @BeforeAll
  static void start(@TempDir Path folder) throws SQLException {
    gateway = TestGateway.start(folder);
    ana = gateway.connect();
  }

  @AfterAll
  static void stop() throws SQLException {
    ana.close();
    gateway.close();
  }

  @Test
  void givesPostgresAnswers() throws IOException {
    new Transcript("postgres.txt").assertGivenBy(ana);
  }

  /** Recorded from MySQL 9, through Connector/J. */
  @Test
  void givesMysqlsAnswers() throws IOException, SQLException {
    execute(ana, "CREATE SCHEMA my");
    try (Connection mysql =
        MysqlDriver.CONNECTOR_J.connect(gateway, "my", "useAffectedRows=true")) {
      new Transcript("mysql.txt").assertGivenBy(mysql);
    }
  }

  @Test
  void everyKindOfWriteFollowsTheSortOrder() throws IOException, SQLException {
    execute(ana, "CREATE TABLE ordered (id serial, k int CHECK (k > 0))");
    TableName name = new TableName("lake", "public", "ordered");
    Lakehouse lake = gateway.gateway().lakehouse();
    lake.load(name).orElseThrow().replaceSortOrder().desc("k").commit();

    execute(
        ana,
        "INSERT INTO ordered (k) VALUES (1), (3), (2)",
        "INSERT INTO ordered (k) SELECT n FROM generate_series(11, 3010) n",
        "BEGIN",
        "INSERT INTO ordered (k) VALUES (4)",
        "INSERT INTO ordered (k) VALUES (5)",
        "COMMIT",
        "UPDATE ordered SET k = 5000 - k WHERE k > 3000",
        "MERGE INTO ordered USING generate_series(5, 8) n ON k = n WHEN NOT MATCHED THEN INSERT (k) VALUES (n)",
        "ALTER TABLE ordered SET ('write.update.mode' = 'copy-on-write')",
        "UPDATE ordered SET k = 9 WHERE k = 1");
    ana.unwrap(PGConnection.class)
        .getCopyAPI()
        .copyIn("COPY ordered (k) FROM STDIN", new StringReader("1\n10\n"));
    assertFails(ana, "INSERT INTO ordered (k) SELECT n FROM generate_series(0, 9) n", "23514");

    assertThat(rows(ana, "SELECT count(*), count(DISTINCT id) FROM ordered"))
        .containsExactly("3010|3010");
    Table table = lake.load(name).orElseThrow();
    List<DataFile> files = TableFiles.read(table).files();
    assertThat(files).hasSize(6).allMatch(file -> file.sortOrderId() == 1);
    for (DataFile file : files) {
      List<Integer> keys = new ArrayList<>();
      Tables.forEach(
          JavaRows.of(table, file, table.schema()), row -> keys.add((Integer) row.getField("k")));
      assertThat(keys).hasSizeGreaterThan(1).isSortedAccordingTo(Comparator.reverseOrder());
    }
  }

  @Test
  void aMysqlClientMayCountTheRowsThatWereFound() throws SQLException {
    execute(
        ana,
        "CREATE TABLE found (id int PRIMARY KEY, n int)",
        "INSERT INTO found VALUES (1, 1), (2, 2)");
    try (Connection mysql = MysqlDriver.CONNECTOR_J.connect(gateway, "public");
        Statement statement = mysql.createStatement()) {
      assertThat(statement.executeUpdate("UPDATE found SET n = 2")).isEqualTo(2);
      assertThat(
              statement.executeUpdate(
                  "INSERT INTO found VALUES (1, 0) ON DUPLICATE KEY UPDATE n = 2"))
          .isOne();
    }
  }

  @Test
  void aPreparedChangeGivesItsKeysAndItsCount() throws SQLException {
    execute(ana, "CREATE TABLE prepared (id serial PRIMARY KEY, name text UNIQUE, n int)");
    try (PreparedStatement upsert =
        ana.prepareStatement(
            "INSERT INTO prepared (name, n) VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET n = prepared.n + ?",
            new String[] {"id", "n"})) {
      for (int i = 1; i <= 6; i++) {
        upsert.setString(1, "a");
        upsert.setInt(2, 1);
        upsert.setInt(3, 1);
        assertThat(upsert.executeUpdate()).isOne();
        assertThat(rows(upsert.getGeneratedKeys())).containsExactly("1|" + i);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "1, merge-on-read, 0 PARQUET 9",
    "2, copy-on-write, 0 PARQUET 9",
    "3, copy-on-write, 0 PARQUET 9",
    "2, merge-on-read, 0 PARQUET 1;0 PARQUET 10;1 PARQUET 2",
    "3, merge-on-read, 0 PARQUET 1;0 PARQUET 10;1 PUFFIN 2"
  })
  void theTableChoosesHowItsRowsAreRemoved(int format, String mode, String files)
      throws SQLException {
    String table = "mode" + format + mode.charAt(0);
    execute(
        ana,
        ("CREATE TABLE %s WITH ('format-version' = '%d', 'write.update.mode' = '%s',"
                + " 'write.delete.mode' = '%3$s') AS SELECT n, 0 AS v FROM generate_series(1, 10) n")
            .formatted(table, format, mode),
        "UPDATE " + table + " SET v = 1 WHERE n = 3",
        "DELETE FROM " + table + " WHERE n = 5");

    assertThat(
            rows(
                ana,
                "SELECT concat_ws(' ', content, file_format, record_count) FROM public."
                    + table
                    + ".files"))
        .containsExactlyInAnyOrder(files.split(";"));
    assertThat(rows(ana, "SELECT count(*), sum(n), sum(n * v) FROM " + table))
        .containsExactly("9|50|3");

    execute(ana, "DELETE FROM " + table + " WHERE n + v > 0");
    assertThat(rows(ana, "SELECT * FROM public." + table + ".files")).isEmpty();
  }

  /** The files are gone, so whatever opened one would fail. */
  @Test
  void wholeFilesAreDeletedUnread() throws SQLException, IOException {
    execute(
        ana,
        "CREATE TABLE days (at timestamp, region text, n int) PARTITIONED BY (day(at), region)",
        "INSERT INTO days SELECT timestamp '2025-01-01' + n * interval '6 hours', r, n"
            + " FROM generate_series(0, 19) n, unnest(ARRAY['a', 'b', 'c', NULL]) r");
    for (String path : rows(ana, "SELECT file_path FROM public.days.files")) {
      Files.delete(Path.of(path.startsWith("file:") ? URI.create(path).getPath() : path));
    }

    assertThat(
            List.of(
                    "DELETE FROM days WHERE at < '2025-01-02'",
                    "DELETE FROM days WHERE region = 'a'",
                    "DELETE FROM days WHERE at::date = '2025-01-02'",
                    "DELETE FROM days WHERE region IN ('b', 'x') AND n BETWEEN 8 AND 11",
                    "DELETE FROM days WHERE region IS NULL",
                    "DELETE FROM days WHERE n = 19",
                    "TRUNCATE days")
                .stream()
                .map(sql -> Transcript.answer(ana, sql)))
        .containsExactly("16", "16", "12", "4", "12", "error 58030", "0");
    assertThat(rows(ana, "SELECT * FROM days")).isEmpty();
  }

  @Test
  void aKeyIsSoughtOnlyInTheFilesThatCanHoldIt() throws SQLException, IOException {
    execute(
        ana, "CREATE TABLE sought (id int PRIMARY KEY)", "INSERT INTO sought VALUES (10), (20)");
    String path = rows(ana, "SELECT file_path FROM public.sought.files").get(0);
    Files.delete(Path.of(path.startsWith("file:") ? URI.create(path).getPath() : path));

    execute(ana, "INSERT INTO sought VALUES (1), (30)");
    assertFails(ana, "INSERT INTO sought VALUES (30)", "23505", "sought_pkey", "Key (id)=(30)");
    assertFails(ana, "INSERT INTO sought VALUES (15)", "58030");
  }

  @Test
  void ofTwoWritersOfOneKeyOnlyOneCommits() throws SQLException {
    execute(ana, "CREATE TABLE raced (id uuid PRIMARY KEY, n int)");
    String insert = "INSERT INTO raced SELECT md5(n::text)::uuid, n FROM generate_series(%d, %d) n";
    try (Connection bob = gateway.connect()) {
      execute(bob, "BEGIN", insert.formatted(1, 20));
      execute(ana, insert.formatted(21, 40));
      execute(bob, "COMMIT", "BEGIN", "INSERT INTO raced VALUES (md5('50')::uuid, 0)");
      execute(ana, insert.formatted(41, 60));
      assertFails(bob, "COMMIT", "40001");

      execute(bob, "BEGIN", "UPDATE raced SET n = n + 100 WHERE n = 1");
      execute(ana, "DELETE FROM raced WHERE n = 1");
      assertFails(bob, "COMMIT", "40001");
    }
    assertThat(rows(ana, "SELECT count(*), count(DISTINCT id), min(n), max(n) FROM raced"))
        .containsExactly("59|59|2|60");
  }

  @Test
  void aBatchOfKeyedRowsMakesOneFile() throws SQLException {
    execute(
        ana,
        "CREATE TABLE batched (id int PRIMARY KEY, code text UNIQUE)",
        "INSERT INTO batched SELECT n, 'c' || n FROM generate_series(0, 1000, 2) n",
        "DELETE FROM batched WHERE id = 2",
        "BEGIN",
        "INSERT INTO batched VALUES (2, 'c2')");
    for (int id = 1; id < 200; id += 2) {
      execute(ana, "INSERT INTO batched VALUES (%d, 'c%1$d') ON CONFLICT DO NOTHING".formatted(id));
    }
    for (String taken :
        List.of("(4, 'new')", "(-1, 'c4')", "(5, 'new')", "(-1, 'c5')", "(-1, 'x'), (-2, 'x')")) {
      execute(ana, "SAVEPOINT s");
      assertFails(ana, "INSERT INTO batched VALUES " + taken, "23505");
      execute(ana, "ROLLBACK TO s");
    }
    execute(ana, "COMMIT");

    assertThat(rows(ana, "SELECT record_count FROM public.batched.files WHERE content = 0"))
        .containsExactlyInAnyOrder("501", "101");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "UPDATE missing SET a[1] = 1",
        "DELETE FROM missing WHERE CURRENT OF c",
        "MERGE INTO a USING b ON true WHEN NOT MATCHED BY SOURCE THEN DELETE"
      })
  void whatIsMissingIsRefused(String sql) {
    assertFails(ana, sql, "0A000");
  }
}
