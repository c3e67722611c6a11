package io.lakegate.server.state;

import static io.lakegate.server.state.StoredForms.micros;

import java.time.Instant;
import java.time.LocalDate;
import java.util.List;

/** What statements did not have to read and pay, as far back as their history goes. */
public final class AvoidedWork {
  private static final String DAY = "started_at / 86400000000";

  private final StateDatabase database;

  /** A day in UTC. The figures are negative if statements did more. */
  public record Day(LocalDate day, long bytes, double cost) {}

  AvoidedWork(StateDatabase database) {
    this.database = database;
  }

  /** Each hit counts as a mean run of the statements with its fingerprint. */
  public List<Day> byCache() {
    return days(
        """
        SELECT %s AS utc_day, sum(runs.bytes) AS bytes, sum(runs.cost) AS cost
        FROM queries hits JOIN (
          SELECT fingerprint, avg(byte_count) AS bytes, avg(estimated_cost) AS cost FROM queries
          WHERE engine <> '(cache)' AND status = 'ok' GROUP BY 1) runs USING (fingerprint)
        WHERE hits.engine = '(cache)' AND started_at >= ? GROUP BY 1
        """,
        Instant.EPOCH);
  }

  /**
   * Compares the reads since a time with what statements of the same fingerprints planned, on
   * average, before their table's latest sort. A byte is worth what it cost them then.
   */
  public List<Day> bySorting(Instant from) {
    return days(
        """
        WITH sorted_reads AS (
          SELECT r.table_id, q.fingerprint, q.started_at, r.byte_count, q.started_at < s.sorted_at AS early,
                 q.estimated_cost / nullif(q.byte_count, 0) AS price
          FROM (SELECT table_id, max(started_at + duration) AS sorted_at FROM maintenance_events
                WHERE status = 'succeeded' AND (operation = 'sort'
                  OR (operation = 'compact' AND triggered_by = 'call' AND sort_key_json <> '[]'))
                GROUP BY table_id) s
          JOIN table_reads r ON r.table_id = s.table_id
          JOIN queries q ON q.seq = r.query_seq)
        SELECT %s AS utc_day, sum(usual - byte_count) AS bytes,
               coalesce(sum((usual - byte_count) * usual_price), 0) AS cost
        FROM sorted_reads JOIN (
          SELECT table_id, fingerprint, avg(byte_count) AS usual, avg(price) AS usual_price
          FROM sorted_reads WHERE early GROUP BY 1, 2) earlier USING (table_id, fingerprint)
        WHERE NOT early AND started_at >= ? GROUP BY 1
        """,
        from);
  }

  private List<Day> days(String sql, Instant from) {
    return database.withHandle(
        handle ->
            handle
                .select(sql.replace("%s", DAY), micros(from))
                .map(
                    (row, context) ->
                        new Day(
                            LocalDate.ofEpochDay(row.getLong("utc_day")),
                            Math.round(row.getDouble("bytes")),
                            row.getDouble("cost")))
                .list());
  }
}
