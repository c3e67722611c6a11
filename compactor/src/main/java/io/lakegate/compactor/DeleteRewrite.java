package io.lakegate.compactor;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.lake.catalog.Tables;
import io.lakegate.lake.commit.Commit;
import io.lakegate.lake.commit.Turn;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.util.ContentFileUtil;
import org.apache.iceberg.util.DeleteFileSet;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * Tidies delete files without touching data files. It merges a partition's position deletes, into
 * deletion vectors from format version 3, and drops delete files that apply to no data file.
 */
public final class DeleteRewrite {
  /** A committed rewrite. */
  public record Result(long snapshotId, List<DeleteFile> added) {}

  private final TableFiles start;
  private final List<PartitionFiles> partitions;
  private final Set<DeleteFile> replaced = DeleteFileSet.create();

  /**
   * Plans the work.
   *
   * @param minInputFiles the fewest position delete files of a partition that are worth merging
   */
  public DeleteRewrite(TableFiles start, Predicate<PartitionFiles> allowed, int minInputFiles) {
    this.start = start;
    this.partitions =
        start.partitions().stream()
            .filter(
                partition -> isWorthMerging(partition, minInputFiles) && allowed.test(partition))
            .toList();
    partitions.forEach(partition -> replaced.addAll(positionDeletes(partition.files())));
    // Iceberg scopes position deletes to a partition, unless a file names its one data file.
    Set<DeleteFile> spent =
        start.deletesOnlyOf(
            partitions.stream().flatMap(partition -> partition.files().stream()).toList());
    replaced.retainAll(spent);
    replaced.addAll(dangling());
  }

  /** The delete files that the commit removes. Empty if there is nothing to do. */
  public Set<DeleteFile> replaced() {
    return replaced;
  }

  /** Writes and commits. */
  public Result run(Table table, Turn turn, Cancellation cancellation) {
    if (table.properties().containsKey(TableProperties.ENCRYPTION_TABLE_KEY)) {
      throw new GatewayException(
          ErrorCode.FEATURE_NOT_SUPPORTED, "the table's files are encrypted");
    }
    Map<DeleteFile, Long> added = new LinkedHashMap<>();
    try (Commit commit = new Commit(table.io())) {
      PositionDeleteFiles files = new PositionDeleteFiles(start.table(), commit);
      for (PartitionFiles partition : partitions) {
        cancellation.throwIfCancelled();
        // Each position keeps applying to its data file, which is no newer than its delete file.
        long sequenceNumber =
            positionDeletes(partition.files()).stream()
                .mapToLong(DeleteFile::dataSequenceNumber)
                .max()
                .orElseThrow();
        files
            .write(partition, positions(partition), isPerFile())
            .forEach(file -> added.put(file, sequenceNumber));
      }
      cancellation.throwIfCancelled();
      long snapshotId =
          turn.call(
              () ->
                  commit.run(
                      table, this::checkBase, guarded -> commit(guarded.newTransaction(), added)));
      return new Result(snapshotId, List.copyOf(added.keySet()));
    }
  }

  private long commit(Transaction transaction, Map<DeleteFile, Long> added) {
    RewriteFiles rewrite =
        transaction.newRewrite().validateFromSnapshot(start.table().currentSnapshot().snapshotId());
    replaced.forEach(rewrite::deleteFile);
    added.forEach(rewrite::addFile);
    rewrite.commit();
    transaction.commitTransaction();
    return transaction.table().currentSnapshot().snapshotId();
  }

  private void checkBase(TableMetadata base) {
    start.requireAncestorOf(base);
    // A data file may have only one deletion vector, and Iceberg does not check that of a rewrite.

    if (writesVectors() && !partitions.isEmpty()) {
      long from = start.table().currentSnapshot().snapshotId();
      for (Snapshot later :
          SnapshotUtil.ancestorsBetween(
              base.currentSnapshot().snapshotId(), from, base::snapshot)) {
        ValidationException.check(
            DataOperations.APPEND.equals(later.operation()),
            "snapshot %s may have added deletion vectors",
            later.snapshotId());
      }
    }
  }

  private boolean isWorthMerging(PartitionFiles partition, int minInputFiles) {
    int inputs = positionDeletes(partition.files()).size();
    long outputs =
        isPerFile()
            ? partition.files().stream()
                .filter(file -> !positionDeletes(List.of(file)).isEmpty())
                .count()
            : 1;
    return inputs > 0
        && (writesVectors() || minInputFiles == 1 || (inputs >= minInputFiles && inputs > outputs));
  }

  private boolean writesVectors() {
    return start.metadata().formatVersion() >= 3;
  }

  private boolean isPerFile() {
    return "file"
        .equalsIgnoreCase(start.metadata().property(TableProperties.DELETE_GRANULARITY, ""));
  }

  private List<DeleteFile> positionDeletes(List<DataFile> files) {
    return start.deletesOf(files).stream()
        .filter(
            delete ->
                delete.content() == FileContent.POSITION_DELETES && !ContentFileUtil.isDV(delete))
        .toList();
  }

  /** The deleted positions by data file, in the order that a position delete file must have. */
  private Map<String, PositionDeleteIndex> positions(PartitionFiles partition) {
    DeleteCache loader = new DeleteCache(start.table());
    Map<String, PositionDeleteIndex> positions = new TreeMap<>(Comparators.charSequences());
    for (DataFile file : partition.files()) {
      List<DeleteFile> deletes = positionDeletes(List.of(file));
      if (!deletes.isEmpty()) {
        positions.put(file.location(), loader.loadPositionDeletes(deletes, file.location()));
      }
    }
    positions.values().removeIf(PositionDeleteIndex::isEmpty);
    return positions;
  }

  private List<DeleteFile> dangling() {
    Table table = start.table();
    if (table.currentSnapshot() == null) {
      return List.of();
    }
    DeleteFileSet applied = DeleteFileSet.create();
    start.deletes().values().forEach(applied::addAll);
    List<DeleteFile> dangling = new ArrayList<>();
    for (ManifestFile manifest : table.currentSnapshot().deleteManifests(table.io())) {
      Tables.forEach(
          ManifestFiles.readDeleteManifest(manifest, table.io(), table.specs()),
          file -> {
            if (!applied.contains(file)) {
              dangling.add(file.copy());
            }
          });
    }
    return dangling;
  }
}
