package io.lakegate.server.demo;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Optional;

/** A re-sort by the agent, as {@code system.maintenance_events} tells it. */
public record Resort(
    String sortKey, String reason, long filesBefore, long filesAfter, double seconds) {
  private static final Duration POLL = Duration.ofMillis(250);
  private static final String EVENTS =
      """
      SELECT sort_key, reason, files_before, files_after, duration_ms
      FROM system.maintenance_events
      WHERE schema_name = 'tpch' AND table_name = ? AND started_at >= ? AND (%s)
      ORDER BY started_at DESC LIMIT 1
      """;

  /** The table's last re-sort that began at or after a time, if it has had one. */
  public static Optional<Resort> find(Connection connection, String table, Instant since)
      throws SQLException {
    return lastEvent(connection, table, since, "status = 'succeeded' AND sort_key <> ''");
  }

  /**
   * Only watches: nothing here asks the agent to act.
   *
   * @throws GatewayException with the agent's reason if it gives up, or when patience runs out
   */
  public static Resort await(Connection connection, String table, Instant since, Duration patience)
      throws SQLException, InterruptedException {
    long deadline = System.nanoTime() + patience.toNanos();
    while (System.nanoTime() - deadline < 0) {
      Optional<Resort> resort = find(connection, table, since);
      if (resort.isPresent()) {
        return resort.get();
      }
      Optional<Resort> failure =
          lastEvent(connection, table, since, "status IN ('failed', 'skipped')");
      if (failure.isPresent()) {
        throw new GatewayException(
            ErrorCode.NOT_IN_PREREQUISITE_STATE,
            "the agent did not re-sort tpch." + table + ": " + failure.get().reason());
      }
      Thread.sleep(POLL.toMillis());
    }
    throw new GatewayException(
        ErrorCode.NOT_IN_PREREQUISITE_STATE,
        "the agent has not re-sorted tpch.%s in %d s".formatted(table, patience.toSeconds()));
  }

  private static Optional<Resort> lastEvent(
      Connection connection, String table, Instant since, String condition) throws SQLException {
    try (PreparedStatement events = connection.prepareStatement(EVENTS.formatted(condition))) {
      events.setString(1, table);
      events.setObject(2, since.atOffset(ZoneOffset.UTC));
      try (ResultSet event = events.executeQuery()) {
        if (!event.next()) {
          return Optional.empty();
        }
        return Optional.of(
            new Resort(
                event.getString("sort_key"),
                event.getString("reason"),
                event.getLong("files_before"),
                event.getLong("files_after"),
                event.getDouble("duration_ms") / 1000));
      }
    }
  }
}
