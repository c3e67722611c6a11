package io.lakegate.agent.work;

import io.lakegate.compactor.PartitionFiles;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.PartitionMap;
import org.apache.iceberg.util.SnapshotUtil;

/** The partitions whose rows changed within {@code quiet-for}. A rewrite changes no rows. */
final class RecentWrites {
  private final PartitionMap<Instant> quietAt;
  private boolean namesFiles;

  /** Reads snapshots from the newest back, until all of {@code wanted} are known to be busy. */
  RecentWrites(Table table, List<PartitionFiles> wanted, Duration quietFor, Instant now) {
    quietAt = PartitionMap.create(table.specs());
    for (Snapshot snapshot : since(table, quietFor, now)) {
      namesFiles |= namesFiles(snapshot);
      if (!wanted.stream().allMatch(files -> busyUntil(files).isPresent())) {
        Instant quiet = Instant.ofEpochMilli(snapshot.timestampMillis()).plus(quietFor);
        SnapshotChanges changes = SnapshotChanges.builderFor(table).snapshot(snapshot).build();
        note(changes.addedDataFiles(), quiet);
        note(changes.removedDataFiles(), quiet);
        note(changes.addedDeleteFiles(), quiet);
      }
    }
  }

  /** The writes within {@code quietFor}, newest first. */
  static List<Snapshot> since(Table table, Duration quietFor, Instant now) {
    List<Snapshot> writes = new ArrayList<>();
    for (Snapshot snapshot : SnapshotUtil.currentAncestors(table)) {
      // With no quiet time, even a writer whose clock runs ahead holds nothing up.
      if (quietFor.isZero()
          || !Instant.ofEpochMilli(snapshot.timestampMillis()).plus(quietFor).isAfter(now)) {
        break;
      } else if (!DataOperations.REPLACE.equals(snapshot.operation())) {
        writes.add(snapshot);
      }
    }
    return writes;
  }

  /** When the partition will have been quiet for long enough; empty if it already has. */
  Optional<Instant> busyUntil(PartitionFiles files) {
    return Optional.ofNullable(quietAt.get(files.spec().specId(), files.partition()));
  }

  /** Whether the writers only append and delete by equality, which no rewrite can make fail. */
  boolean tolerateRewrites() {
    return !namesFiles;
  }

  private static boolean namesFiles(Snapshot snapshot) {
    Map<String, String> summary = snapshot.summary();
    return !DataOperations.APPEND.equals(snapshot.operation())
        && (summary == null
            || summary.containsKey(SnapshotSummary.DELETED_FILES_PROP)
            || !summary.containsKey(SnapshotSummary.ADDED_EQ_DELETES_PROP));
  }

  private void note(Iterable<? extends ContentFile<?>> files, Instant quiet) {
    for (ContentFile<?> file : files) {
      quietAt.computeIfAbsent(file.specId(), file.partition(), () -> quiet);
    }
  }
}
