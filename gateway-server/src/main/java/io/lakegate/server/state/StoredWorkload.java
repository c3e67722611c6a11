package io.lakegate.server.state;

import static io.lakegate.server.state.StoredForms.fieldIds;

import io.lakegate.agent.store.RecordedRead;
import io.lakegate.agent.store.WorkloadLog;
import io.lakegate.api.query.QueryEvent;
import io.lakegate.api.table.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/**
 * The reads that {@link QueryHistory} and {@link ExternalQueries} stored, as evidence of how tables
 * are used.
 */
public final class StoredWorkload implements WorkloadLog {
  private final StateDatabase database;

  /** A number of reads by one user that used the same columns of a table in the same ways. */
  public record Usage(
      TableName table,
      String tableId,
      String user,
      Set<Integer> projected,
      Set<Integer> filtered,
      Set<Integer> joined,
      Set<Integer> grouped,
      long reads,
      Instant lastAt) {}

  StoredWorkload(StateDatabase database) {
    this.database = database;
  }

  @Override
  public List<Activity> activityAfter(long position) {
    // Grouping on an expression keeps SQLite on the primary key, where only new rows are visited.
    String sql =
        """
        SELECT r.catalog_name, r.schema_name, r.table_name, r.table_id, r.seq, later.read_count
        FROM (SELECT max(seq) AS last_seq, count(*) AS read_count
              FROM table_reads WHERE seq > ? GROUP BY table_id || '') later
        JOIN table_reads r ON r.seq = later.last_seq
        """;
    return database.withHandle(
        handle ->
            handle
                .select(sql, position)
                .map(
                    (row, context) ->
                        new Activity(
                            StoredForms.table(row),
                            row.getString("table_id"),
                            row.getLong("read_count"),
                            row.getLong("seq")))
                .list());
  }

  @Override
  public List<RecordedRead> newestReads(String tableId, Instant since, int limitPerUser) {
    return database.withHandle(
        handle ->
            handle
                .select("SELECT DISTINCT user_name FROM table_reads WHERE table_id = ?", tableId)
                .mapTo(String.class)
                .list()
                .stream()
                .flatMap(user -> readsOf(handle, tableId, user, since, limitPerUser).stream())
                .sorted(Comparator.comparing(RecordedRead::at).reversed())
                .toList());
  }

  public List<Usage> usage() {
    String sql =
        """
        SELECT catalog_name, schema_name, table_name, table_id, r.user_name, projected_columns,
               filter_columns, join_columns, group_columns,
               count(*) AS read_count, max(coalesce(q.started_at, x.started_at)) AS last_at
        FROM table_reads r LEFT JOIN queries q ON q.seq = r.query_seq
        LEFT JOIN external_queries x ON x.seq = -r.query_seq
        GROUP BY 1, 2, 3, 4, 5, 6, 7, 8, 9
        """;
    return database.withHandle(
        handle -> handle.select(sql).map((row, context) -> usage(row)).list());
  }

  private static Usage usage(ResultSet row) throws SQLException {
    return new Usage(
        StoredForms.table(row),
        row.getString("table_id"),
        row.getString("user_name"),
        fieldIds(row, "projected_columns"),
        fieldIds(row, "filter_columns"),
        fieldIds(row, "join_columns"),
        fieldIds(row, "group_columns"),
        row.getLong("read_count"),
        StoredForms.instant(row, "last_at"));
  }

  private static List<RecordedRead> readsOf(
      Handle handle, String tableId, String user, Instant since, int limit) {
    String sql =
        """
        SELECT r.*, q.started_at, q.duration, q.endpoint, q.protocol, q.application, q.fingerprint
        FROM table_reads r JOIN queries q ON q.seq = r.query_seq
        WHERE r.table_id = ? AND r.user_name = ? AND q.started_at >= ?
        ORDER BY r.seq DESC LIMIT ?
        """;
    // An export may list its queries in any order.
    String external =
        """
        SELECT r.*, x.started_at, x.duration, '' AS endpoint, x.protocol, '' AS application,
               x.fingerprint
        FROM table_reads r JOIN external_queries x ON x.seq = -r.query_seq
        WHERE r.table_id = ? AND r.user_name = ? AND r.query_seq < 0 AND x.started_at >= ?
        ORDER BY x.started_at DESC, r.seq DESC LIMIT ?
        """;
    return Stream.of(sql, external)
        .flatMap(
            each ->
                handle
                    .select(each, tableId, user, StoredForms.micros(since), limit)
                    .map((row, context) -> recordedRead(row))
                    .list()
                    .stream())
        .toList();
  }

  private static RecordedRead recordedRead(ResultSet row) throws SQLException {
    return new RecordedRead(
        StoredForms.instant(row, "started_at"),
        StoredForms.duration(row),
        StoredForms.caller(row),
        row.getString("fingerprint"),
        new QueryEvent.Read(
            StoredForms.table(row),
            row.getString("table_id"),
            StoredJson.readFilter(row.getString("filter_json")),
            fieldIds(row, "projected_columns"),
            fieldIds(row, "filter_columns"),
            fieldIds(row, "join_columns"),
            fieldIds(row, "group_columns"),
            row.getLong("file_count"),
            row.getLong("byte_count")));
  }
}
