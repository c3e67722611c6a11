package io.lakegate.compactor;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.util.PartitionMap;

/**
 * The data files of a table at one moment, by partition.
 *
 * @param table fixed at that moment, and read-only
 * @param hasDeletes whether a delete file applies to any of them
 */
public record TableFiles(Table table, List<PartitionFiles> partitions, boolean hasDeletes) {
  private static final int LAST_VERSION_WITHOUT_LINEAGE = 2;

  private static final Comparator<DataFile> ARRIVAL =
      Comparator.comparing(
              DataFile::dataSequenceNumber, Comparator.nullsFirst(Comparator.naturalOrder()))
          .thenComparing(DataFile::pos, Comparator.nullsFirst(Comparator.naturalOrder()))
          .thenComparing(DataFile::location);

  /** Reads the manifests of the snapshot that the table has now. */
  public static TableFiles read(Table live) {
    TableMetadata metadata = ((HasTableOperations) live).operations().current();
    Table table =
        new BaseTable(
            new StaticTableOperations(metadata, live.io(), live.locationProvider()),
            live.name(),
            report -> {});
    PartitionMap<List<DataFile>> byPartition = PartitionMap.create(table.specs());
    boolean hasDeletes = false;
    try (CloseableIterable<FileScanTask> tasks = table.newScan().includeColumnStats().planFiles()) {
      for (FileScanTask task : tasks) {
        DataFile file = task.file();
        byPartition.computeIfAbsent(file.specId(), file.partition(), ArrayList::new).add(file);
        hasDeletes |= !task.deletes().isEmpty();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    List<PartitionFiles> partitions = new ArrayList<>();
    for (List<DataFile> files : byPartition.values()) {
      files.sort(ARRIVAL);
      PartitionSpec spec = Objects.requireNonNull(table.specs().get(files.get(0).specId()));
      partitions.add(new PartitionFiles(spec, files.get(0).partition(), List.copyOf(files)));
    }
    partitions.sort(Comparator.comparing(partition -> partition.files().get(0), ARRIVAL));
    return new TableFiles(table, List.copyOf(partitions), hasDeletes);
  }

  public TableMetadata metadata() {
    return ((HasTableOperations) table).operations().current();
  }

  /** Throws {@link ErrorCode#FEATURE_NOT_SUPPORTED} if no rewrite of the table would be safe. */
  public void requireRewritable() {
    Optional<String> obstacle = obstacle();
    if (obstacle.isPresent()) {
      throw new GatewayException(ErrorCode.FEATURE_NOT_SUPPORTED, obstacle.get());
    }
  }

  private Optional<String> obstacle() {
    if (metadata().formatVersion() > LAST_VERSION_WITHOUT_LINEAGE) {
      return Optional.of(
          "format version "
              + metadata().formatVersion()
              + " gives each row an id, which a rewrite would not keep");
    }
    if (hasDeletes) {
      return Optional.of("the table has delete files, which a rewrite would not apply");
    }
    for (PartitionFiles partition : partitions) {
      for (DataFile file : partition.files()) {
        if (file.format() != FileFormat.PARQUET) {
          return Optional.of("the table has " + file.format() + " files, and only Parquet is read");
        }
        if (file.keyMetadata() != null) {
          return Optional.of("the table's files are encrypted");
        }
      }
    }
    return Optional.empty();
  }
}
