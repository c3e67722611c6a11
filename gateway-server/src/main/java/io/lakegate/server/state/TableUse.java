package io.lakegate.server.state;

import static io.lakegate.server.state.StoredForms.fieldIds;
import static io.lakegate.server.state.StoredForms.micros;

import java.time.Instant;
import java.util.List;
import java.util.Set;

/** Sums over the recorded reads of one table. */
public final class TableUse {
  private final StateDatabase database;

  /** A number of reads that used the same columns, by field id, in the same ways. */
  public record Pattern(
      Set<Integer> projected,
      Set<Integer> filtered,
      Set<Integer> joined,
      Set<Integer> grouped,
      long reads) {}

  TableUse(StateDatabase database) {
    this.database = database;
  }

  public List<Pattern> patterns(String tableId) {
    String sql =
        """
        SELECT projected_columns, filter_columns, join_columns, group_columns, count(*) AS total
        FROM table_reads WHERE table_id = ? GROUP BY 1, 2, 3, 4
        """;
    return database.withHandle(
        handle ->
            handle
                .select(sql, tableId)
                .map(
                    (row, context) ->
                        new Pattern(
                            fieldIds(row, "projected_columns"),
                            fieldIds(row, "filter_columns"),
                            fieldIds(row, "join_columns"),
                            fieldIds(row, "group_columns"),
                            row.getLong("total")))
                .list());
  }

  /**
   * How many fewer bytes the reads since a time have planned than statements with the same
   * fingerprints did, on average, before their table's latest sort. It is negative if they planned
   * more.
   */
  public long bytesSkippedSince(Instant from) {
    String sql =
        """
        SELECT coalesce(sum(before_bytes * later_reads - later_bytes), 0) FROM (
          SELECT avg(CASE WHEN q.started_at < s.sorted_at THEN r.byte_count END) AS before_bytes,
                 count(CASE WHEN q.started_at >= s.sorted_at AND q.started_at >= ? THEN 1 END)
                   AS later_reads,
                 sum(CASE WHEN q.started_at >= s.sorted_at AND q.started_at >= ?
                   THEN r.byte_count END) AS later_bytes
          FROM (SELECT table_id, max(started_at + duration) AS sorted_at FROM maintenance_events
                WHERE operation = 'sort' AND status = 'succeeded' GROUP BY table_id) s
          JOIN table_reads r ON r.table_id = s.table_id
          JOIN queries q ON q.seq = r.query_seq
          GROUP BY r.table_id, q.fingerprint) statements
        """;
    return (long)
        Math.rint(
            database.withHandle(
                handle ->
                    handle.select(sql, micros(from), micros(from)).mapTo(double.class).one()));
  }
}
