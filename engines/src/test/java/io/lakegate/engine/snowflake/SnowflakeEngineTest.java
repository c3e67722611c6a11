package io.lakegate.engine.snowflake;

import static io.lakegate.engine.EngineLake.all;
import static io.lakegate.engine.EngineLake.assertFails;
import static io.lakegate.engine.EngineLake.name;
import static io.lakegate.engine.EngineLake.number;
import static io.lakegate.engine.EngineLake.query;
import static io.lakegate.engine.EngineLake.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.engine.EngineQuery;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.api.table.TableName;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.engine.Engine;
import io.lakegate.engine.EngineContract;
import io.lakegate.engine.EngineLake;
import io.lakegate.engine.jdbc.JdbcConfig;
import io.lakegate.engine.remote.EngineHealth;
import io.lakegate.engine.remote.RemoteEngine;
import io.lakegate.lake.scan.FileScan;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import net.snowflake.client.api.driver.SnowflakeDriver;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The real driver against {@link MockSnowflake}. No Snowflake account is involved. */
@Tag("slow")
class SnowflakeEngineTest extends EngineContract {
  private static final Map<String, String> TOKEN =
      Map.of("authenticator", "programmatic_access_token", "token", "s3cret-token");

  private final AtomicReference<Instant> now =
      new AtomicReference<>(Instant.parse("2026-01-01T00:00:00Z"));
  private MockSnowflake snowflake;
  private Path spill;

  @Override
  protected Engine open(Path folder) throws IOException {
    spill = folder;
    snowflake = new MockSnowflake(lake::lakehouse, spill);
    // Each look at this clock is later than the last by more than a stale view is believed.
    return lake.open(
        new SnowflakeConfig(snowflake.settings(TOKEN)),
        () -> now.updateAndGet(time -> time.plusSeconds(6)));
  }

  @Override
  protected void closeServices() {
    snowflake.close();
  }

  @Override
  protected String endless() {
    return "SELECT SYSTEM$WAIT(1, 'DAYS') AS c1";
  }

  @Override
  protected String raise(String text) {
    return "'" + text + "'";
  }

  @Override
  protected boolean hasNestedTypes() {
    return false;
  }

  @Override
  protected void awaitRunning(EngineQuery query) {
    await().until(() -> !snowflake.waiting.isEmpty());
  }

  @Override
  protected void awaitStopped(EngineQuery query) {
    await().until(snowflake.waiting::isEmpty);
  }

  private Optional<String> refusal(ScanPlan plan) {
    return engine.refusal(List.of(plan), List.of());
  }

  /** Runs a query on a mock of its own that admits only such a login. */
  private void assertLogsIn(
      Function<MockSnowflake, Map<String, String>> login, Predicate<JsonNode> expected)
      throws IOException {
    try (MockSnowflake mock = new MockSnowflake(lake::lakehouse, spill)) {
      mock.admits = expected;
      try (RemoteEngine other =
          lake.open(new SnowflakeConfig(mock.settings(login.apply(mock))), Clock.systemUTC())) {
        assertThat(rows(other, number("SELECT 1 AS c1"))).containsExactly("1");
      }
    }
  }

  private static Predicate<JsonNode> token(String authenticator, String token) {
    return login ->
        login.path("AUTHENTICATOR").asText().equalsIgnoreCase(authenticator)
            && login.path("TOKEN").asText().equals(token);
  }

  @Test
  void logsInWithATokenOrOAuth() throws IOException {
    assertLogsIn(mock -> TOKEN, token("PROGRAMMATIC_ACCESS_TOKEN", "s3cret-token"));
    assertLogsIn(
        mock -> Map.of("authenticator", "oauth", "token", "given"), token("OAUTH", "given"));
    assertLogsIn(
        mock ->
            Map.of(
                "authenticator",
                "oauth_client_credentials",
                "oauthClientId",
                "id",
                "oauthClientSecret",
                "s3cret",
                "oauthScope",
                "session:role:reader",
                "oauthTokenRequestUrl",
                "http://" + mock.address() + "/oauth/token"),
        token("OAUTH", "granted"));
  }

  @Test
  void logsInWithAKeyPair(@TempDir Path folder) throws IOException, GeneralSecurityException {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
    generator.initialize(2048);
    KeyPair keys = generator.generateKeyPair();
    String encoded = Base64.getMimeEncoder().encodeToString(keys.getPrivate().getEncoded());
    Path file =
        Files.writeString(
            folder.resolve("key.p8"),
            "-----BEGIN PRIVATE KEY-----\n" + encoded + "\n-----END PRIVATE KEY-----\n");
    assertLogsIn(
        mock -> Map.of("private_key_file", file.toString()),
        login -> isSigned(login.path("TOKEN").asText(), keys));
  }

  private static boolean isSigned(String jwt, KeyPair keys) {
    try {
      Signature signature = Signature.getInstance("SHA256withRSA");
      signature.initVerify(keys.getPublic());
      signature.update(jwt.substring(0, jwt.lastIndexOf('.')).getBytes(StandardCharsets.US_ASCII));
      return signature.verify(
          Base64.getUrlDecoder().decode(jwt.substring(jwt.lastIndexOf('.') + 1)));
    } catch (GeneralSecurityException e) {
      return false;
    }
  }

  @Test
  void reportsARefusedLoginWithoutTheSecret() throws IOException {
    try (MockSnowflake mock = new MockSnowflake(lake::lakehouse, spill)) {
      mock.admits = login -> false;
      try (RemoteEngine other =
          lake.open(new SnowflakeConfig(mock.settings(TOKEN)), Clock.systemUTC())) {
        assertThat(
                assertFails(
                    ErrorCode.ENGINE_UNAVAILABLE, () -> rows(other, number("SELECT 1 AS c1"))))
            .hasMessageContaining("refused the gateway's login")
            .hasMessageNotContaining("s3cret")
            .hasNoCause();
        assertThat(other.health().up()).isFalse();
      }
    }
  }

  @Test
  void pinsTheSessionTagsQueriesAndSendsNoTelemetry() throws IOException {
    EngineQuery query = number("SELECT 42 AS c1");
    rows(engine, query);
    JsonNode sent =
        snowflake.statements.stream()
            .filter(request -> request.path("sqlText").asText().equals("SELECT 42 AS c1"))
            .findFirst()
            .orElseThrow();
    JsonNode tag = new ObjectMapper().readTree(sent.path("parameters").path("QUERY_TAG").asText());
    assertThat(tag.path("user").asText()).isEqualTo(EngineLake.CALLER.user());
    assertThat(tag.path("query").asText()).isEqualTo(query.id());

    JsonNode login = snowflake.logins.get(0);
    assertThat(login.path("SESSION_PARAMETERS").toString())
        .contains(
            "\"TIMEZONE\":\"UTC\"",
            "\"WEEK_START\":\"1\"",
            "\"QUOTED_IDENTIFIERS_IGNORE_CASE\":\"false\"",
            "STATEMENT_TIMEOUT_IN_SECONDS");
    assertThat(login.path("CLIENT_ENVIRONMENT").path("PLATFORM").toString())
        .isEqualTo("[\"disabled\"]");
    assertThat(snowflake.paths).noneMatch(path -> path.contains("telemetry"));
  }

  @Test
  void checksHealthAndViewsWithoutWakingTheWarehouse() throws IOException {
    AtomicReference<Instant> time = new AtomicReference<>(now.get());
    try (MockSnowflake mock = new MockSnowflake(lake::lakehouse, spill);
        RemoteEngine other = lake.open(new SnowflakeConfig(mock.settings(TOKEN)), time::get)) {
      Supplier<EngineHealth> nextCheck =
          () -> {
            Instant later = time.updateAndGet(instant -> instant.plusSeconds(30));
            return await().until(other::health, health -> health.checkedAt().equals(later));
          };
      await().until(() -> other.health().checkedAt().equals(time.get()));
      assertThat(other.refusal(List.of(lake.plan(lake.numbers("asleep", 1))), List.of())).isEmpty();
      assertThat(nextCheck.get())
          .extracting(EngineHealth::up, EngineHealth::awake)
          .containsExactly(true, false);
      assertThat(mock.account.warehouseState).isEqualTo("SUSPENDED");

      mock.account.warehouseState = "STARTED";
      assertThat(nextCheck.get().awake()).isTrue();
      mock.account.warehouseState = "SUSPENDED";
      mock.account.autoResume = false;
      assertThat(nextCheck.get().problem()).contains("does not resume");
    }
  }

  @Test
  void anAccountThatCannotBeReachedIsUnavailable() throws IOException {
    MockSnowflake mock = new MockSnowflake(lake::lakehouse, spill);
    try (RemoteEngine other =
        lake.open(new SnowflakeConfig(mock.settings(TOKEN)), Clock.systemUTC())) {
      rows(other, number("SELECT 1 AS c1"));
      mock.close();
      assertFails(ErrorCode.ENGINE_UNAVAILABLE, () -> rows(other, number("SELECT 1 AS c1")));
      assertThat(other.health().up()).isFalse();
    }
  }

  @Test
  void refusesATableUntilSnowflakeHasCaughtUp() {
    TableName table = lake.numbers("lagging", 1);
    snowflake.account.frozen.put(table, (FileScan) lake.plan(table));
    assertThat(refusal(lake.plan(table))).isEmpty();
    lake.insert(table, List.of(List.of(2L)));
    assertThat(refusal(lake.plan(table)))
        .get()
        .asString()
        .contains("is stale in Snowflake: at snapshot");

    snowflake.account.frozen.put(table, (FileScan) lake.plan(table));
    assertThat(rows(engine, all(lake.plan(table)))).containsExactly("1", "2");
    lake.table(table).updateSchema().renameColumn("n", "m").commit();
    assertThat(refusal(lake.plan(table))).get().asString().contains("columns have changed");
  }

  @Test
  void discardsAnAnswerIfTheViewMovedWhileItWasComputed() {
    TableName table = lake.numbers("moving", 1);
    ScanPlan plan = lake.plan(table);
    snowflake.account.beforeQuery = () -> lake.insert(table, List.of(List.of(2L)));
    try {
      assertThat(assertFails(ErrorCode.ENGINE_UNAVAILABLE, () -> rows(engine, all(plan))))
          .hasMessageContaining("changed in Snowflake");
    } finally {
      snowflake.account.beforeQuery = () -> {};
    }
  }

  @Test
  void refusesEqualityDeletesAndChanges() {
    Table table = lake.table(lake.numbers("upserted", 1));
    table
        .newRowDelta()
        .addDeletes(
            FileMetadata.deleteFileBuilder(table.spec())
                .ofEqualityDeletes(1)
                .withPath(table.location() + "/d.parquet")
                .withFileSizeInBytes(1)
                .withRecordCount(1)
                .build())
        .commit();
    assertThat(refusal(lake.plan(name("upserted")))).get().asString().contains("equality deletes");
    assertThat(engine.refusalToModify(name("upserted"))).isPresent();
  }

  @Test
  void usesSnowflakesSpellingOfNamesAndRefusesAmbiguousOnes() {
    assertThat(rows(engine, all(lake.plan(lake.numbers("It's \\ \"Mixed\"", 5)))))
        .containsExactly("5");
    lake.numbers("twin", 1);
    assertThat(refusal(lake.plan(lake.numbers("Twin", 2))))
        .get()
        .asString()
        .contains("not known to Snowflake");
  }

  @Test
  void deliversOldTimestampsExactlyOrNotAtAll() {
    List<Column> column = List.of(new Column("t", DataType.TIMESTAMP));
    LocalDateTime first = LocalDateTime.parse("0001-01-01T23:59:59.999999");
    String everyYear =
        "SELECT TIMESTAMP '"
            + first
            + "' + to_months(12 * y + m) AS c1 FROM range(2100) a(y), range(0, 12, 6) b(m) ORDER BY 1";
    assertThat(rows(engine, query(everyYear, column)))
        .isEqualTo(
            IntStream.range(0, 4200).mapToObj(i -> first.plusMonths(6L * i).toString()).toList());
    for (String day : List.of("1582-10-10", "1582-09-30", "1500-03-01", "1500-02-28")) {
      assertFails(
          ErrorCode.FEATURE_NOT_SUPPORTED,
          () -> rows(engine, query("SELECT TIMESTAMP '" + day + "' AS c1", column)));
    }
  }

  @Test
  void servesAsAGenericEngine() throws IOException, URISyntaxException {
    Path jar =
        Path.of(SnowflakeDriver.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    try (MockSnowflake mock = new MockSnowflake(lake::lakehouse, spill);
        RemoteEngine other =
            lake.open(
                new JdbcConfig(mock.settings(TOKEN), jar, EngineDialect.SNOWFLAKE),
                Clock.systemUTC())) {
      EngineQuery query = all(lake.plan(lake.numbers("generic", 7)));
      assertThat(rows(other, query)).containsExactly("7");
      assertThat(mock.statements)
          .anyMatch(
              sent ->
                  sent.path("sqlText")
                      .asText()
                      .matches("ALTER SESSION SET QUERY_TAG = '.*" + query.id() + ".*'"));
    }
  }

  @Test
  void refusesValuesThatDoNotFitRatherThanChangeThem() {
    assertFails(
        ErrorCode.NUMERIC_OUT_OF_RANGE,
        () ->
            rows(
                engine,
                query("SELECT 2147483648 AS c1", List.of(new Column("i", DataType.INTEGER)))));
    assertFails(
        ErrorCode.FEATURE_NOT_SUPPORTED,
        () ->
            rows(
                engine,
                query(
                    "SELECT TIMESTAMP '0001-01-01' - INTERVAL 1 HOUR AS c1",
                    List.of(new Column("t", DataType.TIMESTAMP)))));
    assertThat(
            assertFails(
                ErrorCode.FEATURE_NOT_SUPPORTED,
                () -> rows(engine, number("SELECT hidden_name AS c1"))))
        .hasMessageNotContaining("hidden_name");
  }
}
