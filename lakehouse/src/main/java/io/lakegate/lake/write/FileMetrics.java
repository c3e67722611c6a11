package io.lakegate.lake.write;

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
import org.apache.parquet.format.SchemaElement;

/** The manifest's statistics for one file that DuckDB wrote, as the table's settings ask. */
final class FileMetrics {
  private final Map<Integer, Long> sizes = new HashMap<>();
  private final Map<Integer, Long> values = new HashMap<>();
  private final Map<Integer, Long> nulls = new HashMap<>();
  private final Map<Integer, Long> nans = new HashMap<>();
  private final Map<Integer, ByteBuffer> lower = new HashMap<>();
  private final Map<Integer, ByteBuffer> upper = new HashMap<>();

  private FileMetrics() {}

  /**
   * Works the statistics out.
   *
   * @param source SQL that reads the file, for what the footer leaves out
   */
  static Metrics of(
      Table table, FileColumns columns, FileMetaData footer, DuckDbSession session, String source) {
    FileMetrics metrics = new FileMetrics();
    MetricsConfig config = MetricsConfig.forTable(table);
    List<SchemaElement> leaves =
        footer.getSchema().stream().filter(SchemaElement::isSetType).toList();
    for (int i = 0; i < leaves.size(); i++) {
      int position = i;
      NestedField field = columns.schema().findField(leaves.get(i).getField_id());
      List<ColumnMetaData> chunks =
          footer.getRow_groups().stream()
              .map(group -> group.getColumns().get(position).getMeta_data())
              .toList();
      metrics.sizes.put(
          field.fieldId(),
          chunks.stream().mapToLong(ColumnMetaData::getTotal_compressed_size).sum());
      MetricsModes.MetricsMode mode =
          MetricsUtil.metricsMode(columns.schema(), config, field.fieldId());
      Optional<String> column = columns.reference(field.fieldId());
      if (column.isPresent() && !(mode instanceof MetricsModes.None)) {
        metrics.addCounts(field.fieldId(), chunks);
        ColumnRange.fromFooter(field.type(), chunks)
            .or(() -> ColumnRange.fromRows(session, field.type(), column.get(), source))
            .ifPresent(range -> metrics.addRange(field, range, mode));
      }
    }
    return new Metrics(
        footer.getNum_rows(),
        metrics.sizes,
        metrics.values,
        metrics.nulls,
        metrics.nans,
        metrics.lower,
        metrics.upper);
  }

  private void addCounts(int id, List<ColumnMetaData> chunks) {
    values.put(id, chunks.stream().mapToLong(ColumnMetaData::getNum_values).sum());
    if (chunks.stream()
        .allMatch(chunk -> chunk.isSetStatistics() && chunk.getStatistics().isSetNull_count())) {
      nulls.put(
          id, chunks.stream().mapToLong(chunk -> chunk.getStatistics().getNull_count()).sum());
    }
  }

  private void addRange(NestedField field, ColumnRange range, MetricsModes.MetricsMode mode) {
    Type type = field.type();
    if (type.typeId() == Type.TypeID.FLOAT || type.typeId() == Type.TypeID.DOUBLE) {
      nans.put(field.fieldId(), range.nans());
    }
    if (!(mode instanceof MetricsModes.Counts)) {
      int length =
          mode instanceof MetricsModes.Truncate truncate ? truncate.length() : Integer.MAX_VALUE;
      Optional.ofNullable(range.lowerBound(length))
          .ifPresent(bound -> lower.put(field.fieldId(), Conversions.toByteBuffer(type, bound)));
      Optional.ofNullable(range.upperBound(length))
          .ifPresent(bound -> upper.put(field.fieldId(), Conversions.toByteBuffer(type, bound)));
    }
  }
}
