package io.lakegate.compactor;

import io.lakegate.api.scan.TableScan;
import io.lakegate.lake.duckdb.DuckDbSession;
import io.lakegate.lake.duckdb.ReaderSql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Rows drawn evenly from some files of a partition, in their stored order.
 *
 * @param rowsPerFile how many of the rows came from each of {@code files}
 * @param columns the values by field id: numbers, booleans, strings, UUIDs and {@code java.time}
 */
public record RowSample(
    List<DataFile> files, List<Integer> rowsPerFile, Map<Integer, List<@Nullable Object>> columns) {

  private static final long MAX_ROWS_SCANNED = 20_000_000;
  private static final int MIN_FILES = 16;
  private static final int MAX_FILES = 1000;

  static RowSample draw(
      DuckDbSession session, Table table, PartitionFiles partition, Set<Integer> ids, int rows) {
    List<DataFile> files = spreadOver(partition);
    long scanned = files.stream().mapToLong(DataFile::recordCount).sum();
    List<Integer> fieldIds = List.copyOf(ids);
    Map<Integer, List<@Nullable Object>> columns = new HashMap<>();
    fieldIds.forEach(id -> columns.put(id, new ArrayList<>()));
    String list = fieldIds.stream().map(TableScan::columnAlias).collect(Collectors.joining(", "));

    // Taking every nth row would fall in step with data that repeats, so positions are hashed.
    List<Long> positions =
        session.query(
            "SELECT * FROM (SELECT row_number() OVER () AS place, "
                + list
                + " FROM "
                + ReaderSql.relation(session, table, files)
                + ") WHERE hash(place) % "
                + Math.max(1, scanned)
                + " < "
                + rows
                + " ORDER BY place",
            row -> {
              for (int i = 0; i < fieldIds.size(); i++) {
                int id = fieldIds.get(i);
                Objects.requireNonNull(columns.get(id))
                    .add(value(row, i + 2, table.schema().findType(id)));
              }
              return row.getLong(1);
            });
    return new RowSample(files, countByFile(files, positions), columns);
  }

  private static List<DataFile> spreadOver(PartitionFiles partition) {
    List<DataFile> all = partition.files();
    long affordable = all.size() * MAX_ROWS_SCANNED / Math.max(1, partition.rows());
    int count = (int) Math.min(Math.min(all.size(), MAX_FILES), Math.max(MIN_FILES, affordable));
    return IntStream.range(0, count)
        .mapToObj(i -> all.get((int) ((long) i * all.size() / count)))
        .toList();
  }

  private static @Nullable Object value(ResultSet row, int index, Type type) throws SQLException {
    // JDBC's own Timestamp would pass through the machine's time zone.
    return type.equals(Types.TimestampType.withoutZone())
        ? row.getObject(index, LocalDateTime.class)
        : row.getObject(index);
  }

  private static List<Integer> countByFile(List<DataFile> files, List<Long> positions) {
    int[] counts = new int[files.size()];
    int file = 0;
    long end = files.get(0).recordCount();
    for (long position : positions) {
      while (position > end && file + 1 < files.size()) {
        end += files.get(++file).recordCount();
      }
      counts[file]++;
    }
    return Arrays.stream(counts).boxed().toList();
  }
}
