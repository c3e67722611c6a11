package io.lakegate.lake;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.types.TypeUtil;

/** Delete files from Iceberg's own writers. Nothing is committed. */
public final class JavaDeletes {
  private JavaDeletes() {}

  /** Deletes the same positions from each of some files of one partition. */
  public static DeleteFile positions(
      Table table, FileFormat format, List<DataFile> files, long... positions) {
    DataFile first = files.get(0);
    var writer =
        new GenericFileWriterFactory.Builder(table)
            .deleteFileFormat(format)
            .build()
            .newPositionDeleteWriter(
                outputs(table, format).newOutputFile(),
                table.specs().get(first.specId()),
                first.partition());
    try (writer) {
      for (String location : files.stream().map(DataFile::location).sorted().toList()) {
        for (long position : positions) {
          writer.write(PositionDelete.<Record>create().set(location, position));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return writer.toDeleteFile();
  }

  /** One Puffin file with a vector for each data file. */
  public static List<DeleteFile> vectors(Table table, List<DataFile> files, long... positions) {
    var writer = new BaseDVFileWriter(outputs(table, FileFormat.PUFFIN), path -> null);
    try (writer) {
      for (DataFile file : files) {
        for (long position : positions) {
          writer.delete(
              file.location(), position, table.specs().get(file.specId()), file.partition());
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return writer.result().deleteFiles();
  }

  /** Deletes the rows that have the given values in the named columns, in the table's order. */
  public static DeleteFile equality(
      Table table,
      FileFormat format,
      PartitionSpec spec,
      StructLike partition,
      List<String> key,
      Object... values) {
    Set<Integer> ids =
        key.stream()
            .map(name -> table.schema().findField(name).fieldId())
            .collect(Collectors.toSet());
    Schema schema = TypeUtil.select(table.schema(), ids);
    var writer =
        new GenericFileWriterFactory.Builder(table)
            .deleteFileFormat(format)
            .equalityDeleteRowSchema(schema)
            .equalityFieldIds(ids.stream().mapToInt(id -> id).toArray())
            .build()
            .newEqualityDeleteWriter(outputs(table, format).newOutputFile(), spec, partition);
    try (writer) {
      writer.write(TestLake.row(schema.asStruct(), values));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return writer.toDeleteFile();
  }

  private static OutputFileFactory outputs(Table table, FileFormat format) {
    return OutputFileFactory.builderFor(table, 1, 1).format(format).build();
  }
}
