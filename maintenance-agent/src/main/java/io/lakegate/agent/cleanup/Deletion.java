package io.lakegate.agent.cleanup;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.util.List;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;

/**
 * Files that were deleted, or in a dry run would be.
 *
 * @param failed how many more could not be deleted; orphan removal finds them later
 * @param kept how many more stay, because someone else needs them
 */
public record Deletion(List<StoredFile> files, int failed, int kept) {
  public static final Deletion NONE = new Deletion(List.of(), 0, 0);

  public long count(StoredFile.Kind kind) {
    return files.stream().filter(file -> file.kind() == kind).count();
  }

  /** A clause to add to an event's reason; empty if nothing was kept. */
  public String keptInWords() {
    return kept == 0
        ? ""
        : "; " + kept + " more stay, since other tables, views or branches use them";
  }

  public static boolean isCollectable(TableMetadata table) {
    return table.propertyAsBoolean(TableProperties.GC_ENABLED, TableProperties.GC_ENABLED_DEFAULT)
        && !table.properties().containsKey(TableProperties.ENCRYPTION_TABLE_KEY);
  }

  static void requireCollectable(TableMetadata table) {
    if (!isCollectable(table)) {
      throw refusal(
          table.properties().containsKey(TableProperties.ENCRYPTION_TABLE_KEY)
              ? "the table is encrypted"
              : "the table's gc.enabled is false, so its files may belong to another table");
    }
  }

  static GatewayException refusal(String why) {
    return new GatewayException(ErrorCode.NOT_IN_PREREQUISITE_STATE, "nothing was deleted: " + why);
  }
}
