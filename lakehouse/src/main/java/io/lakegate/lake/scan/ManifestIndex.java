package io.lakegate.lake.scan;

import io.lakegate.api.table.TableColumn;
import io.lakegate.lake.catalog.FileOrigins;
import io.lakegate.lake.catalog.TableState;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** The live files of one data manifest, laid out by column so that pruning allocates nothing. */
final class ManifestIndex {
  private final List<PlannedFile> files;
  private final List<StructLike> partitions = new ArrayList<>();
  private final int[] partitionOfFile;

  /** For each file, the bytes that the manifest assigns to no column. */
  private final long[] unassignedBytes;

  private final Map<Integer, ColumnStats> columns = new HashMap<>();

  static ManifestIndex read(ManifestFile manifest, TableState table) {
    List<DataFile> files = new ArrayList<>();
    List<String> origins = new ArrayList<>();
    FileOrigins.read(
        manifest,
        table.metadata(),
        table.io(),
        (file, origin) -> {
          files.add(file);
          origins.add(origin);
        });
    return new ManifestIndex(
        files, origins, table.metadata().spec(manifest.partitionSpecId()), table);
  }

  private ManifestIndex(
      List<DataFile> dataFiles, List<String> origins, PartitionSpec spec, TableState state) {
    TableMetadata table = state.metadata();
    files = new ArrayList<>(dataFiles.size());
    partitionOfFile = new int[dataFiles.size()];
    unassignedBytes = new long[dataFiles.size()];
    Map<StructLike, Integer> positions =
        org.apache.iceberg.util.StructLikeMap.create(spec.partitionType());
    for (int i = 0; i < dataFiles.size(); i++) {
      DataFile file = dataFiles.get(i);
      Integer known = positions.putIfAbsent(file.partition(), partitions.size());
      partitionOfFile[i] = known == null ? partitions.size() : known;
      if (known == null) {
        partitions.add(file.partition());
      }
      String origin = origins.get(i);
      Long firstRowId = state.isProvisional(file.firstRowId()) ? null : file.firstRowId();
      files.add(
          new PlannedFile(
              file, spec, partitions.get(partitionOfFile[i]), firstRowId, () -> origin));
      long assigned = 0;
      for (long size :
          Objects.requireNonNullElse(file.columnSizes(), Map.<Integer, Long>of()).values()) {
        assigned += size;
      }
      unassignedBytes[i] = Math.max(0, file.fileSizeInBytes() - assigned);
    }
    // Earlier schemas count too, since time travel can filter on a column that was dropped.
    Map<Integer, NestedField> fields = new HashMap<>();
    table.schemas().forEach(schema -> add(schema.columns(), fields));
    add(table.schema().columns(), fields);
    boolean imports = table.properties().containsKey(TableProperties.DEFAULT_NAME_MAPPING);
    fields.forEach((id, field) -> columns.put(id, new ColumnStats(field, dataFiles, imports)));
  }

  private static void add(List<NestedField> some, Map<Integer, NestedField> fields) {
    for (NestedField field : some) {
      fields.put(field.fieldId(), field);
      if (field.type().isStructType()) {
        add(field.type().asStructType().fields(), fields);
      }
    }
  }

  /** Null for a column that was added after the manifest was read. */
  @Nullable ColumnStats column(int fieldId) {
    return columns.get(fieldId);
  }

  /** Adds the files that pass both tests to {@code selected}, and returns their projected bytes. */
  long select(
      Predicate<StructLike> partitionTest,
      BoundsFilter filter,
      List<TableColumn> projected,
      List<PlannedFile> selected) {
    BitSet matching = new BitSet(partitions.size());
    for (int i = 0; i < partitions.size(); i++) {
      matching.set(i, partitionTest.test(partitions.get(i)));
    }
    IntPredicate boundsTest = filter.on(this);
    List<ColumnStats> read =
        projected.stream()
            .map(column -> columns.get(column.id()))
            .filter(Objects::nonNull)
            .toList();
    long bytes = 0;
    for (int i = 0; i < files.size(); i++) {
      if (matching.get(partitionOfFile[i]) && boundsTest.test(i)) {
        selected.add(files.get(i));
        boolean unsized = false;
        for (ColumnStats column : read) {
          bytes += column.bytes(i);
          unsized |= column.isUnsized(i);
        }
        // A column of unknown size may be all that the others leave.
        bytes += unsized ? unassignedBytes[i] : 0;
      }
    }
    return bytes;
  }

  int estimatedBytes() {
    long perFile = 600 + 90L * columns.size();
    return (int)
        Math.min(
            Integer.MAX_VALUE,
            500 + 400L * columns.size() + 300L * partitions.size() + perFile * files.size());
  }
}
