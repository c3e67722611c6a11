package io.lakegate.server;

import static io.lakegate.server.TestGateway.assertFails;
import static io.lakegate.server.TestGateway.execute;
import static io.lakegate.server.TestGateway.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lakegate.server.cli.TestCli;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The trash and the pause button, as clients meet them. */
class UndoTest {
  private static final String GUARDED =
      """
      groups:
        eu:
          roles: [viewer]
          guards:
            tables: {deny: [lake.shop.secrets]}
            row-filters: [{table: lake.shop.accounts, where: "id = 1"}]
            masks: [{column: lake.shop.people.email, with: redact}]
      users:
        ana: {password: correct horse, admin: true}
        bob: {password: correct horse}
        bot: {password: correct horse, groups: [eu]}
        eve: {password: correct horse, groups: [eu], admin: true}
      endpoints:
        lakegate: {}
        reports: {guards: {read-only: true}}
      """;
  private static final String LISTED = "SELECT table_name FROM system.trash ORDER BY 1";

  @TempDir Path folder;

  @Test
  void whatAnyoneDropsAnAdminRestoresAfterARestartWithItsGuards() throws Exception {
    // The guards come only after the drop, so they have never seen these tables.
    try (TestGateway gateway = TestGateway.start(folder);
        Connection bob = gateway.connect("bob", "lakegate")) {
      execute(bob, "CREATE SCHEMA shop");
      for (String table : List.of("secrets", "accounts", "people")) {
        execute(
            bob,
            "CREATE TABLE shop."
                + table
                + " AS SELECT id, 'a@b.c' AS email FROM generate_series(1, 2) id");
      }
      execute(bob, "DROP SCHEMA shop CASCADE");
    }
    try (TestGateway gateway = TestGateway.start(folder, GUARDED);
        Connection ana = gateway.connect();
        Connection reports = gateway.connect("ana", "reports");
        Connection bob = gateway.connect("bob", "lakegate");
        Connection bot = gateway.connect("bot", "lakegate");
        Connection eve = gateway.connect("eve", "lakegate")) {
      assertThat(
              rows(
                  bob,
                  "SELECT kind, catalog_name, schema_name, files, bytes > 0, purge_at = removed_at + INTERVAL '168 hours' FROM system.trash"))
          .hasSize(3)
          .containsOnly("table|lake|shop|1|t|t");
      assertThat(rows(bot, LISTED)).containsExactly("people");
      assertThat(TestApi.as("bot", gateway).get("/api/v1/trash").findValuesAsText("tableName"))
          .containsExactly("people");
      TestApi.as("bob", gateway).refused(403, "GET", "/api/v1/trash", "");

      assertFails(bob, "CALL system.restore('shop.people')", "42501");
      assertFails(
          eve, "CALL system.restore(table => 'shop.secrets', rename_to => 'public.mine')", "42501");
      assertFails(eve, "CALL system.restore('shop.people', NULL, 'shop.secrets')", "42501");
      assertFails(reports, "CALL system.restore('shop.people')", "25006");
      assertFails(ana, "CALL system.restore('shop.people', 'nonsense')", "42704");
      assertFails(
          ana,
          "CALL system.restore(table => 'shop.people', rename_to => 'system.queries')",
          "42501");
      execute(ana, "CREATE TABLE taken AS SELECT 1 AS n");
      assertFails(
          ana, "CALL system.restore(table => 'shop.people', rename_to => 'public.taken')", "42P07");

      execute(eve, "CALL system.restore(table => 'shop.people', rename_to => 'public.p')");
      execute(
          ana,
          "CALL system.restore(table => 'shop.secrets', rename_to => 'public.s')",
          "CALL system.restore(table => 'shop.accounts', rename_to => 'public.a')");
      assertThat(rows(ana, "SELECT email FROM s")).containsExactly("a@b.c", "a@b.c");
      assertThat(rows(bot, "SELECT DISTINCT email FROM p")).containsExactly("***");
      assertThat(rows(bot, "SELECT id FROM a")).containsExactly("1");
      assertFails(bot, "TABLE s", "42P01");

      execute(ana, "DROP TABLE s, a, p");
      assertThat(rows(ana, LISTED)).containsExactly("a", "p", "s");
      assertThat(rows(bot, LISTED)).containsExactly("p");
    }
  }

  @Test
  void aPauseOutlastsARestartAndTheModeFollowsTheFile() throws Exception {
    String config =
        "maintenance: {mode: %s, interval: 50ms, quiet-for: 0s, policies: {'*': {keep-trash-for: 1ms}}}";
    String files = "SELECT data_files FROM system.table_health WHERE table_name = 't'";
    try (TestGateway gateway = TestGateway.following(folder, config.formatted("scheduled"))) {
      TestApi.as("bob", gateway).refused(403, "POST", "/api/v1/maintenance/pause", "");
      assertThat(TestCli.succeeds(gateway, "ana", "pause")).contains("paused, by ana");
    }
    try (TestGateway gateway = TestGateway.following(folder, config.formatted("scheduled"));
        Connection ana = gateway.connect()) {
      TestApi api = TestApi.as("ana", gateway);
      execute(ana, "CREATE TABLE t (n int)", "CREATE TABLE u (n int)", "DROP TABLE u");
      for (int i = 0; i < 6; i++) {
        execute(ana, "INSERT INTO t VALUES (1)");
      }
      assertThat(api.get("/api/v1/maintenance").path("pausedBy").asText()).isEqualTo("ana");
      assertThat(api.get("/api/v1/overview").path("maintenancePaused").asBoolean()).isTrue();
      assertThat(rows(ana, LISTED)).containsExactly("u");

      gateway.rewrite(config.formatted("manual"));
      assertThat(api.post("/api/v1/reload", "").path("needsRestart")).isEmpty();
      assertThat(TestCli.succeeds(gateway, "ana", "resume")).contains("manual mode");
      await().until(() -> rows(ana, LISTED).isEmpty());
      // A pass begins with the trash, so a second purge shows that a whole pass has run.
      execute(ana, "CREATE TABLE u (n int)", "DROP TABLE u");
      await().until(() -> rows(ana, LISTED).isEmpty());
      assertThat(rows(ana, files)).containsExactly("6");

      gateway.rewrite(config.formatted("scheduled"));
      api.post("/api/v1/reload", "");
      await().atMost(Duration.ofMinutes(1)).until(() -> rows(ana, files).equals(List.of("1")));
    }
  }
}
