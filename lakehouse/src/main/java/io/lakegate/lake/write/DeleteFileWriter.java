package io.lakegate.lake.write;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.encryption.EncryptedFiles;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.OutputFileFactory;

/**
 * Writes deleted positions, as position delete files or as deletion vectors.
 *
 * @param staged hears of each file that it writes
 */
public record DeleteFileWriter(Table table, Consumer<String> staged) {
  /**
   * The deleted rows of one data file.
   *
   * @param ascending passes each position on
   */
  public record Positions(
      String dataFile,
      PartitionSpec spec,
      StructLike partition,
      Consumer<LongConsumer> ascending) {}

  /** A vector for each data file, all in one Puffin file. */
  public List<DeleteFile> vectors(List<Positions> all) {
    BaseDVFileWriter writer =
        new BaseDVFileWriter(
            OutputFileFactory.builderFor(table, 0, 0)
                .format(FileFormat.PUFFIN)
                .suffix("deletes")
                .build(),
            path -> null);
    try (writer) {
      for (Positions one : all) {
        one.ascending()
            .accept(
                position -> writer.delete(one.dataFile(), position, one.spec(), one.partition()));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    List<DeleteFile> vectors = writer.result().deleteFiles();
    vectors.stream().map(DeleteFile::location).distinct().forEach(staged);
    return vectors;
  }

  /** For data files of one partition, sorted by their locations. */
  public DeleteFile positionFile(List<Positions> all) {
    PositionDeleteWriter<Record> writer =
        new GenericFileWriterFactory.Builder(table)
            .deleteFileFormat(FileFormat.PARQUET)
            .build()
            .newPositionDeleteWriter(
                EncryptedFiles.plainAsEncryptedOutput(newFile()),
                all.get(0).spec(),
                all.get(0).partition());
    PositionDelete<Record> delete = PositionDelete.create();
    try (writer) {
      for (Positions one : all) {
        one.ascending().accept(position -> writer.write(delete.set(one.dataFile(), position)));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return writer.toDeleteFile();
  }

  private OutputFile newFile() {
    String location =
        table.locationProvider().newDataLocation(UUID.randomUUID() + "-deletes.parquet");
    staged.accept(location);
    return table.io().newOutputFile(location);
  }
}
