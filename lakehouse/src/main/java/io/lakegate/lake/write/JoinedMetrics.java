package io.lakegate.lake.write;

import io.lakegate.lake.catalog.Tables;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.MetricsModes;
import org.apache.iceberg.MetricsUtil;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.format.FileMetaData;
import org.jspecify.annotations.Nullable;

/**
 * The statistics of a file that is joined from others. They come from the manifests, which readers
 * already trust, since the footers' follow each writer's own rules.
 */
final class JoinedMetrics {
  private final Map<NestedField, MetricsModes.MetricsMode> measured = new LinkedHashMap<>();

  JoinedMetrics(Table table) {
    add(table, MetricsConfig.forTable(table), table.schema().columns());
  }

  private void add(Table table, MetricsConfig config, List<NestedField> fields) {
    for (NestedField field : fields) {
      if (field.type().isStructType()) {
        add(table, config, field.type().asStructType().fields());
      } else if (field.type().isPrimitiveType()) {
        MetricsModes.MetricsMode mode =
            MetricsUtil.metricsMode(table.schema(), config, field.fieldId());
        if (!(mode instanceof MetricsModes.None)) {
          measured.put(field, mode);
        }
      }
    }
  }

  /** Whether the file's manifest entry has all that the table asks for. */
  boolean areWholeIn(DataFile file) {
    return measured.entrySet().stream()
        .allMatch(column -> isWhole(file, column.getKey(), column.getValue()));
  }

  private static boolean isWhole(DataFile file, NestedField field, MetricsModes.MetricsMode mode) {
    int id = field.fieldId();
    Long values = Tables.metric(file.valueCounts(), id);
    Long nulls = Tables.metric(file.nullValueCounts(), id);
    boolean floats =
        field.type().typeId() == Type.TypeID.FLOAT || field.type().typeId() == Type.TypeID.DOUBLE;
    if (values == null
        || nulls == null
        || (floats && Tables.metric(file.nanValueCounts(), id) == null)) {
      return false;
    }
    return mode instanceof MetricsModes.Counts
        || values.equals(nulls)
        || (Tables.metric(file.lowerBounds(), id) != null
            && Tables.metric(file.upperBounds(), id) != null);
  }

  Metrics of(List<DataFile> files, FileMetaData footer) {
    FileMetrics metrics = new FileMetrics(footer);
    measured.forEach(
        (field, mode) -> {
          int id = field.fieldId();
          List<Object> bounds = new ArrayList<>();
          for (DataFile file : files) {
            Stream.<@Nullable ByteBuffer>of(
                    Tables.metric(file.lowerBounds(), id), Tables.metric(file.upperBounds(), id))
                .filter(Objects::nonNull)
                .forEach(bound -> bounds.add(Conversions.fromByteBuffer(field.type(), bound)));
          }
          metrics.putCounts(
              id, sum(files, DataFile::valueCounts, id), sum(files, DataFile::nullValueCounts, id));
          metrics.addRange(
              field,
              ColumnRange.around(field.type(), bounds, sum(files, DataFile::nanValueCounts, id)),
              mode);
        });
    return metrics.metrics();
  }

  private static long sum(
      List<DataFile> files, Function<DataFile, Map<Integer, Long>> counts, int id) {
    return files.stream()
        .mapToLong(file -> Objects.requireNonNullElse(Tables.metric(counts.apply(file), id), 0L))
        .sum();
  }
}
