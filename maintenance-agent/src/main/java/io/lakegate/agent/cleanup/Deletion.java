package io.lakegate.agent.cleanup;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Files that were deleted, or in a dry run would be.
 *
 * @param failed how many more could not be deleted; orphan removal finds them later
 */
public record Deletion(List<StoredFile> files, int failed) {
  private static final Logger LOG = LoggerFactory.getLogger(Deletion.class);
  private static final int MAX_FAILURES_IN_A_ROW = 10;

  public long count(StoredFile.Kind kind) {
    return files.stream().filter(file -> file.kind() == kind).count();
  }

  /**
   * Logs each file. Stops early, without an error, when cancelled or when storage keeps failing.
   */
  static Deletion run(Table table, List<StoredFile> doomed, Cancellation cancellation) {
    List<StoredFile> deleted = new ArrayList<>();
    int failuresInARow = 0;
    for (StoredFile file :
        doomed.stream().sorted(Comparator.comparing(StoredFile::kind)).toList()) {
      if (cancellation.isCancelled() || failuresInARow == MAX_FAILURES_IN_A_ROW) {
        break;
      }
      try {
        table.io().deleteFile(file.location());
        LOG.info("{}: deleted {} ({})", table.name(), file.location(), file.kind());
        deleted.add(file);
        failuresInARow = 0;
      } catch (RuntimeException e) {
        LOG.warn("{}: could not delete {}: {}", table.name(), file.location(), e.toString());
        failuresInARow++;
      }
    }
    return new Deletion(deleted, doomed.size() - deleted.size());
  }

  static void requireCollectable(TableMetadata table) {
    if (!table.propertyAsBoolean(TableProperties.GC_ENABLED, TableProperties.GC_ENABLED_DEFAULT)) {
      throw refusal("the table's gc.enabled is false, so its files may belong to another table");
    }
    if (table.properties().containsKey(TableProperties.ENCRYPTION_TABLE_KEY)) {
      throw refusal("the table is encrypted");
    }
  }

  static GatewayException refusal(String why) {
    return new GatewayException(ErrorCode.NOT_IN_PREREQUISITE_STATE, "nothing was deleted: " + why);
  }
}
