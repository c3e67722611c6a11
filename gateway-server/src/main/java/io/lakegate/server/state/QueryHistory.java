package io.lakegate.server.state;

import static io.lakegate.server.state.StoredForms.fieldIds;
import static io.lakegate.server.state.StoredForms.micros;

import io.lakegate.api.query.Caller;
import io.lakegate.api.query.QueryEvent;
import io.lakegate.api.query.QueryTrace;
import io.lakegate.server.http.Json;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The finished statements, within the limits of retention. */
public final class QueryHistory {
  static final String INSERT_READ =
      "INSERT INTO table_reads VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";

  private final StateDatabase database;
  private final Retention retention;
  private final Clock clock;

  /** One statement, with the files and bytes of all its scans. */
  public record Entry(
      String id,
      Instant startedAt,
      Caller caller,
      String sql,
      String fingerprint,
      @Nullable String shape,
      @Nullable String engine,
      String status,
      @Nullable String sqlState,
      long rows,
      long files,
      long bytes,
      QueryEvent.Fetched fetched,
      Duration duration,
      double cost,
      double baselineCost,
      @Nullable String route,
      QueryTrace trace) {}

  QueryHistory(StateDatabase database, Retention retention, Clock clock) {
    this.database = database;
    this.retention = retention;
    this.clock = clock;
  }

  /** Stores a batch in one transaction, and drops what retention no longer allows. */
  void append(List<QueryEvent> events) {
    database.useTransaction(
        transaction -> {
          long first = StateDatabase.reserve(transaction, "queries", events.size());
          insertQueries(transaction, first, events);
          insertReads(transaction, first, events);
          Ledger.add(transaction, events);
          EngineUse.add(transaction, events);
          trim(transaction);
        });
  }

  void trim() {
    database.useTransaction(this::trim);
  }

  /** Without their traces. */
  public Stream<Entry> newestFirst() {
    return database.newestFirst("queries", (row, context) -> entry(row, QueryTrace.NONE));
  }

  /** Matching statements whose row numbers are below a bound, newest first, with those numbers. */
  public List<Map.Entry<Long, Entry>> page(QueryFilter filter, long below, int limit) {
    return traced(filter.selection(), below, limit);
  }

  public Optional<Entry> find(String id) {
    return traced(new Selection("queries").whereEqual("id", id), Long.MAX_VALUE, 1).stream()
        .findFirst()
        .map(Map.Entry::getValue);
  }

  private List<Map.Entry<Long, Entry>> traced(Selection selection, long below, int limit) {
    return database.read(
        handle -> selection.page(handle, below, limit, (row, context) -> entry(row, trace(row))));
  }

  private static QueryTrace trace(ResultSet row) throws SQLException {
    String json = row.getString("trace_json");
    return json == null ? QueryTrace.NONE : Json.parse(json, QueryTrace.class);
  }

  private static Entry entry(ResultSet row, QueryTrace trace) throws SQLException {
    return new Entry(
        row.getString("id"),
        StoredForms.instant(row, "started_at"),
        StoredForms.caller(row),
        row.getString("sql_text"),
        row.getString("fingerprint"),
        row.getString("shape"),
        row.getString("engine"),
        row.getString("status"),
        row.getString("sql_state"),
        row.getLong("row_count"),
        row.getLong("file_count"),
        row.getLong("byte_count"),
        new QueryEvent.Fetched(row.getLong("fetched_bytes"), row.getLong("fetch_requests")),
        StoredForms.duration(row),
        row.getDouble("estimated_cost"),
        row.getDouble("baseline_cost"),
        row.getString("route"),
        trace);
  }

  private static void insertQueries(Handle transaction, long first, List<QueryEvent> events) {
    BulkRows batch =
        new BulkRows(
            """
            INSERT INTO queries (seq, id, started_at, user_name, endpoint, protocol, application,
              sql_text, fingerprint, shape, engine, status, sql_state, row_count, file_count,
              byte_count, duration, estimated_cost, baseline_cost, route, trace_json,
              fetched_bytes, fetch_requests)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
            """);
    long seq = first;
    for (QueryEvent event : events) {
      batch.add(
          seq++,
          event.id(),
          micros(event.startedAt()),
          event.caller().user(),
          event.caller().endpoint(),
          event.caller().protocol(),
          event.caller().application(),
          event.sql(),
          event.fingerprint(),
          event.shape() == null ? null : event.shape().label(),
          event.engine(),
          StoredForms.label(event.status()),
          event.error() == null ? null : event.error().sqlState(),
          event.rows(),
          event.reads().stream().mapToLong(QueryEvent.Read::files).sum(),
          event.reads().stream().mapToLong(QueryEvent.Read::bytes).sum(),
          micros(event.duration()),
          event.cost(),
          event.baselineCost(),
          event.route(),
          Json.text(event.trace()),
          event.fetched().bytes(),
          event.fetched().requests());
    }
    batch.execute(transaction);
  }

  private static void insertReads(Handle transaction, long firstQuery, List<QueryEvent> events) {
    int count = events.stream().mapToInt(event -> evidence(event).size()).sum();
    long seq = StateDatabase.reserve(transaction, "table_reads", count);
    BulkRows batch = new BulkRows(INSERT_READ);
    for (int index = 0; index < events.size(); index++) {
      QueryEvent event = events.get(index);
      for (QueryEvent.Read read : evidence(event)) {
        addRead(batch, seq++, firstQuery + index, event.caller().user(), read);
      }
    }
    batch.execute(transaction);
  }

  static void addRead(BulkRows batch, long seq, long query, String user, QueryEvent.Read read) {
    batch.add(
        seq,
        query,
        read.table().catalog(),
        read.table().schema(),
        read.table().name(),
        read.tableId(),
        user,
        StoredJson.write(read.filter()),
        fieldIds(read.projectedColumns()),
        fieldIds(read.filterColumns()),
        fieldIds(read.joinColumns()),
        fieldIds(read.groupColumns()),
        read.files(),
        read.bytes());
  }

  /** Only a statement that succeeded says anything about how a table is used. */
  private static List<QueryEvent.Read> evidence(QueryEvent event) {
    return event.status() == QueryEvent.Status.OK ? event.reads() : List.of();
  }

  private void trim(Handle transaction) {
    // Taking the counter keeps two replicas from deleting the same rows in different orders.
    long lastSurplus = StateDatabase.reserve(transaction, "queries", 0) - 1 - retention.queries();
    transaction.execute("DELETE FROM table_reads WHERE query_seq BETWEEN 1 AND ?", lastSurplus);
    transaction.execute("DELETE FROM queries WHERE seq <= ?", lastSurplus);

    long oldest = micros(clock.instant().minus(retention.age()));
    transaction.execute(
        "DELETE FROM table_reads WHERE query_seq IN (SELECT seq FROM queries WHERE started_at < ?)",
        oldest);
    transaction.execute("DELETE FROM queries WHERE started_at < ?", oldest);
  }
}
