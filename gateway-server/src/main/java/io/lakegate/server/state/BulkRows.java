package io.lakegate.server.state;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.UnableToExecuteStatementException;
import org.jspecify.annotations.Nullable;

/**
 * One statement for many rows of strings, numbers and nulls. Jdbi's own batch seeks a binder for
 * each value, which costs more than the database's work, and every query writes such rows.
 */
final class BulkRows {
  private final String sql;
  private final List<@Nullable Object[]> rows = new ArrayList<>();

  BulkRows(String sql) {
    this.sql = sql;
  }

  void add(@Nullable Object... values) {
    rows.add(values);
  }

  void execute(Handle transaction) {
    if (rows.isEmpty()) {
      return;
    }
    try (PreparedStatement statement = transaction.getConnection().prepareStatement(sql)) {
      for (@Nullable Object[] row : rows) {
        for (int i = 0; i < row.length; i++) {
          statement.setObject(
              i + 1, row[i] instanceof String text ? StateDatabase.storable(text) : row[i]);
        }
        statement.addBatch();
      }
      statement.executeBatch();
    } catch (SQLException e) {
      throw new UnableToExecuteStatementException(e, null);
    }
  }
}
