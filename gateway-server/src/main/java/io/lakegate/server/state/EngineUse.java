package io.lakegate.server.state;

import io.lakegate.api.query.QueryEvent;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;

/** Each engine's statements and spend by the minute. It outlives the history of statements. */
public final class EngineUse {
  public static final Duration KEPT = Duration.ofDays(32);

  private static final String ADD =
      """
      INSERT INTO engine_minutes VALUES (?, ?, ?, ?, ?, ?)
      ON CONFLICT (utc_minute, engine) DO UPDATE SET
        query_count = engine_minutes.query_count + excluded.query_count,
        failed_count = engine_minutes.failed_count + excluded.failed_count,
        estimated_cost = engine_minutes.estimated_cost + excluded.estimated_cost,
        baseline_cost = engine_minutes.baseline_cost + excluded.baseline_cost
      """;

  private final StateDatabase database;

  public record Slot(Instant start, String engine) {}

  public record Sum(long queries, long failed, double cost, double baselineCost) {
    public static final Sum ZERO = new Sum(0, 0, 0, 0);

    public Sum plus(Sum other) {
      return new Sum(
          queries + other.queries,
          failed + other.failed,
          cost + other.cost,
          baselineCost + other.baselineCost);
    }
  }

  EngineUse(StateDatabase database) {
    this.database = database;
  }

  static void add(Handle transaction, List<QueryEvent> events) {
    Map<Slot, Sum> sums = new HashMap<>();
    for (QueryEvent event : events) {
      if (event.engine() != null) {
        int failed = event.status() == QueryEvent.Status.FAILED ? 1 : 0;
        sums.merge(
            new Slot(timeOf(minuteOf(event.startedAt())), event.engine()),
            new Sum(1, failed, event.cost(), event.baselineCost()),
            Sum::plus);
      }
    }
    sums.forEach(
        (slot, sum) ->
            transaction.execute(
                ADD,
                minuteOf(slot.start()),
                slot.engine(),
                sum.queries(),
                sum.failed(),
                sum.cost(),
                sum.baselineCost()));
  }

  /** The sums since a time, over steps of whole minutes that count from 1970. */
  public Map<Slot, Sum> since(Instant from, Duration step) {
    String sql =
        """
        SELECT utc_minute - utc_minute % ? AS slot, engine, sum(query_count) AS queries,
               sum(failed_count) AS failed, sum(estimated_cost) AS cost,
               sum(baseline_cost) AS baseline
        FROM engine_minutes WHERE utc_minute >= ? GROUP BY 1, 2
        """;
    Map<Slot, Sum> sums = new HashMap<>();
    database.useHandle(
        handle ->
            handle
                .select(sql, step.toMinutes(), minuteOf(from))
                .map(
                    (row, context) ->
                        Map.entry(
                            new Slot(timeOf(row.getLong("slot")), row.getString("engine")),
                            new Sum(
                                row.getLong("queries"),
                                row.getLong("failed"),
                                row.getDouble("cost"),
                                row.getDouble("baseline"))))
                .forEach(entry -> sums.put(entry.getKey(), entry.getValue())));
    return sums;
  }

  public void removeBefore(Instant oldest) {
    String sql = "DELETE FROM engine_minutes WHERE utc_minute < ?";
    database.useHandle(handle -> handle.execute(sql, minuteOf(oldest)));
  }

  private static long minuteOf(Instant time) {
    return time.getEpochSecond() / 60;
  }

  private static Instant timeOf(long minute) {
    return Instant.ofEpochSecond(minute * 60);
  }
}
