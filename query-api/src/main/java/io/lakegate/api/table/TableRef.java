package io.lakegate.api.table;

import org.jspecify.annotations.Nullable;

/** What a query names in {@code FROM}: a table's rows, or one of its metadata tables. */
public record TableRef(TableName name, @Nullable MetadataTable metadata, TableVersion version) {
  public static TableRef of(TableName name) {
    return new TableRef(name, null, TableVersion.CURRENT);
  }
}
