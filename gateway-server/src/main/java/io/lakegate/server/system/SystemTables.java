package io.lakegate.server.system;

import static io.lakegate.api.type.DataType.BIGINT;
import static io.lakegate.api.type.DataType.DOUBLE;
import static io.lakegate.api.type.DataType.TEXT;
import static io.lakegate.api.type.DataType.TIMESTAMPTZ;
import static java.util.Objects.requireNonNull;

import io.lakegate.agent.MaintenanceAgent;
import io.lakegate.agent.store.MaintenanceEvent;
import io.lakegate.api.scan.RowScan;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.TableRef;
import io.lakegate.api.table.TableSchema;
import io.lakegate.lake.Lakehouse;
import io.lakegate.server.pipeline.PooledEngine;
import io.lakegate.server.privacy.DataGuards;
import io.lakegate.server.state.EventQueue;
import io.lakegate.server.state.QueryHistory;
import io.lakegate.server.state.StateStore;
import io.lakegate.server.system.SystemTable.Field;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The history and the health of the lake, as tables. Only an admin sees what other users have run.
 */
public final class SystemTables {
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
          new Field<>("route", TEXT, query -> query.route()));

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

  private final Map<String, SystemTable<?>> tables;
  private final EventQueue pending;

  /** Who is asking. */
  public record Viewer(String user, boolean admin) {
    boolean maySee(String owner) {
      return admin || owner.equals(user);
    }
  }

  public SystemTables(
      StateStore state,
      Supplier<List<PooledEngine>> engines,
      Lakehouse lakehouse,
      MaintenanceAgent agent,
      DataGuards guards) {
    this.pending = state.events();
    this.tables = new HashMap<>(HealthTables.of(agent));
    tables.putAll(GuardTables.of(state));
    tables.putAll(LayoutTables.of(state));
    tables.putAll(PrivacyTables.of(guards));
    tables.putAll(RoutingTables.of(state.ledger(), engines));
    tables.putAll(
        Map.of(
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
            "maintenance_events",
            new SystemTable<>(viewer -> state.maintenance().newestFirst(), MAINTENANCE_EVENTS)));
  }

  /** Empty unless the reference is to the current rows of a system table. */
  public Optional<TableSchema> schema(TableRef ref) {
    return ref.equals(TableRef.of(ref.name()))
        ? Optional.ofNullable(tables.get(ref.name().name())).map(SystemTable::schema)
        : Optional.empty();
  }

  /** The rows include every statement that ended before they are read. */
  public RowScan plan(TableScan scan, Viewer viewer) {
    SystemTable<?> table = requireNonNull(tables.get(scan.table().name().name()));
    return new RowScan(
        scan,
        () -> {
          pending.flush();
          return table.rows(viewer, scan.projected());
        });
  }

  private static Function<MaintenanceEvent, @Nullable Object> after(
      Function<MaintenanceEvent.Figures, Long> figure) {
    return event -> event.after() == null ? null : figure.apply(event.after());
  }

  private static double millis(Duration duration) {
    return duration.toNanos() / 1e6;
  }
}
