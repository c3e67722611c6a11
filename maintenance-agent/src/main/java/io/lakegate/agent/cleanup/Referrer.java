package io.lakegate.agent.cleanup;

import io.lakegate.lake.catalog.TablePointer;
import org.apache.iceberg.TableMetadata;

/**
 * One state of a table, whose files must stay.
 *
 * @param table for a foreign table, the table in whose location it was found
 */
record Referrer(Kind kind, TablePointer table) {
  enum Kind {
    /** A table of a configured catalog. */
    TABLE,
    /** A table on another of Nessie's branches or tags. */
    BRANCH,
    TRASH,
    /** Metadata that no configured catalog points to. */
    FOREIGN
  }

  /** Throws {@link MetadataFiles.Damaged}. */
  TableMetadata metadata() {
    TableMetadata loaded = table.loaded();
    return loaded != null ? loaded : MetadataFiles.table(table.io(), table.metadataFile());
  }

  @Override
  public String toString() {
    return switch (kind) {
      case TABLE -> table.name().toString();
      case BRANCH -> table.name() + " on Nessie's \"" + table.branch() + "\"";
      case TRASH -> table.name() + " in the trash";
      case FOREIGN -> "the table whose metadata is " + table.metadataFile();
    };
  }
}
