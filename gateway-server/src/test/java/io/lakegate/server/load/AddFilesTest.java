package io.lakegate.server.load;

import static io.lakegate.server.TestGateway.assertFails;
import static io.lakegate.server.TestGateway.execute;
import static io.lakegate.server.TestGateway.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.api.table.TableName;
import io.lakegate.lake.catalog.LocalFiles;
import io.lakegate.lake.duckdb.DuckDbSql;
import io.lakegate.server.TestGateway;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code add_files}, on files that a plain DuckDB has written. */
class AddFilesTest {
  @TempDir static Path folder;
  @TempDir static Path outside;
  private static TestGateway gateway;
  private static Connection db;

  @BeforeAll
  static void start() throws SQLException {
    gateway =
        TestGateway.start(
            folder,
            "endpoints: {lakegate: {}, limited: {guards: {tables: {deny: [lake.public.secret]}}}}");
    db = gateway.connect();
    execute(db, "CREATE TABLE refusing (id int NOT NULL, note text, region text)");
  }

  @AfterAll
  static void stop() throws SQLException {
    db.close();
    gateway.close();
  }

  private static Path write(Path target, String query, String options) throws SQLException {
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:")) {
      execute(
          duckDb,
          "COPY ("
              + query
              + ") TO "
              + DuckDbSql.string(target.toString())
              + " (FORMAT parquet"
              + options
              + ")");
    }
    return target;
  }

  private static String add(String table, Path source, String more) {
    return "CALL system.add_files(table => 'public.%s', source_table => '`parquet`.`%s`'%s)"
        .formatted(table, source, more);
  }

  @Test
  void addsPartitionsOnceAndPrunesByTheirBounds() throws Exception {
    Path source =
        write(
            outside.resolve("sales"),
            """
            FROM (VALUES (1, 'a/b', '2025-01-01'::timestamp_ms, 'nan'::double, 0), (2, 'a/b', '2025-01-02', 1, 0),
              (30, NULL, '2025-01-03', 2, 0)) t(id, region, seen, score, unwanted)""",
            ", PARTITION_BY region");
    Files.createFile(source.resolve("_SUCCESS"));
    execute(
        db,
        "CREATE TABLE sales (id bigint NOT NULL, seen timestamp, score float8, region text, later int) PARTITION BY (region)");

    assertThat(rows(db, add("sales", source, ", partition_filter => map('region', 'a/b')")))
        .containsExactly("1|1");
    assertFails(db, add("sales", Path.of(source + "/."), ""), "55000", "already has");
    assertThat(rows(db, add("sales", source, ", check_duplicate_files => false, parallelism => 1")))
        .containsExactly("2|2");

    assertThat(
            rows(db, "SELECT id, region, later FROM sales WHERE seen > '2025-01-01' ORDER BY id"))
        .containsExactly("2|a/b|null", "2|a/b|null", "30|null|null");
    assertThat(rows(db, "SELECT DISTINCT id FROM sales WHERE score > 5")).containsExactly("1");
    assertThat(rows(db, "EXPLAIN SELECT * FROM sales WHERE id > 10")).contains("  Files: 1");
  }

  @Test
  void maintenanceLeavesTheFilesWhereTheyAre() throws Exception {
    Path file = write(outside.resolve("kept.parquet"), "SELECT 1 AS id", "");
    execute(
        db,
        "CREATE TABLE kept (id int)",
        "BEGIN",
        add("kept", file, ""),
        "ROLLBACK",
        add("kept", file, ""),
        "CALL system.rewrite_data_files(table => 'public.kept', options => map('rewrite-all', 'true'))",
        "CALL system.expire_snapshots(table => 'public.kept', older_than => now(), retain_last => 1)");
    assertThat(rows(db, "SELECT id, (SELECT count(*) FROM kept.snapshots) FROM kept"))
        .containsExactly("1|1");
    assertThat(file).exists();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SELECT 1::bigint AS id            |                           | 42804 | as int64, and the table as int
          SELECT 1 AS id, 'x' AS "Note"     |                           | 42804 | read as null
          SELECT 1 AS other                 |                           | 42804 | none of the table's columns
          SELECT NULL::int AS id            |                           | 23502 | required column
          SELECT 'x' AS note                |                           | 23502 | required column
          SELECT 1 AS id, 'x' AS note       | FIELD_IDS {id: 1, note: 3} | 42804 | has the id 3
          SELECT 1 AS id, 'x' AS region     | PARTITION_BY region       | 42804 | not partitioned
          """)
  void refusesAFileThatWouldBeMisread(String query, String options, String state, String words)
      throws SQLException {
    Path source =
        write(
            outside.resolve(UUID.randomUUID().toString()),
            query,
            options == null ? "" : ", " + options);
    assertFails(db, add("refusing", source, ""), state, source.toString(), words);
    assertThat(rows(db, "SELECT count(*) FROM refusing.snapshots")).containsExactly("0");
  }

  @Test
  void refusesSourcesThatAreNotPlainFilesOfSomeoneElse() throws Exception {
    Path delta = Files.createDirectories(outside.resolve("delta/_delta_log"));
    Files.writeString(delta.resolve("0.json"), "{}");
    assertFails(db, add("refusing", outside.resolve("delta"), ""), "22023", "Delta Lake");
    assertFails(db, add("refusing", outside.resolve("missing"), ""), "22023", "no file");
    assertFails(
        db,
        add("refusing", Files.writeString(outside.resolve("a.csv"), "id\n1\n2\n3\n4\n"), ""),
        "22000",
        "Parquet");
    assertFails(db, "CALL system.add_files('public.refusing', 'hive.sales')", "0A000");
    execute(db, "CREATE TABLE keyed (id int PRIMARY KEY)");
    assertFails(db, add("keyed", outside, ""), "0A000", "keys");

    String location =
        gateway
            .gateway()
            .lakehouse()
            .load(new TableName("lake", "public", "refusing"))
            .orElseThrow()
            .location();
    Path own = write(LocalFiles.path(location).resolve("dropped.parquet"), "SELECT 1 AS id", "");
    assertFails(db, add("refusing", own, ""), "22023", "own folders");
  }

  @Test
  void onlyAnAdminWithoutGuardsMayNameAPath() throws SQLException {
    try (Connection guarded = gateway.connect("ana", "limited");
        Connection plain = gateway.connect("bob", "lakegate")) {
      assertFails(guarded, add("refusing", outside, ""), "42501", "paths");
      assertFails(plain, add("refusing", outside, ""), "42501", "admin");
    }
  }
}
