package io.lakegate.lake.write;

import io.lakegate.lake.catalog.ParquetFooter;
import io.lakegate.lake.duckdb.DuckDbSession;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.MetricsModes;
import org.apache.iceberg.MetricsUtil;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;

/** The manifest's statistics for one new file, as the table's settings ask. */
final class FileMetrics {
  private final Map<Integer, Long> sizes = new HashMap<>();
  private final Map<Integer, Long> values = new HashMap<>();
  private final Map<Integer, Long> nulls = new HashMap<>();
  private final Map<Integer, Long> nans = new HashMap<>();
  private final Map<Integer, ByteBuffer> lower = new HashMap<>();
  private final Map<Integer, ByteBuffer> upper = new HashMap<>();

  private final long rows;

  /** Starts with what needs no statistics: the number of rows, and the size of each column. */
  FileMetrics(FileMetaData footer) {
    rows = footer.getNum_rows();
    List<Integer> ids = ParquetFooter.leafIds(footer);
    for (int i = 0; i < ids.size(); i++) {
      sizes.merge(
          ids.get(i),
          chunks(footer, i).stream().mapToLong(ColumnMetaData::getTotal_compressed_size).sum(),
          Long::sum);
    }
  }

  private static List<ColumnMetaData> chunks(FileMetaData footer, int position) {
    return footer.getRow_groups().stream()
        .map(group -> group.getColumns().get(position).getMeta_data())
        .toList();
  }

  /**
   * Works the statistics out for a file that DuckDB wrote.
   *
   * @param source SQL that reads the file, for what the footer leaves out
   */
  static Metrics of(
      Table table, FileColumns columns, FileMetaData footer, DuckDbSession session, String source) {
    FileMetrics metrics = new FileMetrics(footer);
    MetricsConfig config = MetricsConfig.forTable(table);
    List<Integer> ids = ParquetFooter.leafIds(footer);
    for (int i = 0; i < ids.size(); i++) {
      NestedField field = columns.schema().findField(ids.get(i));
      List<ColumnMetaData> chunks = chunks(footer, i);
      MetricsModes.MetricsMode mode =
          MetricsUtil.metricsMode(columns.schema(), config, field.fieldId());
      Optional<String> column = columns.reference(field.fieldId());
      if (column.isPresent() && !(mode instanceof MetricsModes.None)) {
        metrics.addCounts(field.fieldId(), chunks);
        ColumnRange.of(session, field.type(), chunks, column.get(), source)
            .ifPresent(range -> metrics.addRange(field, range, mode));
      }
    }
    return metrics.metrics();
  }

  Metrics metrics() {
    return new Metrics(rows, sizes, values, nulls, nans, lower, upper);
  }

  void putCounts(int id, long valueCount, long nullCount) {
    values.put(id, valueCount);
    nulls.put(id, nullCount);
  }

  private void addCounts(int id, List<ColumnMetaData> chunks) {
    values.put(id, chunks.stream().mapToLong(ColumnMetaData::getNum_values).sum());
    if (chunks.stream()
        .allMatch(chunk -> chunk.isSetStatistics() && chunk.getStatistics().isSetNull_count())) {
      nulls.put(
          id, chunks.stream().mapToLong(chunk -> chunk.getStatistics().getNull_count()).sum());
    }
  }

  void addRange(NestedField field, ColumnRange range, MetricsModes.MetricsMode mode) {
    Type type = field.type();
    if (type.typeId() == Type.TypeID.FLOAT || type.typeId() == Type.TypeID.DOUBLE) {
      nans.put(field.fieldId(), range.nans());
    }
    if (!(mode instanceof MetricsModes.Counts)) {
      int length =
          mode instanceof MetricsModes.Truncate truncate && type.typeId() != Type.TypeID.FIXED
              ? truncate.length()
              : Integer.MAX_VALUE;
      Optional.ofNullable(range.lowerBound(length))
          .ifPresent(bound -> lower.put(field.fieldId(), Conversions.toByteBuffer(type, bound)));
      Optional.ofNullable(range.upperBound(length))
          .ifPresent(bound -> upper.put(field.fieldId(), Conversions.toByteBuffer(type, bound)));
    }
  }
}
