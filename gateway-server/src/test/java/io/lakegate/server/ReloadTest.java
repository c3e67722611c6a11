package io.lakegate.server;

import static io.lakegate.server.TestGateway.assertFails;
import static io.lakegate.server.TestGateway.execute;
import static io.lakegate.server.TestGateway.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReloadTest {
  private static final String RULES = "/api/v1/routing-rules";
  private static final String ANA = "users:\n  ana: {password: correct horse, admin: true}\n";
  private static final String BOB = "  bob: {password: correct horse}\n";

  @TempDir Path folder;

  @Test
  void usersAndEnginesChangeUnderOpenConnections() throws Exception {
    try (TestGateway gateway = TestGateway.following(folder, ANA + BOB);
        Connection ana = gateway.connect();
        Connection bob = gateway.connect("bob", "lakegate");
        Statement reader = ana.createStatement()) {
      TestApi api = TestApi.as("ana", gateway);
      execute(ana, "CREATE TABLE t AS SELECT n, 'secret' AS word FROM generate_series(1, 50000) n");
      ana.setAutoCommit(false);
      reader.setFetchSize(10_000);
      ResultSet open = reader.executeQuery("SELECT n FROM t");

      gateway.rewrite(
          ANA
              + """
                eve: {password: correct horse, guards: {masks: [{column: lake.public.t.word, with: "null"}]}}
              engines: {local: {memory: 200 MB}, extra: {memory: 200 MB}}
              file-cache: {size: 1 GB}
              """);
      await()
          .atMost(Duration.ofSeconds(60))
          .until(() -> api.get("/api/v1/engines").path("total").asInt() == 2);

      assertThat(rows(open)).hasSize(50_000);
      execute(ana, "SET lakegate.engine = 'extra'");
      assertThat(rows(ana, "SELECT min(word) FROM t")).containsExactly("secret");
      try (Connection eve = gateway.connect("eve", "lakegate")) {
        assertThat(rows(eve, "SELECT min(word) FROM t")).containsExactly("null");
      }
      assertFails(bob, "SELECT 1", "57P01");
      assertThat(api.post("/api/v1/reload", "").path("needsRestart"))
          .hasToString("[\"file-cache\"]");

      for (String faulty :
          List.of(ANA + "engnes: {}", "users: {}", ANA + "catalogs: {other: {}}")) {
        gateway.rewrite(faulty);
        api.refused(409, "POST", "/api/v1/reload", "");
      }
      assertThat(api.get("/api/v1/reload").path("error").asText()).contains("restart");
      assertThat(rows(ana, "SELECT count(*) FROM t")).containsExactly("50000");
    }
  }

  @Test
  void theNewestVersionAppliesWhetherFromTheFileOrTheApi() throws Exception {
    String inFile = "routing-rules: [{name: 007, when: {statement: ddl}, deny: %s}]\n";
    try (TestGateway gateway = TestGateway.following(folder, ANA + BOB + inFile.formatted("one"))) {
      TestApi api = TestApi.as("ana", gateway);
      assertThat(api.get(RULES))
          .hasToString("[{\"name\":\"007\",\"when\":{\"statement\":\"ddl\"},\"deny\":\"one\"}]");
      api.put(
          RULES, "[{\"name\":\"a\",\"when\":{\"user\":[\"ana\",\"bob\"]},\"deny\":\"by API\"}]");
    }

    // The stored rule names a user who has gone, and still holds for the other.
    try (TestGateway gateway = TestGateway.following(folder, ANA + inFile.formatted("one"));
        Connection ana = gateway.connect()) {
      TestApi api = TestApi.as("ana", gateway);
      assertFails(ana, "CREATE SCHEMA s", "42501", "by API");

      gateway.rewrite(ANA + inFile.formatted("two"));
      api.post("/api/v1/reload", "");

      assertFails(ana, "CREATE SCHEMA s", "42501", "two");
      JsonNode versions = api.get(RULES + "/versions");
      assertThat(versions.findValuesAsText("origin")).containsExactly("file", "api", "file");
      assertThat(api.get(RULES + "/versions/3/diff?from=1").at("/changes/0/before/deny").asText())
          .isEqualTo("one");
      assertThat(api.refused(400, "POST", RULES + "/versions/2/rollback", "")).contains("bob");
    }
  }
}
