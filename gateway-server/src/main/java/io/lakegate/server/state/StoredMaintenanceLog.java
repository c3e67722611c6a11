package io.lakegate.server.state;

import static io.lakegate.server.state.StoredForms.labelled;

import io.lakegate.agent.store.LayoutOutcome;
import io.lakegate.agent.store.MaintenanceEvent;
import io.lakegate.agent.store.MaintenanceEvent.Figures;
import io.lakegate.agent.store.MaintenanceLog;
import io.lakegate.agent.store.TrashLog;
import io.lakegate.api.table.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The agent's events. Each table keeps its newest thousand. */
public final class StoredMaintenanceLog implements MaintenanceLog {
  private static final int EVENTS_PER_TABLE = 1000;

  private final StateDatabase database;

  StoredMaintenanceLog(StateDatabase database) {
    this.database = database;
  }

  @Override
  public void append(MaintenanceEvent event) {
    database.useTransaction(
        transaction -> {
          insert(transaction, event);
          StateDatabase.keepNewest(
              transaction, "maintenance_events", event.tableId(), EVENTS_PER_TABLE);
        });
  }

  @Override
  public TrashLog trash() {
    return new StoredTrash(database);
  }

  @Override
  public Optional<Pause> pause() {
    return database.read(
        handle ->
            handle
                .select("SELECT * FROM maintenance_pause")
                .map(
                    (row, context) ->
                        new Pause(
                            row.getString("paused_by"), StoredForms.instant(row, "paused_at")))
                .findOne());
  }

  @Override
  public void setPause(@Nullable Pause pause) {
    database.write(
        transaction ->
            pause == null
                ? transaction.execute("DELETE FROM maintenance_pause")
                : transaction.execute(
                    "INSERT INTO maintenance_pause VALUES (1, ?, ?) ON CONFLICT DO NOTHING",
                    pause.by(),
                    StoredForms.micros(pause.at())));
  }

  @Override
  public void append(LayoutOutcome outcome) {
    new StoredOutcomes(database).append(outcome);
  }

  @Override
  public List<LayoutOutcome> newestOutcomes(String tableId, int limit) {
    return new StoredOutcomes(database).newest(tableId, limit);
  }

  public Stream<LayoutOutcome> outcomesNewestFirst() {
    return new StoredOutcomes(database).newestFirst();
  }

  @Override
  public List<MaintenanceEvent> newest(String tableId, int limit) {
    String sql = "SELECT * FROM maintenance_events WHERE table_id = ? ORDER BY seq DESC LIMIT ?";
    return database.withHandle(
        handle -> handle.select(sql, tableId, limit).map((row, context) -> event(row)).list());
  }

  public Stream<MaintenanceEvent> newestFirst() {
    return database.newestFirst("maintenance_events", (row, context) -> event(row));
  }

  /** Matching events whose row numbers are below a bound, newest first, with those numbers. */
  public List<Map.Entry<Long, MaintenanceEvent>> page(
      @Nullable TableName table,
      MaintenanceEvent.@Nullable Operation operation,
      MaintenanceEvent.@Nullable Status status,
      long below,
      int limit) {
    Selection selection =
        new Selection("maintenance_events")
            .whereEqual("operation", operation == null ? null : operation.label())
            .whereEqual("status", status == null ? null : status.label());
    if (table != null) {
      selection
          .where("catalog_name = ?", table.catalog())
          .where("schema_name = ?", table.schema())
          .where("table_name = ?", table.name());
    }
    return database.read(
        handle -> selection.page(handle, below, limit, (row, context) -> event(row)));
  }

  public void removeBefore(Instant oldest) {
    String sql = "DELETE FROM maintenance_events WHERE started_at < ?";
    database.write(transaction -> transaction.execute(sql, StoredForms.micros(oldest)));
  }

  private static void insert(Handle transaction, MaintenanceEvent event) {
    Figures after = event.after();
    transaction.execute(
        """
        INSERT INTO maintenance_events
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
        """,
        StateDatabase.reserve(transaction, "maintenance_events", 1),
        event.id(),
        StoredForms.micros(event.startedAt()),
        StoredForms.micros(event.duration()),
        event.table().catalog(),
        event.table().schema(),
        event.table().name(),
        event.tableId(),
        event.trigger().label(),
        event.operation().label(),
        event.status().label(),
        StoredJson.write(event.sortKey()),
        event.reason(),
        event.before().files(),
        event.before().bytes(),
        event.before().rows(),
        after == null ? null : after.files(),
        after == null ? null : after.bytes(),
        after == null ? null : after.rows(),
        event.snapshotId());
  }

  private static MaintenanceEvent event(ResultSet row) throws SQLException {
    return new MaintenanceEvent(
        row.getString("id"),
        StoredForms.instant(row, "started_at"),
        StoredForms.duration(row),
        StoredForms.table(row),
        row.getString("table_id"),
        labelled(MaintenanceEvent.Trigger.class, row.getString("triggered_by")),
        labelled(MaintenanceEvent.Operation.class, row.getString("operation")),
        labelled(MaintenanceEvent.Status.class, row.getString("status")),
        StoredJson.readNames(row.getString("sort_key_json")),
        row.getString("reason"),
        figures(row, "before"),
        row.getObject("files_after") == null ? null : figures(row, "after"),
        row.getObject("snapshot_id") == null ? null : row.getLong("snapshot_id"));
  }

  private static Figures figures(ResultSet row, String when) throws SQLException {
    return new Figures(
        row.getLong("files_" + when), row.getLong("bytes_" + when), row.getLong("rows_" + when));
  }
}
