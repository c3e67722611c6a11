package io.lakegate.server.state;

import io.lakegate.agent.store.Peers;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.CommitLog;
import io.lakegate.lake.CommitStep;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.statement.PreparedBatch;

/** The commits that have yet to be finished or undone, by this replica or any other. */
final class StoredCommits implements CommitLog {
  private final StateDatabase database;
  private final Peers peers;

  StoredCommits(StateDatabase database, Peers peers) {
    this.database = database;
    this.peers = peers;
  }

  @Override
  public void add(Entry entry) {
    database.write(
        handle -> {
          try (PreparedBatch batch =
              handle.prepareBatch(
                  "INSERT INTO commit_steps VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")) {
            for (CommitStep step : entry.steps()) {
              batch.add(
                  entry.id(),
                  batch.size(),
                  step.action().name(),
                  step.name().catalog(),
                  step.name().schema(),
                  step.name().name(),
                  step.other().schema(),
                  step.other().name(),
                  step.id(),
                  step.redo(),
                  step.undo());
            }
            batch.execute();
          }
          return handle.execute(
              "INSERT INTO open_commits VALUES (?, ?, ?)",
              entry.id(),
              entry.done(),
              entry.undoing() ? 1 : 0);
        });
  }

  @Override
  public void progress(String id, int done, boolean undoing) {
    int found =
        database.write(
            handle ->
                handle.execute(
                    "UPDATE open_commits SET done = ?, undoing = ? WHERE id = ?",
                    done,
                    undoing ? 1 : 0,
                    id));
    if (found == 0) {
      throw new GatewayException(ErrorCode.IO_ERROR, "another replica has taken the commit over");
    }
  }

  @Override
  public void remove(String id) {
    database.write(
        handle ->
            handle.execute("DELETE FROM open_commits WHERE id = ?", id)
                + handle.execute("DELETE FROM commit_steps WHERE commit_id = ?", id));
  }

  @Override
  public List<Entry> all() {
    Map<String, Entry> entries = new LinkedHashMap<>();
    database.read(
        handle ->
            handle
                .select(
                    "SELECT * FROM open_commits JOIN commit_steps ON commit_id = id ORDER BY id, seq")
                .map(
                    (row, context) -> {
                      Entry entry =
                          new Entry(
                              row.getString("id"),
                              new ArrayList<>(),
                              row.getInt("done"),
                              row.getInt("undoing") > 0);
                      return entries
                          .computeIfAbsent(entry.id(), id -> entry)
                          .steps()
                          .add(step(row));
                    })
                .list());
    return List.copyOf(entries.values());
  }

  private static CommitStep step(ResultSet row) throws SQLException {
    String catalog = row.getString("catalog_name");
    return new CommitStep(
        CommitStep.Action.valueOf(row.getString("action")),
        new TableName(catalog, row.getString("schema_name"), row.getString("table_name")),
        new TableName(catalog, row.getString("other_schema"), row.getString("other_name")),
        row.getString("object_id"),
        row.getString("redo"),
        row.getString("undo"));
  }

  @Override
  public boolean exclusively(String id, Runnable work) {
    try (Peers.Lease lease = peers.lease("commit " + id, () -> {}).orElse(null)) {
      if (lease != null) {
        work.run();
      }
      return lease != null;
    }
  }
}
