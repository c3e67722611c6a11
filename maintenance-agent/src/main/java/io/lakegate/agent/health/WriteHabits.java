package io.lakegate.agent.health;

import io.lakegate.lake.catalog.Tables;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * How a table's last hundred writes went, from the snapshots' summaries. Rewrites do not count.
 *
 * @param commitsPerHour between the first and the last of them
 * @param filesPerPartition the files that a commit adds to each partition that it touches
 */
public record WriteHabits(
    int commits,
    double commitsPerHour,
    long bytesPerFile,
    double filesPerPartition,
    boolean distributes) {
  public static final WriteHabits NONE = new WriteHabits(0, 0, 0, 0, false);

  private static final int COMMITS_READ = 100;

  public static WriteHabits of(Table table) {
    List<Snapshot> writes = new ArrayList<>();
    for (Snapshot snapshot : SnapshotUtil.currentAncestors(table)) {
      if (writes.size() < COMMITS_READ
          && snapshot.summary() != null
          && !DataOperations.REPLACE.equals(snapshot.operation())) {
        writes.add(snapshot);
      }
    }
    if (writes.isEmpty()) {
      return NONE;
    }
    long span = writes.get(0).timestampMillis() - writes.get(writes.size() - 1).timestampMillis();
    long files = Tables.count(writes, SnapshotSummary.ADDED_FILES_PROP);
    long partitions = Tables.count(writes, SnapshotSummary.CHANGED_PARTITION_COUNT_PROP);
    String mode = table.properties().getOrDefault(TableProperties.WRITE_DISTRIBUTION_MODE, "");
    return new WriteHabits(
        writes.size(),
        (writes.size() - 1) * 3_600_000.0 / Math.max(1, span),
        Tables.count(writes, SnapshotSummary.ADDED_FILE_SIZE_PROP) / Math.max(1, files),
        partitions == 0 ? 0 : files / (double) partitions,
        mode.equalsIgnoreCase("hash") || mode.equalsIgnoreCase("range"));
  }
}
