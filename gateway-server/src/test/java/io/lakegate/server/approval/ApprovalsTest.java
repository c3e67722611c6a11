package io.lakegate.server.approval;

import static io.lakegate.server.TestGateway.assertFails;
import static io.lakegate.server.TestGateway.execute;
import static io.lakegate.server.TestGateway.rows;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakegate.server.TestApi;
import io.lakegate.server.TestGateway;
import io.lakegate.server.cli.TestCli;
import io.lakegate.server.webhook.TestReceiver;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ApprovalsTest {
  private static final String CONFIG =
      """
      webhooks: [{url: "%s"}]
      engines:
        local: {memory: 256 MB, max-concurrent: 1, max-queued: 0}
      endpoints:
        lakegate: {}
        agents:
          guards:
            max-scan: 60 KB
            approval: {writes: true, maintenance: true, scan-above: 10 KB}
        hasty:
          guards: {approval: {ddl: true, expires-after: 1s}}
      users:
        ana: {password: correct horse, admin: true}
        amy: {password: correct horse, roles: [approver]}
        vic: {password: correct horse, roles: [viewer]}
        bob: {password: correct horse}
      """;
  private static final String PATH = "/api/v1/approvals/";
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final Pattern ID = Pattern.compile("approval ([-0-9a-f]{36})");

  private static final ExecutorService CLIENTS = Executors.newCachedThreadPool();
  private static Path folder;
  private static TestReceiver receiver;
  private static TestGateway gateway;

  @BeforeAll
  static void start(@TempDir Path temporary) throws Exception {
    folder = temporary;
    receiver = new TestReceiver();
    gateway = TestGateway.start(folder, CONFIG.formatted(receiver.url()));
    try (Connection ana = gateway.connect()) {
      execute(
          ana,
          "CREATE TABLE t (id int)",
          "CREATE SCHEMA other",
          "CREATE TABLE other.t (id int)",
          "CREATE TABLE notes AS SELECT md5(i::text) AS note FROM generate_series(1, 2200) i");
    }
  }

  @AfterAll
  static void stop() {
    gateway.close();
    receiver.close();
    CLIENTS.shutdownNow();
  }

  @Test
  void aClientWaitsWithANoticeAndHoldsNoSlot() throws Exception {
    try (Connection bob = gateway.connect("bob", "agents");
        Statement insert = bob.createStatement();
        Connection ana = gateway.connect()) {
      Future<Integer> inserted =
          CLIENTS.submit(() -> insert.executeUpdate("INSERT INTO t VALUES (101)"));
      String id = noticeOf(insert);

      assertThat(rows(ana, "SELECT id FROM t WHERE id = 101")).isEmpty();
      assertThat(cli("amy")).contains(id, "bob", "INSERT INTO t VALUES (101)");
      assertThat(cli("amy", "grant", id, "--comment", "fine")).contains("granted", "lake.public.t");

      assertThat(inserted.get(60, SECONDS)).isOne();
      assertThat(rows(ana, "SELECT id FROM t WHERE id = 101")).hasSize(1);
      assertThat(api("bob").get(PATH + id).path("status").asText()).isEqualTo("used");
      assertThat(api("ana").get("/api/v1/audit?approval=" + id).findValuesAsText("verdict"))
          .containsExactly("allowed", "granted", "held");
      await()
          .atMost(PATIENCE)
          .untilAsserted(
              () ->
                  assertThat(receiver.bodies().stream().filter(body -> body.contains(id)))
                      .satisfiesExactly(
                          asked ->
                              assertThat(asked)
                                  .contains("approval.requested", "lake.public.t")
                                  .doesNotContain("INSERT"),
                          decided -> assertThat(decided).contains("approval.decided", "amy")));
    }
  }

  @Test
  void aDenialEndsTheWaitWithItsComment() throws Exception {
    try (Connection bob = gateway.connect("bob", "agents");
        Statement drop = bob.createStatement()) {
      Future<Boolean> dropped = CLIENTS.submit(() -> drop.execute("DROP TABLE notes"));
      String id = noticeOf(drop);
      api("amy").post(PATH + id + "/deny", Map.of("comment", "we need those"));

      assertThatThrownBy(() -> dropped.get(60, SECONDS))
          .hasMessageContaining("denied by amy: we need those");
      assertThat(api("amy").refused(409, "POST", PATH + id + "/grant", "")).contains("denied");
      assertThat(rows(bob, "SELECT count(*) FROM notes")).containsExactly("2200");
    }
  }

  @Test
  void aCancelledStatementDoesNotRunWhenItIsGrantedLater() throws Exception {
    try (Connection bob = gateway.connect("bob", "agents");
        Statement insert = bob.createStatement()) {
      Future<Boolean> inserted = CLIENTS.submit(() -> insert.execute("INSERT INTO t VALUES (102)"));
      String id = noticeOf(insert);
      insert.cancel();

      assertThatThrownBy(() -> inserted.get(60, SECONDS)).hasMessageContaining("canceling");
      grant(id);
      assertThat(rows(bob, "SELECT id FROM t WHERE id = 102")).isEmpty();
    }
  }

  @Test
  void aWaitEndsAtExpiry() throws SQLException {
    try (Connection bob = gateway.connect("bob", "hasty")) {
      assertFails(bob, "CREATE SCHEMA late", "42501", "has expired");
    }
    JsonNode expired = api("amy").get("/api/v1/approvals?status=expired").at("/items/0");
    assertThat(expired.path("sql").asText()).isEqualTo("CREATE SCHEMA late");
    api("amy").refused(409, "POST", PATH + expired.path("id").asText() + "/grant", "");
  }

  @Test
  void anApprovalIsBoundAndIsUsedOnce() throws SQLException {
    String sql = "INSERT INTO t SELECT ? + length(current_setting('app.tag'))";
    try (Connection bob = polling("bob");
        Connection vic = polling("vic");
        PreparedStatement insert = bob.prepareStatement(sql);
        PreparedStatement another = vic.prepareStatement(sql)) {
      execute(bob, "SET app.tag = ''");
      execute(vic, "SET app.tag = ''");
      insert.setInt(1, 103);
      String id = held(insert::execute);
      assertThat(held(insert::execute)).isEqualTo(id);
      assertThat(cli("amy", "show", id)).contains("-- $1 = 103");
      grant(id);

      another.setInt(1, 103);
      assertThat(held(another::execute)).isNotEqualTo(id);
      insert.setInt(1, 104);
      assertThat(held(insert::execute)).isNotEqualTo(id);
      insert.setInt(1, 103);
      execute(bob, "SET search_path = other");
      assertThat(held(insert::execute)).isNotEqualTo(id);
      execute(bob, "RESET search_path", "SET app.tag = 'x'");
      assertThat(held(insert::execute)).isNotEqualTo(id);
      execute(bob, "SET app.tag = ''");

      assertThat(insert.executeUpdate()).isOne();
      assertThat(held(insert::execute)).isNotEqualTo(id);
      assertThat(rows(bob, "SELECT id FROM t WHERE id IN (103, 104)")).containsExactly("103");
    }
  }

  @Test
  void wrappersNeedApprovalAndCapsComeFirst() throws SQLException {
    String large = "SELECT max(note) FROM notes";
    try (Connection ana = polling("ana")) {
      assertFails(ana, large, "55L01", "above the threshold of 10 KB");
      assertFails(ana, "DECLARE c CURSOR WITH HOLD FOR " + large, "55L01");
      assertFails(ana, "CALL system.rewrite_manifests('public.t')", "55L01", "maintenance");
      assertFails(ana, "CREATE TABLE copy AS SELECT 1 AS id", "55L01");
      assertFails(ana, large + " UNION ALL " + large, "53400");
      assertFails(ana, "DELETE FROM t", "55L01");
      execute(ana, "EXPLAIN ROUTE INSERT INTO t VALUES (1)");

      execute(ana, "PREPARE p(int) AS INSERT INTO t VALUES ($1)");
      JsonNode shown = api("amy").get(PATH + held(() -> execute(ana, "EXECUTE p(105)")));
      assertThat(shown.path("sql").asText()).contains("INSERT INTO t VALUES ($1)");
      assertThat(shown.path("parameters").toString()).contains("105");
    }
  }

  @Test
  void onlyAnotherApproverMayGrant() throws SQLException {
    try (Connection ana = polling("ana")) {
      String id = held(() -> execute(ana, "INSERT INTO t VALUES (106)"));

      assertThat(api("ana").refused(403, "POST", PATH + id + "/grant", "")).contains("own request");
      api("vic").refused(403, "POST", PATH + id + "/grant", "");
      api("vic").refused(404, "GET", PATH + id, "");
      assertThat(api("vic").get("/api/v1/approvals").toString()).doesNotContain(id);
      api("amy").refused(404, "POST", PATH + "nothing/grant", "");

      grant(id);
      api("amy").post(PATH + id + "/deny", "");
      assertThat(held(() -> execute(ana, "INSERT INTO t VALUES (106)"))).isNotEqualTo(id);
    }
  }

  @Test
  void aRequestOutlivesARestartThatEndsItsWait() throws Exception {
    String sql = "INSERT INTO t VALUES (107)";
    String id;
    try (Connection bob = gateway.connect("bob", "agents");
        Statement insert = bob.createStatement()) {
      Future<Boolean> inserted = CLIENTS.submit(() -> insert.execute(sql));
      id = noticeOf(insert);
      gateway.close();
      assertThatThrownBy(() -> inserted.get(60, SECONDS)).hasCauseInstanceOf(SQLException.class);
    }
    gateway = TestGateway.start(folder, CONFIG.formatted(receiver.url()));
    grant(id);
    try (Connection bob = polling("bob")) {
      execute(bob, sql);
      assertThat(rows(bob, "SELECT status FROM system.approvals WHERE id = '" + id + "'"))
          .containsExactly("used");
    }
  }

  private static Connection polling(String user) throws SQLException {
    Connection connection = gateway.connect(user, "agents");
    execute(connection, "SET lakegate.approval_wait = off");
    return connection;
  }

  private static String held(ThrowingCallable statement) {
    SQLException failure = catchThrowableOfType(SQLException.class, statement);
    assertThat(failure.getSQLState()).as(failure.getMessage()).isEqualTo("55L01");
    return idIn(failure.getMessage());
  }

  private static String noticeOf(Statement waiting) {
    return idIn(
        await().atMost(PATIENCE).until(waiting::getWarnings, Objects::nonNull).getMessage());
  }

  private static String idIn(String message) {
    Matcher id = ID.matcher(message);
    assertThat(id.find()).as(message).isTrue();
    return id.group(1);
  }

  private static void grant(String id) {
    api("amy").post(PATH + id + "/grant", "");
  }

  private static TestApi api(String user) {
    return TestApi.as(user, gateway);
  }

  private static String cli(String user, String... arguments) {
    return TestCli.succeeds(gateway, user, "approvals", arguments);
  }
}
