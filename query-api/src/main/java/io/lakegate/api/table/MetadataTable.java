package io.lakegate.api.table;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** Iceberg's metadata tables, queried as {@code schema.table.files} and so on. */
public enum MetadataTable {
  FILES,
  SNAPSHOTS,
  MANIFESTS,
  PARTITIONS,
  HISTORY,
  REFS;

  public static Optional<MetadataTable> named(String name) {
    return Arrays.stream(values()).filter(table -> table.sqlName().equals(name)).findFirst();
  }

  public String sqlName() {
    return name().toLowerCase(Locale.ROOT);
  }
}
