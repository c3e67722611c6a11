package io.lakegate.server.telemetry;

import io.lakegate.engine.remote.RemoteConfig;
import io.lakegate.engine.snowflake.AccountHistory;
import io.lakegate.server.config.EngineConfig;
import io.lakegate.server.config.GatewayConfig;
import io.lakegate.server.config.TelemetryConfig;
import io.lakegate.server.state.StoredTelemetry;
import io.lakegate.sql.foreign.Dialect;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Polls the query history of Snowflake accounts. Reading it takes a running warehouse, so a poll
 * waits for a moment when the warehouse is being paid for anyway.
 */
final class SnowflakeHistory {
  private static final Logger LOG = LoggerFactory.getLogger(SnowflakeHistory.class);
  private static final Duration LOOK_AGAIN = Duration.ofMinutes(5);

  /** A query may take this long to appear in the history, so polls overlap by as much. */
  private static final Duration LAG = Duration.ofHours(3);

  private static final int BATCH = 200;

  private final Intake intake;
  private final StoredTelemetry store;
  private final InstantSource clock;

  SnowflakeHistory(Intake intake, StoredTelemetry store, InstantSource clock) {
    this.intake = intake;
    this.store = store;
    this.clock = clock;
  }

  /** Does whatever is due, and nothing that another replica has taken on. */
  void poll(GatewayConfig config) {
    for (TelemetryConfig.History history : config.telemetry().snowflakeHistory()) {
      for (EngineConfig engine : config.engines()) {
        if (engine.name().equals(history.engine())
            && engine.backend() instanceof EngineConfig.Remote remote) {
          poll(history, remote.config());
        }
      }
    }
  }

  private void poll(TelemetryConfig.History history, RemoteConfig engine) {
    Instant now = clock.instant();
    Optional<StoredTelemetry.Poll> last =
        store.takeTurn(history.engine(), now, now.plus(LOOK_AGAIN));
    if (last.isEmpty()) {
      return;
    }
    Intake.Source source =
        new Intake.Source(
            "snowflake:" + history.engine(), Dialect.SNOWFLAKE, ZoneOffset.UTC, Map.of(), false);
    try (AccountHistory account = new AccountHistory(engine, clock)) {
      boolean overdue = !last.get().askedAt().plus(history.wakeAfter()).isAfter(now);
      if (overdue || account.isAwakeAnyway(history.interval())) {
        // Noted first, so that a read that keeps failing does not keep waking the warehouse.
        store.asked(history.engine(), now, now.plus(history.interval()));
        read(
            account,
            Collections.max(List.of(last.get().readAt().minus(LAG), intake.oldestUseful())),
            source);
        store.read(history.engine(), now);
      }
    } catch (SQLException e) {
      String reason = engine.settings().scrubbed(String.valueOf(e.getMessage()));
      LOG.warn("Could not read the query history of {}: {}", engine.settings(), reason);
      intake.count(source.name(), "poll_failed", 1, reason);
    }
  }

  private void read(AccountHistory account, Instant since, Intake.Source source)
      throws SQLException {
    List<ExternalQuery> batch = new ArrayList<>();
    account.read(
        since,
        row -> {
          batch.add(
              new ExternalQuery(
                  row.sql(),
                  row.id(),
                  null,
                  row.startedAt(),
                  row.durationMs(),
                  row.user(),
                  row.database(),
                  row.schema(),
                  null,
                  null,
                  null));
          if (batch.size() == BATCH) {
            intake.take(source, batch);
            batch.clear();
          }
        });
    intake.take(source, batch);
  }
}
