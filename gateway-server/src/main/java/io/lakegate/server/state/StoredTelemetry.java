package io.lakegate.server.state;

import static io.lakegate.server.state.StoredForms.instant;
import static io.lakegate.server.state.StoredForms.micros;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How the sources of telemetry are doing, as all replicas see it. */
public final class StoredTelemetry {
  private final StateDatabase database;

  /** How many of a source's queries have had one outcome. */
  public record TelemetryCount(
      String source, String outcome, long total, Instant lastAt, @Nullable String lastReason) {}

  /** When a history was last asked for, and last read; the epoch for never. */
  public record Poll(Instant askedAt, Instant readAt) {}

  StoredTelemetry(StateDatabase database) {
    this.database = database;
  }

  public void add(TelemetryCount count) {
    String sql =
        """
        INSERT INTO telemetry_counts VALUES (?, ?, ?, ?, ?) ON CONFLICT (source, outcome) DO UPDATE
        SET total = telemetry_counts.total + excluded.total, last_at = excluded.last_at,
            last_reason = excluded.last_reason
        """;
    change(
        sql,
        count.source(),
        count.outcome(),
        count.total(),
        micros(count.lastAt()),
        count.lastReason());
  }

  public List<TelemetryCount> counts() {
    return database.read(
        handle ->
            handle
                .select("SELECT * FROM telemetry_counts ORDER BY source, outcome")
                .map(
                    (row, context) ->
                        new TelemetryCount(
                            row.getString("source"),
                            row.getString("outcome"),
                            row.getLong("total"),
                            instant(row, "last_at"),
                            row.getString("last_reason")))
                .list());
  }

  /** If a look at the engine is due, gives it to this caller alone, and sets the next. */
  public Optional<Poll> takeTurn(String engine, Instant now, Instant next) {
    String take =
        """
        INSERT INTO telemetry_polls VALUES (?, ?, 0, 0) ON CONFLICT (engine) DO UPDATE
        SET due_at = excluded.due_at WHERE telemetry_polls.due_at <= ?
        """;
    if (change(take, engine, micros(next), micros(now)) == 0) {
      return Optional.empty();
    }
    return database.read(
        handle ->
            handle
                .select("SELECT * FROM telemetry_polls WHERE engine = ?", engine)
                .map((row, context) -> new Poll(instant(row, "asked_at"), instant(row, "read_at")))
                .findOne());
  }

  public void asked(String engine, Instant now, Instant next) {
    change(
        "UPDATE telemetry_polls SET asked_at = ?, due_at = ? WHERE engine = ?",
        micros(now),
        micros(next),
        engine);
  }

  public void read(String engine, Instant upTo) {
    change("UPDATE telemetry_polls SET read_at = ? WHERE engine = ?", micros(upTo), engine);
  }

  private int change(String sql, @Nullable Object... values) {
    return database.writeUnsynced(transaction -> transaction.execute(sql, values));
  }
}
