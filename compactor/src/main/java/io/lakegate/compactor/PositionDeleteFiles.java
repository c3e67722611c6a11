package io.lakegate.compactor;

import static java.util.Objects.requireNonNull;

import io.lakegate.lake.commit.Commit;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.encryption.EncryptedFiles;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.OutputFileFactory;

/**
 * Writes deleted positions in the form that a table's format version asks for, and reads them back.
 */
final class PositionDeleteFiles {
  private final Table table;
  private final Commit commit;

  PositionDeleteFiles(Table table, Commit commit) {
    this.table = table;
    this.commit = commit;
  }

  /** {@code positions} must be sorted by data file. */
  List<DeleteFile> write(
      PartitionFiles partition, Map<String, PositionDeleteIndex> positions, boolean perFile) {
    if (positions.isEmpty()) {
      return List.of();
    }
    try {
      if (TableUtil.formatVersion(table) >= 3) {
        List<DeleteFile> vectors = writeVectors(partition, positions);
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
        DeleteFile file = writeFile(partition, part);
        verify(file, part);
        files.add(file);
      }
      return files;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private List<DeleteFile> writeVectors(
      PartitionFiles partition, Map<String, PositionDeleteIndex> positions) throws IOException {
    BaseDVFileWriter writer =
        new BaseDVFileWriter(
            OutputFileFactory.builderFor(table, 0, 0)
                .format(FileFormat.PUFFIN)
                .suffix("deletes")
                .build(),
            path -> null);
    try (writer) {
      positions.forEach(
          (path, index) ->
              index.forEach(
                  position ->
                      writer.delete(path, position, partition.spec(), partition.partition())));
    }
    List<DeleteFile> vectors = writer.result().deleteFiles();
    vectors.forEach(vector -> commit.stage(vector.location()));
    return vectors;
  }

  private DeleteFile writeFile(PartitionFiles partition, Map<String, PositionDeleteIndex> positions)
      throws IOException {
    PositionDeleteWriter<Record> writer =
        new GenericFileWriterFactory.Builder(table)
            .deleteFileFormat(FileFormat.PARQUET)
            .build()
            .newPositionDeleteWriter(
                EncryptedFiles.plainAsEncryptedOutput(newFile()),
                partition.spec(),
                partition.partition());
    PositionDelete<Record> delete = PositionDelete.create();
    try (writer) {
      positions.forEach(
          (path, index) -> index.forEach(position -> writer.write(delete.set(path, position))));
    }
    return writer.toDeleteFile();
  }

  private void verify(DeleteFile file, Map<String, PositionDeleteIndex> positions) {
    DeleteCache loader = new DeleteCache(table.io());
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

  private OutputFile newFile() {
    String location =
        table.locationProvider().newDataLocation(UUID.randomUUID() + "-deletes.parquet");
    commit.stage(location);
    return table.io().newOutputFile(location);
  }
}
