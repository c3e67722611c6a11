package io.lakegate.server;

import static io.lakegate.server.TestGateway.assertFails;
import static io.lakegate.server.TestGateway.execute;
import static io.lakegate.server.TestGateway.rows;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProcedureTest {
  private static TestGateway gateway;
  private static Connection ana;

  @BeforeAll
  static void start(@TempDir Path folder) throws SQLException {
    gateway =
        TestGateway.start(
            folder,
            "maintenance: {policies: {lake.public: {keep-snapshots: 1, window: '22:00-06:00'}}}");
    ana = gateway.connect();
  }

  @AfterAll
  static void stop() throws SQLException {
    ana.close();
    gateway.close();
  }

  private static void fragment(String table) throws SQLException {
    execute(
        ana,
        "CREATE TABLE " + table + " (id int, region text) WITH (partitioning = ARRAY['region'])");
    for (int id = 0; id < 5; id++) {
      execute(ana, "INSERT INTO %s VALUES (%2$d, 'eu'), (%2$d, 'us')".formatted(table, id));
    }
  }

  @Test
  void theRemedyOfAnInsightMakesTheTableHealthy() throws SQLException {
    fragment("\"It's.odd\"");
    String health =
        "SELECT tier, data_files FROM system.table_health WHERE table_name = 'It''s.odd'";
    assertThat(rows(ana, health)).containsExactly("Critical|10");

    execute(
        ana, rows(ana, "SELECT remedy FROM system.insights WHERE table_name = 'It''s.odd'").get(0));

    assertThat(rows(ana, health)).containsExactly("Healthy|2");
    assertThat(
            rows(
                ana,
                "SELECT trigger, operation, status, files_before, files_after FROM system.maintenance_events WHERE table_name = 'It''s.odd'"))
        .containsExactly("call|compact|succeeded|10|2");
    assertThat(
            rows(
                ana,
                "SELECT value, origin FROM system.table_policies WHERE table_name = 'It''s.odd' AND key = 'window'"))
        .containsExactly("22:00-06:00|lake.public");
  }

  @Test
  void aPreparedCallTakesParametersAndKeepsToItsCondition() throws SQLException {
    fragment("regions");
    try (PreparedStatement call =
        ana.prepareStatement(
            "CALL lake.system.rewrite_data_files(table => ?, strategy => 'sort', sort_order => 'id DESC', where => ?)")) {
      assertThat(call.getMetaData().getColumnName(1)).isEqualTo("rewritten_data_files_count");
      call.setString(1, "public.regions");
      call.setString(2, "region = 'eu'");
      assertThat(rows(call.executeQuery())).singleElement().asString().startsWith("5|1|");
    }
    assertThat(
            rows(
                ana,
                "SELECT partition_name, tier FROM system.partition_health WHERE table_name = 'regions'"))
        .containsExactly("region=us|Critical", "region=eu|Healthy");
  }

  @Test
  void aTagOutlivesARollbackAndAnExpiry() throws SQLException {
    fragment("versions");
    String first =
        rows(ana, "SELECT snapshot_id FROM public.versions.snapshots WHERE parent_id IS NULL")
            .get(0);

    execute(
        ana,
        "CALL system.create_tag('public.versions', 'full')",
        "CALL system.rollback_to_snapshot('public.versions', " + first + ")",
        "CALL system.expire_snapshots('public.versions', TIMESTAMP '2999-01-01 00:00:00')");

    assertThat(rows(ana, "SELECT count(*) FROM public.versions.snapshots")).containsExactly("2");
    assertThat(rows(ana, "SELECT count(*) FROM versions")).containsExactly("2");
    assertThat(rows(ana, "SELECT count(*) FROM versions FOR VERSION AS OF 'full'"))
        .containsExactly("10");
  }

  @Test
  void expirySparesTheSnapshotOfAnOpenCursor() throws SQLException {
    execute(
        ana,
        "CREATE TABLE busy AS SELECT n FROM generate_series(1, 300000) AS g(n)",
        "INSERT INTO busy VALUES (0)");
    String expire =
        "CALL system.expire_snapshots(table => 'public.busy', older_than => '2999-01-01')";
    try (Connection reader = gateway.connect();
        Statement statement = reader.createStatement()) {
      reader.setAutoCommit(false);
      statement.setFetchSize(10);
      ResultSet open = statement.executeQuery("SELECT n FROM busy");
      execute(
          ana,
          "CALL system.rewrite_data_files(table => 'public.busy', options => map('rewrite-all', 'true'))");

      assertThat(rows(ana, expire)).singleElement().asString().startsWith("0|");
      open.setFetchSize(1_000_000);
      assertThat(rows(open)).hasSize(300_001);
    }
    assertThat(rows(ana, expire)).singleElement().asString().startsWith("2|");
  }

  @Test
  void onlyACallThatChangedSomethingCannotBeRolledBack() throws SQLException {
    fragment("undo");
    execute(ana, "BEGIN", "CALL system.maintain('public.undo', true)", "ROLLBACK");
    execute(ana, "BEGIN", "CALL system.maintain('public.undo')");
    assertFails(ana, "ROLLBACK", "2D000", "already committed");
  }

  @Test
  void aBadCallSaysWhatIsWrong() throws SQLException {
    execute(ana, "CREATE TABLE plain (id int)");
    assertFails(ana, "CALL system.maintain('public.nothing')", "42P01");
    assertFails(ana, "CALL system.maintain('plain')", "42602", "lacks a schema");
    assertFails(ana, "CALL system.maintain()", "22023", "\"table\"");
    assertFails(
        ana, "CALL system.maintain(table => 'public.plain', dryrun => true)", "22023", "dry_run");
    assertFails(
        ana, "CALL system.maintain(table => 'public.plain', dry_run => NULL)", "22023", "dry_run");
    assertFails(
        ana,
        "CALL system.expire_snapshots(table => 'public.plain', retain_last => 0)",
        "22023",
        "retain_last");
    assertFails(
        ana,
        "CALL system.rewrite_data_files(table => 'public.plain', where => 'nope = 1')",
        "42703",
        "where");
    assertFails(
        ana,
        "CALL system.rewrite_data_files(table => 'public.plain', sort_order => 'bucket(4, id)')",
        "0A000",
        "transforms");
    assertFails(
        ana,
        "CALL system.rewrite_data_files(table => 'public.plain', options => map('x', '1'))",
        "22023",
        "min-input-files");
    try (Connection bob = gateway.connect("bob", "lakegate")) {
      assertFails(bob, "CALL system.maintain('public.plain')", "42501", "admin");
    }
  }
}
