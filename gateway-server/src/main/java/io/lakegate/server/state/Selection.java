package io.lakegate.server.state;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jspecify.annotations.Nullable;

/** Some of the rows of a table that has a {@code seq} column. */
final class Selection {
  private final StringBuilder sql;
  private final List<Object> values = new ArrayList<>();

  Selection(String table) {
    sql = new StringBuilder("SELECT * FROM " + table + " WHERE ");
  }

  Selection where(String condition, Object value) {
    sql.append(condition).append(" AND ");
    values.add(value);
    return this;
  }

  /** A null value asks for nothing. */
  Selection whereEqual(String column, @Nullable String value) {
    return value == null ? this : where(column + " = ?", value);
  }

  /** The rows whose numbers are below a bound, newest first, with those numbers. */
  <T> List<Map.Entry<Long, T>> page(Handle handle, long below, int limit, RowMapper<T> mapper) {
    List<Object> arguments = new ArrayList<>(values);
    arguments.add(below);
    arguments.add(limit);
    return handle
        .select(sql + "seq < ? ORDER BY seq DESC LIMIT ?", arguments.toArray())
        .map((row, context) -> Map.entry(row.getLong("seq"), mapper.map(row, context)))
        .list();
  }
}
