package io.lakegate.server.system;

import static io.lakegate.api.type.DataType.BIGINT;
import static io.lakegate.api.type.DataType.DATE;
import static io.lakegate.api.type.DataType.DOUBLE;
import static io.lakegate.api.type.DataType.TEXT;
import static io.lakegate.api.type.DataType.TIMESTAMPTZ;

import io.lakegate.agent.store.LayoutOutcome;
import io.lakegate.agent.store.MaintenanceEvent;
import io.lakegate.lake.Lakehouse;
import io.lakegate.pipeline.system.SystemTable;
import io.lakegate.pipeline.system.SystemTable.Field;
import io.lakegate.server.state.Ledger;
import io.lakegate.server.state.QueryHistory;
import io.lakegate.server.state.StateStore;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The system tables that tell what has run, what it cost, and what the agent has done. */
public final class HistoryTables {
  private static final List<Field<QueryHistory.Entry>> QUERIES =
      List.of(
          new Field<>("id", TEXT, query -> query.id()),
          new Field<>("started_at", TIMESTAMPTZ, query -> query.startedAt()),
          new Field<>("user_name", TEXT, query -> query.caller().user()),
          new Field<>("endpoint", TEXT, query -> query.caller().endpoint()),
          new Field<>("protocol", TEXT, query -> query.caller().protocol()),
          new Field<>("application", TEXT, query -> query.caller().application()),
          new Field<>("sql", TEXT, query -> query.sql()),
          new Field<>("fingerprint", TEXT, query -> query.fingerprint()),
          new Field<>("shape", TEXT, query -> query.shape()),
          new Field<>("engine", TEXT, query -> query.engine()),
          new Field<>("status", TEXT, query -> query.status()),
          new Field<>("sqlstate", TEXT, query -> query.sqlState()),
          new Field<>("row_count", BIGINT, query -> query.rows()),
          new Field<>("files", BIGINT, query -> query.files()),
          new Field<>("bytes", BIGINT, query -> query.bytes()),
          new Field<>("duration_ms", DOUBLE, query -> millis(query.duration())),
          new Field<>("cost", DOUBLE, query -> query.cost()),
          new Field<>("baseline_cost", DOUBLE, query -> query.baselineCost()),
          new Field<>("route", TEXT, query -> query.route()),
          new Field<>("fetched_bytes", BIGINT, query -> query.fetched().bytes()),
          new Field<>("fetch_requests", BIGINT, query -> query.fetched().requests()));

  private static final List<Field<ColumnUsage>> COLUMN_USAGE =
      List.of(
          new Field<>("catalog_name", TEXT, usage -> usage.table().catalog()),
          new Field<>("schema_name", TEXT, usage -> usage.table().schema()),
          new Field<>("table_name", TEXT, usage -> usage.table().name()),
          new Field<>("column_name", TEXT, usage -> usage.column()),
          new Field<>("read_count", BIGINT, usage -> usage.reads()),
          new Field<>("filter_count", BIGINT, usage -> usage.filters()),
          new Field<>("join_count", BIGINT, usage -> usage.joins()),
          new Field<>("group_count", BIGINT, usage -> usage.groupings()),
          new Field<>("last_used_at", TIMESTAMPTZ, usage -> usage.lastAt()));

  private static final List<Field<Ledger.Entry>> SPEND =
      List.of(
          new Field<>("day", DATE, entry -> entry.day()),
          new Field<>("endpoint", TEXT, entry -> entry.endpoint()),
          new Field<>("engine", TEXT, entry -> entry.engine()),
          new Field<>("user_name", TEXT, entry -> entry.user()),
          new Field<>("queries", BIGINT, entry -> entry.queries()),
          new Field<>("cost", DOUBLE, entry -> entry.cost()),
          new Field<>("baseline_cost", DOUBLE, entry -> entry.baselineCost()));

  private static final List<Field<MaintenanceEvent>> MAINTENANCE_EVENTS =
      List.of(
          new Field<>("id", TEXT, event -> event.id()),
          new Field<>("started_at", TIMESTAMPTZ, event -> event.startedAt()),
          new Field<>("catalog_name", TEXT, event -> event.table().catalog()),
          new Field<>("schema_name", TEXT, event -> event.table().schema()),
          new Field<>("table_name", TEXT, event -> event.table().name()),
          new Field<>("trigger", TEXT, event -> event.trigger().label()),
          new Field<>("operation", TEXT, event -> event.operation().label()),
          new Field<>("status", TEXT, event -> event.status().label()),
          new Field<>("sort_key", TEXT, event -> String.join(", ", event.sortKey())),
          new Field<>("reason", TEXT, event -> event.reason()),
          new Field<>("files_before", BIGINT, event -> event.before().files()),
          new Field<>("files_after", BIGINT, after(MaintenanceEvent.Figures::files)),
          new Field<>("bytes_before", BIGINT, event -> event.before().bytes()),
          new Field<>("bytes_after", BIGINT, after(MaintenanceEvent.Figures::bytes)),
          new Field<>("rows_before", BIGINT, event -> event.before().rows()),
          new Field<>("rows_after", BIGINT, after(MaintenanceEvent.Figures::rows)),
          new Field<>("snapshot_id", BIGINT, event -> event.snapshotId()),
          new Field<>("duration_ms", DOUBLE, event -> millis(event.duration())));

  private static final List<Field<LayoutOutcome>> OUTCOMES =
      List.of(
          new Field<>("recorded_at", TIMESTAMPTZ, outcome -> outcome.at()),
          new Field<>("catalog_name", TEXT, outcome -> outcome.table().catalog()),
          new Field<>("schema_name", TEXT, outcome -> outcome.table().schema()),
          new Field<>("table_name", TEXT, outcome -> outcome.table().name()),
          new Field<>("kind", TEXT, outcome -> outcome.kind().name().toLowerCase(Locale.ROOT)),
          new Field<>("layout", TEXT, outcome -> outcome.layout()),
          new Field<>("bytes_before", BIGINT, outcome -> outcome.bytesBefore()),
          new Field<>("bytes_predicted", BIGINT, outcome -> outcome.bytesPredicted()),
          new Field<>("bytes_realised", BIGINT, outcome -> outcome.bytesRealised()),
          new Field<>("predicted_gain", DOUBLE, outcome -> outcome.predictedGain()),
          new Field<>("realised_gain", DOUBLE, outcome -> outcome.realisedGain()),
          new Field<>("correction", DOUBLE, outcome -> outcome.correction()));

  private HistoryTables() {}

  /** Only an admin sees what other users have run. */
  public static Map<String, SystemTable<?>> of(StateStore state, Lakehouse lakehouse) {
    return Map.of(
        "queries",
            new SystemTable<>(
                viewer ->
                    state.queries().newestFirst().filter(q -> viewer.maySee(q.caller().user())),
                QUERIES),
        "column_usage",
            new SystemTable<>(
                viewer ->
                    ColumnUsage.of(
                        state.workload().usage().stream().filter(u -> viewer.maySee(u.user())),
                        lakehouse.view()),
                COLUMN_USAGE),
        "spend",
            new SystemTable<>(
                viewer ->
                    state.ledger().entries().stream().filter(entry -> viewer.maySee(entry.user())),
                SPEND),
        "maintenance_events",
            new SystemTable<>(viewer -> state.maintenance().newestFirst(), MAINTENANCE_EVENTS),
        "layout_outcomes",
            new SystemTable<>(viewer -> state.maintenance().outcomesNewestFirst(), OUTCOMES));
  }

  private static Function<MaintenanceEvent, @Nullable Object> after(
      Function<MaintenanceEvent.Figures, Long> figure) {
    return event -> event.after() == null ? null : figure.apply(event.after());
  }

  private static double millis(Duration duration) {
    return duration.toNanos() / 1e6;
  }
}
