package io.lakegate.server.session;

import static io.lakegate.server.TestGateway.assertFails;
import static io.lakegate.server.TestGateway.execute;
import static io.lakegate.server.TestGateway.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.lakegate.api.table.TableName;
import io.lakegate.server.TestGateway;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.postgresql.PGConnection;

/** What tools and pools do to sessions, their own and others. */
class ToolSessionsTest {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  @TempDir static Path folder;
  private static TestGateway gateway;

  @BeforeAll
  static void start() {
    gateway = TestGateway.start(folder);
  }

  @AfterAll
  static void stop() {
    gateway.close();
  }

  @Test
  void aUserSeesAndStopsOnlyTheirOwnSessions() throws Exception {
    try (Connection busy = gateway.connect("bob", "lakegate?ApplicationName=report");
        Connection watcher = gateway.connect("bob", "lakegate");
        Connection stranger = gateway.connect()) {
      int pid = busy.unwrap(PGConnection.class).getBackendPID();
      assertThat(rows(busy, "SELECT pg_backend_pid()")).containsExactly("" + pid);
      String slow =
          "SELECT sum(a % b) FROM generate_series(1, 1000000) a, generate_series(1, 1000000) b";
      FutureTask<List<String>> running = new FutureTask<>(() -> rows(busy, slow));
      new Thread(running).start();
      String listing =
          "SELECT usename, application_name, state, query FROM pg_stat_activity WHERE pid = " + pid;
      await()
          .atMost(PATIENCE)
          .until(() -> rows(watcher, listing).equals(List.of("bob|report|active|" + slow)));

      assertThat(rows(stranger, listing)).isEmpty();
      assertThat(rows(stranger, "SELECT pg_terminate_backend(" + pid + ")")).containsExactly("f");
      execute(watcher, "SELECT pg_terminate_backend(" + pid + ") WHERE false");
      try (PreparedStatement described =
          watcher.prepareStatement("SELECT pg_terminate_backend(" + pid + ")")) {
        assertThat(described.getMetaData().getColumnTypeName(1)).isEqualTo("bool");
      }
      assertThat(rows(watcher, "SELECT pg_cancel_backend(" + pid + ")")).containsExactly("t");
      assertThatThrownBy(() -> running.get(30, TimeUnit.SECONDS))
          .hasMessageContaining("user request");
      assertThat(rows(busy, "SELECT 1")).containsExactly("1");

      execute(
          watcher,
          "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE pid <> pg_backend_pid()");
      await().atMost(PATIENCE).until(() -> rows(watcher, listing).isEmpty());
      assertThat(busy.isValid(30)).isFalse();
    }
  }

  @Test
  void aPoolCanResetTheRoleButNobodyCanTakeAnother() throws SQLException {
    try (Connection db = gateway.connect()) {
      execute(db, "SET SESSION AUTHORIZATION DEFAULT", "SET ROLE NONE", "SET ROLE ana");
      execute(db, "RESET ROLE", "SET ssl_renegotiation_limit = 0");

      assertFails(db, "SET ROLE bob", "22023", "bob");
      assertFails(db, "SET SESSION AUTHORIZATION 'bob'", "22023", "bob");
    }
  }

  @Test
  void aTableCanBeSampled() throws SQLException {
    try (Connection db = gateway.connect()) {
      execute(db, "CREATE TABLE big AS SELECT i, 'x' AS s FROM generate_series(1, 10000) i");

      assertThat(
              rows(
                  db,
                  "SELECT count(public.big.i) BETWEEN 500 AND 2000 FROM public.big TABLESAMPLE SYSTEM (10.5)"))
          .containsExactly("t");
      assertThat(rows(db, "SELECT count(*) FROM big b TABLESAMPLE BERNOULLI (100) WHERE b.i > 10"))
          .containsExactly("9990");
      assertThat(rows(db, "SELECT * FROM big TABLESAMPLE BERNOULLI (0)")).isEmpty();
      assertFails(db, "SELECT * FROM big TABLESAMPLE SYSTEM (101)", "22023");
      assertFails(db, "SELECT * FROM big TABLESAMPLE SYSTEM (1) REPEATABLE (1)", "0A000");
    }
  }

  @Test
  void pgjdbcPreparesAgainWhenATableHasChanged() throws SQLException {
    try (Connection db = gateway.connect("ana", "lakegate?prepareThreshold=1")) {
      execute(db, "CREATE TABLE t (a int)", "INSERT INTO t VALUES (1)");
      try (PreparedStatement all = db.prepareStatement("SELECT * FROM t")) {
        assertThat(rows(all.executeQuery())).containsExactly("1");
        gateway
            .gateway()
            .lakehouse()
            .load(new TableName("lake", "public", "t"))
            .orElseThrow()
            .updateSchema()
            .addColumn("b", Types.StringType.get())
            .commit();

        await().atMost(PATIENCE).until(() -> rows(all.executeQuery()).equals(List.of("1|null")));
      }
    }
  }
}
