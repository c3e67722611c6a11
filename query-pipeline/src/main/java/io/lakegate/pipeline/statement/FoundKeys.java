package io.lakegate.pipeline.statement;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.engine.EngineSql;
import io.lakegate.api.result.ResultStream;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.engine.Engine;
import io.lakegate.lake.duckdb.Row;
import io.lakegate.sql.JoinKeys;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/**
 * What the query for a join's keys has found.
 *
 * @param runs how many stretches of consecutive keys there are, at most
 */
record FoundKeys(ScanFilter filter, long count, long runs) {
  /** Of more keys, only the least and the greatest are used. */
  static final int MAX_LISTED = 10_000;

  private static final int MAX_BYTES = 4 << 20;

  /** Runs the query, and holds no more than a bounded part of its rows. */
  static FoundKeys by(JoinKeys keys, EngineSql sql, Execution execution, Engine engine) {
    Column key = keys.values().columns().get(0);
    List<Object> values = new ArrayList<>();
    long bytes = 0;
    EngineSql first = around("SELECT c1 FROM (", sql, ") LIMIT " + (MAX_LISTED + 1));
    try (ResultStream rows = run(first, List.of(key), execution, engine)) {
      while (bytes <= MAX_BYTES && rows.next()) {
        bytes += ResultStream.bytes(rows.batch());
        for (int i = 0; i < rows.batch().getRowCount(); i++) {
          values.add(value(new Row(rows.batch(), i), 1, key.type()));
        }
      }
    }
    if (values.size() <= MAX_LISTED && bytes <= MAX_BYTES) {
      return new FoundKeys(keys.filters().among(values), values.size(), runs(values));
    }
    EngineSql ends = around("SELECT min(c1) c1, max(c1) c2, count(*) c3 FROM (", sql, ")");
    List<Column> columns = List.of(key, key, new Column("count", DataType.BIGINT));
    try (ResultStream rows = run(ends, columns, execution, engine)) {
      while (rows.next()) {
        if (rows.batch().getRowCount() > 0) {
          Row row = new Row(rows.batch(), 0);
          return between(
              keys, value(row, 1, key.type()), value(row, 2, key.type()), row.getLong(3));
        }
      }
    }
    throw new IllegalStateException("An aggregate gave no row");
  }

  private static FoundKeys between(JoinKeys keys, Object least, Object greatest, long count) {
    boolean dense =
        least instanceof Long low
            && greatest instanceof Long high
            && (double) high - low < 2.0 * count;
    return new FoundKeys(keys.filters().between(least, greatest), count, dense ? 1 : count);
  }

  private static ResultStream run(
      EngineSql sql, List<Column> columns, Execution execution, Engine engine) {
    return engine.query(execution.query(sql, columns), execution.cancellation());
  }

  private static EngineSql around(String before, EngineSql sql, String after) {
    List<String> fragments = new ArrayList<>(sql.fragments());
    fragments.set(0, before + fragments.get(0));
    fragments.set(fragments.size() - 1, fragments.get(fragments.size() - 1) + after);
    return new EngineSql(fragments, sql.scans(), sql.confidential());
  }

  private static Object value(Row row, int column, DataType type) {
    Object value = requireNonNull(row.getObject(column));
    if (type.kind().isInteger()) {
      return row.getLong(column);
    }
    return type.is(TypeKind.UUID) ? UUID.fromString(value.toString()) : value;
  }

  private static long runs(List<Object> values) {
    Set<Object> all = Set.copyOf(values);
    return values.stream()
        .filter(
            value ->
                !(value instanceof Long number && all.contains(number - 1))
                    && !(value instanceof LocalDate day && all.contains(day.minusDays(1))))
        .count();
  }
}
