package io.lakegate.agent;

import io.lakegate.compactor.PartitionFiles;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.PartitionMap;
import org.apache.iceberg.util.SnapshotUtil;

/** The partitions whose rows changed within {@code quiet-for}. A rewrite changes no rows. */
final class RecentWrites {
  private final PartitionMap<Instant> quietAt;

  /** Reads snapshots from the newest back, until all of {@code wanted} are known to be busy. */
  RecentWrites(Table table, List<PartitionFiles> wanted, Duration quietFor, Instant now) {
    quietAt = PartitionMap.create(table.specs());
    if (quietFor.isZero()) {
      return; // Even a writer whose clock runs ahead holds nothing up.
    }
    for (Snapshot snapshot : SnapshotUtil.currentAncestors(table)) {
      Instant quiet = Instant.ofEpochMilli(snapshot.timestampMillis()).plus(quietFor);
      if (!quiet.isAfter(now) || wanted.stream().allMatch(files -> busyUntil(files).isPresent())) {
        break;
      }
      if (!DataOperations.REPLACE.equals(snapshot.operation())) {
        SnapshotChanges changes = SnapshotChanges.builderFor(table).snapshot(snapshot).build();
        note(changes.addedDataFiles(), quiet);
        note(changes.removedDataFiles(), quiet);
        note(changes.addedDeleteFiles(), quiet);
      }
    }
  }

  /** When the partition will have been quiet for long enough; empty if it already has. */
  Optional<Instant> busyUntil(PartitionFiles files) {
    return Optional.ofNullable(quietAt.get(files.spec().specId(), files.partition()));
  }

  private void note(Iterable<? extends ContentFile<?>> files, Instant quiet) {
    for (ContentFile<?> file : files) {
      quietAt.computeIfAbsent(file.specId(), file.partition(), () -> quiet);
    }
  }
}
