package io.lakegate.lake;

import io.lakegate.lake.catalog.LocalFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/** Parquet files of any layout, from Parquet's own writer, which knows nothing of Iceberg. */
public final class ForeignFiles {
  private ForeignFiles() {}

  /** Imports a file, without metrics. */
  public static DataFile add(Table table, String fields, List<Consumer<Group>> rows) {
    return add(table, write(table, fields, rows).build());
  }

  /** Commits the file, and gives the table a name mapping if it has none. */
  public static DataFile add(Table table, DataFile file) {
    if (!table.properties().containsKey(TableProperties.DEFAULT_NAME_MAPPING)) {
      table
          .updateProperties()
          .set(
              TableProperties.DEFAULT_NAME_MAPPING,
              NameMappingParser.toJson(MappingUtil.create(table.schema())))
          .commit();
    }
    table.newAppend().appendFile(file).commit();
    return file;
  }

  /**
   * Writes a file into the table's folder.
   *
   * @param fields in the text form of a Parquet schema
   */
  public static DataFiles.Builder write(Table table, String fields, List<Consumer<Group>> rows) {
    MessageType type = MessageTypeParser.parseMessageType("message m {" + fields + "}");
    Path file = LocalFiles.path(table.location()).resolve(UUID.randomUUID() + ".parquet");
    try {
      try (var writer =
          ExampleParquetWriter.builder(new LocalOutputFile(file)).withType(type).build()) {
        for (Consumer<Group> fill : rows) {
          Group row = new SimpleGroup(type);
          fill.accept(row);
          writer.write(row);
        }
      }
      return DataFiles.builder(table.spec())
          .withPath(file.toString())
          .withFileSizeInBytes(Files.size(file))
          .withRecordCount(rows.size());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
