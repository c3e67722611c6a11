package io.lakegate.server.admin;

import io.lakegate.api.query.Caller;
import io.lakegate.api.query.QueryEvent;
import io.lakegate.api.query.QueryTrace;
import io.lakegate.server.state.QueryHistory;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A statement, as one user may see it.
 *
 * @param sql null unless the user sent it or is an admin: its constants may be hidden values
 */
record QueryView(
    String id,
    Instant startedAt,
    Status status,
    String user,
    String endpoint,
    String protocol,
    String application,
    @Nullable String sql,
    String fingerprint,
    @Nullable String shape,
    @Nullable String engine,
    @Nullable String sqlState,
    long rows,
    long files,
    long bytes,
    double durationMs,
    double cost,
    double baselineCost) {

  enum Status {
    RUNNING,
    OK,
    FAILED,
    CANCELLED,
    DENIED;

    String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  static QueryView of(QueryHistory.Entry query, Viewer viewer) {
    Caller caller = query.caller();
    return new QueryView(
        query.id(),
        query.startedAt(),
        Status.valueOf(query.status().toUpperCase(Locale.ROOT)),
        caller.user(),
        caller.endpoint(),
        caller.protocol(),
        caller.application(),
        viewer.seesTextOf(caller) ? query.sql() : null,
        query.fingerprint(),
        query.shape(),
        query.engine(),
        query.sqlState(),
        query.rows(),
        query.files(),
        query.bytes(),
        query.duration().toNanos() / 1e6,
        query.cost(),
        query.baselineCost());
  }

  /** A running statement, in the form of the history. */
  static QueryHistory.Entry running(QueryEvent soFar) {
    QueryTrace trace = soFar.trace();
    return new QueryHistory.Entry(
        soFar.id(),
        soFar.startedAt(),
        soFar.caller(),
        soFar.sql(),
        soFar.fingerprint(),
        soFar.shape() == null ? null : soFar.shape().label(),
        soFar.engine(),
        Status.RUNNING.label(),
        null,
        soFar.rows(),
        soFar.reads().stream().mapToLong(QueryEvent.Read::files).sum(),
        soFar.reads().stream().mapToLong(QueryEvent.Read::bytes).sum(),
        soFar.fetched(),
        soFar.duration(),
        soFar.cost(),
        soFar.baselineCost(),
        soFar.route(),
        trace);
  }
}
