package io.lakegate.api.table;

import org.jspecify.annotations.Nullable;

/** What a query names in {@code FROM}: a table's rows, or one of its metadata tables. */
public record TableRef(TableName name, @Nullable MetadataTable metadata, TableVersion version) {
  /** The rows that a client sends with a bulk load. No statement can name it. */
  public static final TableRef UPLOAD = of(new TableName("", "", "upload"));

  public static TableRef of(TableName name) {
    return new TableRef(name, null, TableVersion.CURRENT);
  }
}
