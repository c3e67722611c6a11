package io.lakegate.compactor;

import io.lakegate.lake.duckdb.DuckDbSession;
import io.lakegate.lake.duckdb.ReaderSql;
import io.lakegate.lake.duckdb.Row;
import io.lakegate.lake.type.StructFields;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Rows drawn evenly from some files of a partition, in their stored order.
 *
 * @param columns the values by field id: numbers, booleans, strings, UUIDs and {@code java.time}
 */
public record RowSample(int rows, Map<Integer, List<@Nullable Object>> columns) {
  private static final long MAX_ROWS_SCANNED = 20_000_000;
  private static final int MIN_FILES = 16;
  private static final int MAX_FILES = 1000;

  /**
   * Draws about {@code rows} rows of some columns or fields of structs, the same ones each time.
   */
  public static RowSample draw(
      DuckDbSession session, Table table, PartitionFiles partition, Set<Integer> ids, int rows) {
    PartitionFiles scanned = scanned(partition);
    List<DataFile> files = scanned.files();
    List<Integer> fieldIds = List.copyOf(ids);
    Map<Integer, List<@Nullable Object>> columns = new HashMap<>();
    fieldIds.forEach(id -> columns.put(id, new ArrayList<>()));
    String list =
        fieldIds.stream()
            .map(id -> StructFields.sql(table.schema(), id).orElseThrow() + " AS v" + id)
            .collect(Collectors.joining(", "));
    Set<Integer> read =
        ids.stream()
            .map(id -> StructFields.path(table.schema(), id).get(0).fieldId())
            .collect(Collectors.toSet());

    // Taking every nth row would fall in step with data that repeats, so positions are hashed.
    List<Boolean> drawn =
        session.query(
            "SELECT * FROM (SELECT row_number() OVER () AS place, "
                + list
                + " FROM "
                + ReaderSql.relation(
                    session, table, TypeUtil.select(table.schema(), read), files, List.of())
                + ") WHERE hash(place) % "
                + Math.max(1, scanned.rows())
                + " < "
                + rows
                + " ORDER BY place",
            row -> {
              for (int i = 0; i < fieldIds.size(); i++) {
                int id = fieldIds.get(i);
                Objects.requireNonNull(columns.get(id))
                    .add(value(row, i + 2, table.schema().findType(id)));
              }
              return true;
            });
    session.releaseFiles();
    return new RowSample(drawn.size(), columns);
  }

  /** The files that stand for a partition. */
  static PartitionFiles scanned(PartitionFiles partition) {
    long affordable = partition.files().size() * MAX_ROWS_SCANNED / Math.max(1, partition.rows());
    return partition.spread((int) Math.min(MAX_FILES, Math.max(MIN_FILES, affordable)));
  }

  private static @Nullable Object value(Row row, int index, Type type) {
    Object value = row.getObject(index);
    return value instanceof String text && type.typeId() == Type.TypeID.UUID
        ? UUID.fromString(text)
        : value;
  }
}
