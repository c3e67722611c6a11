package io.lakegate.server.telemetry;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.engine.remote.RemoteSettings;
import io.lakegate.engine.snowflake.MockSnowflake;
import io.lakegate.guard.privacy.DataGuards;
import io.lakegate.lake.Lakehouse;
import io.lakegate.pipeline.ProcedureTargets;
import io.lakegate.server.TestGateway;
import io.lakegate.server.config.ConfigFile;
import io.lakegate.server.config.GatewayConfig;
import io.lakegate.server.http.Json;
import io.lakegate.server.state.Retention;
import io.lakegate.server.state.StateStore;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The real driver against the mock of Snowflake's API, which is no proof that it takes the SQL. */
class SnowflakeHistoryTest {
  private final Instant start = Instant.now();

  @TempDir Path folder;
  private Lakehouse lakehouse;
  private GatewayConfig config;

  @Test
  void pollsWhileTheWarehouseIsAwakeAndCountsEachQueryOnce() throws Exception {
    try (TestGateway gateway = TestGateway.start(folder);
        Connection sql = gateway.connect();
        MockSnowflake snowflake = new MockSnowflake(gateway.gateway()::lakehouse, folder)) {
      TestGateway.execute(sql, "CREATE TABLE orders (id bigint)");
      lakehouse = gateway.gateway().lakehouse();
      RemoteSettings settings = snowflake.settings(Map.of("password", "s3cret"));
      String yaml =
          """
          engines: {snow: {type: snowflake, url: "%s", properties: %s, catalogs: {lake: linked}}}
          telemetry: {snowflake-history: {snow: {interval: 1h, wake-after: 1d}}}
          """;
      config =
          ConfigFile.parse(yaml.formatted(settings.url(), Json.text(settings.properties())), folder)
              .config();

      snowflake.account.history.add(row(1));
      assertThat(pollAfter(0)).containsExactly("filtered 1");

      snowflake.account.history.add(row(2));
      assertThat(pollAfter(30)).as("before the interval").containsExactly("filtered 1");
      snowflake.account.warehouseState = "SUSPENDED";
      assertThat(pollAfter(70)).as("asleep").containsExactly("filtered 1");
      assertThat(snowflake.account.warehouseState).isEqualTo("SUSPENDED");

      snowflake.account.warehouseState = "STARTED";
      assertThat(pollAfter(80)).containsExactly("duplicate 1", "filtered 2");

      snowflake.account.warehouseState = "SUSPENDED";
      assertThat(pollAfter(80 + 24 * 60))
          .as("overdue")
          .containsExactly("duplicate 3", "filtered 2");
    }
  }

  private List<String> row(int id) {
    return List.of(
        "01b2c3d4-0000-0000-0000-00000000000" + id,
        "select * from ORDERS where ID = " + id,
        "" + start.toEpochMilli(),
        "250",
        "ANA",
        "LINKED",
        "PUBLIC");
  }

  /** Each poll is that of a gateway just started. */
  private List<String> pollAfter(int minutes) {
    Clock clock = Clock.offset(Clock.systemUTC(), Duration.ofMinutes(minutes));
    try (StateStore state = new StateStore(folder.resolve("polls.db"), Retention.DEFAULT, clock)) {
      DataGuards guards =
          new DataGuards(
              config.privacy(), lakehouse, state.masks(), new ProcedureTargets(lakehouse));
      Intake intake = new Intake(lakehouse, guards, state, () -> config, clock);
      new SnowflakeHistory(intake, state.telemetry(), clock).poll(config);
      return state.telemetry().counts().stream()
          .map(each -> each.outcome() + " " + each.total())
          .toList();
    }
  }
}
