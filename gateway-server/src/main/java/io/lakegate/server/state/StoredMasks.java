package io.lakegate.server.state;

import io.lakegate.guard.privacy.MaskStore;
import java.security.SecureRandom;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import org.jdbi.v3.core.statement.PreparedBatch;

/** The names that guards have matched, and the key of the hash. */
public final class StoredMasks implements MaskStore {

  private static final int SECRET_BYTES = 32;

  private final StateDatabase database;

  StoredMasks(StateDatabase database) {
    this.database = database;
  }

  @Override
  public List<Name> names(String tableId) {
    return select("table_id", tableId);
  }

  @Override
  public List<Name> tableNames() {
    return select("field_id", TABLE);
  }

  private List<Name> select(String column, Object value) {
    String sql = "SELECT table_id, field_id, name FROM guarded_names WHERE " + column + " = ?";
    return database.withHandle(
        handle ->
            handle
                .select(sql, value)
                .map((row, context) -> new Name(row.getString(1), row.getInt(2), row.getString(3)))
                .list());
  }

  @Override
  public void remember(Collection<Name> names) {
    database.useTransaction(
        handle -> {
          try (PreparedBatch batch =
              handle.prepareBatch(
                  "INSERT INTO guarded_names VALUES (?, ?, ?) ON CONFLICT DO NOTHING")) {
            names.forEach(each -> batch.add(each.tableId(), each.fieldId(), each.name()));
            batch.execute();
          }
        });
  }

  @Override
  public String secret() {
    byte[] fresh = new byte[SECRET_BYTES];
    new SecureRandom().nextBytes(fresh);
    return database.withHandle(
        handle -> {
          handle.execute(
              "INSERT INTO mask_secret VALUES (1, ?) ON CONFLICT DO NOTHING",
              HexFormat.of().formatHex(fresh));
          return handle.select("SELECT secret FROM mask_secret").mapTo(String.class).one();
        });
  }
}
