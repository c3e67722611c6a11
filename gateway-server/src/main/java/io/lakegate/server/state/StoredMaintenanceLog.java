package io.lakegate.server.state;

import static io.lakegate.server.state.StoredForms.labelled;

import io.lakegate.agent.store.MaintenanceEvent;
import io.lakegate.agent.store.MaintenanceEvent.Figures;
import io.lakegate.agent.store.MaintenanceLog;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/** The agent's events. Each table keeps its newest thousand. */
public final class StoredMaintenanceLog implements MaintenanceLog {
  private static final int EVENTS_PER_TABLE = 1000;

  private final StateDatabase database;

  StoredMaintenanceLog(StateDatabase database) {
    this.database = database;
  }

  @Override
  public void append(MaintenanceEvent event) {
    database
        .jdbi()
        .useTransaction(
            transaction -> {
              insert(transaction, event);
              transaction.execute(
                  """
                  DELETE FROM maintenance_events WHERE table_id = ? AND seq <= (
                    SELECT seq FROM maintenance_events WHERE table_id = ?
                    ORDER BY seq DESC LIMIT 1 OFFSET ?)
                  """,
                  event.tableId(),
                  event.tableId(),
                  EVENTS_PER_TABLE);
            });
  }

  @Override
  public List<MaintenanceEvent> newest(String tableId, int limit) {
    String sql = "SELECT * FROM maintenance_events WHERE table_id = ? ORDER BY seq DESC LIMIT ?";
    return database
        .jdbi()
        .withHandle(
            handle -> handle.select(sql, tableId, limit).map((row, context) -> event(row)).list());
  }

  public Stream<MaintenanceEvent> newestFirst() {
    return database.newestFirst("maintenance_events", (row, context) -> event(row));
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
