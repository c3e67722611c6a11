package io.lakegate.server.state;

import java.security.SecureRandom;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import org.jdbi.v3.core.statement.PreparedBatch;

/** What masks and row filters must remember across restarts, and share between replicas. */
public final class StoredMasks {
  /** In place of a field id: the name is the table's own. */
  public static final int TABLE = -1;

  private static final int SECRET_BYTES = 32;

  private final StateDatabase database;

  /** A table's full name, or a field's path, at some time when a guard matched it. */
  public record Name(String tableId, int fieldId, String name) {}

  StoredMasks(StateDatabase database) {
    this.database = database;
  }

  public List<Name> names(String tableId) {
    return select("table_id", tableId);
  }

  public List<Name> tableNames() {
    return select("field_id", TABLE);
  }

  private List<Name> select(String column, Object value) {
    String sql = "SELECT table_id, field_id, name FROM guarded_names WHERE " + column + " = ?";
    return database
        .jdbi()
        .withHandle(
            handle ->
                handle
                    .select(sql, value)
                    .map(
                        (row, context) ->
                            new Name(row.getString(1), row.getInt(2), row.getString(3)))
                    .list());
  }

  public void remember(Collection<Name> names) {
    database
        .jdbi()
        .useTransaction(
            handle -> {
              try (PreparedBatch batch =
                  handle.prepareBatch(
                      "INSERT INTO guarded_names VALUES (?, ?, ?) ON CONFLICT DO NOTHING")) {
                names.forEach(each -> batch.add(each.tableId(), each.fieldId(), each.name()));
                batch.execute();
              }
            });
  }

  /** Generated on first use. */
  public String secret() {
    byte[] fresh = new byte[SECRET_BYTES];
    new SecureRandom().nextBytes(fresh);
    return database
        .jdbi()
        .withHandle(
            handle -> {
              handle.execute(
                  "INSERT INTO mask_secret VALUES (1, ?) ON CONFLICT DO NOTHING",
                  HexFormat.of().formatHex(fresh));
              return handle.select("SELECT secret FROM mask_secret").mapTo(String.class).one();
            });
  }
}
