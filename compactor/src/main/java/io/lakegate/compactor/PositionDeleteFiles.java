package io.lakegate.compactor;

import static java.util.Objects.requireNonNull;

import io.lakegate.lake.commit.Commit;
import io.lakegate.lake.write.DeleteFileWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.deletes.PositionDeleteIndex;

/**
 * Writes deleted positions in the form that a table's format version asks for, and reads them back.
 */
final class PositionDeleteFiles {
  private final Table table;
  private final DeleteFileWriter writer;

  PositionDeleteFiles(Table table, Commit commit) {
    this.table = table;
    this.writer = new DeleteFileWriter(table, commit::stage);
  }

  /** {@code positions} must be sorted by data file. */
  List<DeleteFile> write(
      PartitionFiles partition, Map<String, PositionDeleteIndex> positions, boolean perFile) {
    if (positions.isEmpty()) {
      return List.of();
    }
    if (TableUtil.formatVersion(table) >= 3) {
      List<DeleteFile> vectors = writer.vectors(listed(partition, positions));
      for (DeleteFile vector : vectors) {
        verify(
            vector,
            Map.of(
                vector.referencedDataFile(),
                requireNonNull(positions.get(vector.referencedDataFile()))));
      }
      requireMatch(vectors.size() == positions.size());
      return vectors;
    }
    List<DeleteFile> files = new ArrayList<>();
    for (Map<String, PositionDeleteIndex> part :
        perFile
            ? positions.entrySet().stream().map(entry -> Map.ofEntries(entry)).toList()
            : List.of(positions)) {
      DeleteFile file = writer.positionFile(listed(partition, part));
      verify(file, part);
      files.add(file);
    }
    return files;
  }

  private static List<DeleteFileWriter.Positions> listed(
      PartitionFiles partition, Map<String, PositionDeleteIndex> positions) {
    return positions.entrySet().stream()
        .map(
            entry ->
                new DeleteFileWriter.Positions(
                    entry.getKey(),
                    partition.spec(),
                    partition.partition(),
                    entry.getValue()::forEach))
        .toList();
  }

  private void verify(DeleteFile file, Map<String, PositionDeleteIndex> positions) {
    DeleteCache loader = new DeleteCache(table);
    positions.forEach(
        (path, wanted) -> {
          PositionDeleteIndex found = loader.loadPositionDeletes(List.of(file), path);
          requireMatch(found.cardinality() == wanted.cardinality());
          wanted.forEach(position -> requireMatch(found.isDeleted(position)));
        });
  }

  private static void requireMatch(boolean matches) {
    if (!matches) {
      throw RowDigest.mismatch("the deleted positions written differ from those read");
    }
  }
}
