package io.lakegate.lake.catalog;

import io.lakegate.api.table.TableName;
import java.util.Objects;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/**
 * What a catalog holds for a table: the place of its current metadata.
 *
 * @param branch the Nessie branch or tag, unless it is the one that the gateway works on
 * @param loaded the metadata, where the catalog gives no pointer without it
 */
public record TablePointer(
    TableName name,
    @Nullable String branch,
    String metadataFile,
    FileIO io,
    @Nullable TableMetadata loaded) {
  public static TablePointer of(TableName name, Table table) {
    TableMetadata metadata = Tables.metadata(table);
    // A REST catalog need not say where it keeps the file.
    return new TablePointer(
        name,
        null,
        Objects.requireNonNullElse(metadata.metadataFileLocation(), ""),
        table.io(),
        metadata);
  }

  public TablePointer through(FileIO other) {
    return new TablePointer(name, branch, metadataFile, other, loaded);
  }
}
