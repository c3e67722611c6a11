package io.lakegate.server.state;

import static io.lakegate.server.state.StoredForms.label;
import static io.lakegate.server.state.StoredForms.labelled;

import io.lakegate.agent.store.TrashEntry;
import io.lakegate.agent.store.TrashLog;
import io.lakegate.api.table.TableName;
import io.lakegate.guard.privacy.MaskStore;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jdbi.v3.core.statement.PreparedBatch;

/** The entries of the trash. */
final class StoredTrash implements TrashLog {
  private static final String FORGET_REMAINS = "DELETE FROM trash_remains WHERE entry_id = ?";

  private final StateDatabase database;

  StoredTrash(StateDatabase database) {
    this.database = database;
  }

  @Override
  public void add(TrashEntry entry) {
    database.write(
        transaction ->
            transaction.execute(
                "INSERT INTO trash VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                StateDatabase.reserve(transaction, "trash", 1),
                entry.id(),
                label(entry.kind()),
                label(entry.state()),
                entry.table().catalog(),
                entry.table().schema(),
                entry.table().name(),
                entry.tableId(),
                entry.location(),
                entry.metadataFile(),
                label(entry.disposal()),
                entry.files(),
                entry.bytes(),
                StoredForms.micros(entry.removedAt()),
                entry.liveAs().schema(),
                entry.liveAs().name()));
  }

  @Override
  public boolean update(TrashEntry entry, TrashEntry.State expected) {
    if (!entry.liveAs().equals(entry.table())) {
      // Whether or not a rule matches today: one may be written for the old name tomorrow.
      new StoredMasks(database)
          .remember(
              Stream.of(entry.table(), entry.liveAs())
                  .map(
                      name ->
                          new MaskStore.Name(entry.tableId(), StoredMasks.TABLE, name.toString()))
                  .toList());
    }
    String sql =
        "UPDATE trash SET state = ?, files = ?, bytes = ?, live_schema = ?, live_name = ? WHERE id = ? AND state = ?";
    return database.write(
            transaction ->
                transaction.execute(
                    sql,
                    label(entry.state()),
                    entry.files(),
                    entry.bytes(),
                    entry.liveAs().schema(),
                    entry.liveAs().name(),
                    entry.id(),
                    label(expected)))
        > 0;
  }

  @Override
  public void remove(String id) {
    database.write(
        transaction ->
            transaction.execute(FORGET_REMAINS, id)
                + transaction.execute("DELETE FROM trash WHERE id = ?", id));
  }

  @Override
  public Optional<TrashEntry> find(String id) {
    return select("WHERE id = ?", id).stream().findFirst();
  }

  @Override
  public List<TrashEntry> all() {
    return select("");
  }

  @Override
  public List<TrashEntry> of(TableName table) {
    return select(
        "WHERE catalog_name = ? AND schema_name = ? AND table_name = ?",
        table.catalog(),
        table.schema(),
        table.name());
  }

  @Override
  public List<String> remains(String id) {
    return database.read(
        handle ->
            handle
                .select("SELECT location FROM trash_remains WHERE entry_id = ?", id)
                .mapTo(String.class)
                .list());
  }

  @Override
  public void setRemains(String id, List<String> locations) {
    database.write(
        transaction -> {
          transaction.execute(FORGET_REMAINS, id);
          try (PreparedBatch batch =
              transaction.prepareBatch("INSERT INTO trash_remains VALUES (?, ?)")) {
            locations.forEach(location -> batch.add(id, location));
            return batch.execute();
          }
        });
  }

  private List<TrashEntry> select(String condition, Object... values) {
    return database.read(
        handle ->
            handle
                .select("SELECT * FROM trash " + condition + " ORDER BY seq DESC", values)
                .map((row, context) -> entry(row))
                .list());
  }

  private static TrashEntry entry(ResultSet row) throws SQLException {
    return new TrashEntry(
        row.getString("id"),
        labelled(TrashEntry.Kind.class, row.getString("kind")),
        labelled(TrashEntry.State.class, row.getString("state")),
        StoredForms.table(row),
        row.getString("table_id"),
        row.getString("location"),
        row.getString("metadata_file"),
        labelled(TrashEntry.Disposal.class, row.getString("disposal")),
        row.getLong("files"),
        row.getLong("bytes"),
        StoredForms.instant(row, "removed_at"),
        new TableName(
            row.getString("catalog_name"),
            row.getString("live_schema"),
            row.getString("live_name")));
  }
}
