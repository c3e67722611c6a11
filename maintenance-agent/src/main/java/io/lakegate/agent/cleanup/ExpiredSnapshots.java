package io.lakegate.agent.cleanup;

import com.google.common.collect.Lists;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.lake.catalog.StorageErrors;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.io.FileIO;

/** The snapshots that a table's earlier metadata has and its present one lacks, if any is left. */
final class ExpiredSnapshots {
  private final TableMetadata now;
  private final FileIO io;
  private final Cancellation cancellation;
  private final Map<Long, TableMetadata> foundIn = new HashMap<>();

  /** Reads the logged metadata files from {@code since} on. */
  ExpiredSnapshots(TableMetadata now, FileIO io, Instant since, Cancellation cancellation) {
    this.now = now;
    this.io = io;
    this.cancellation = cancellation;
    Set<Long> seen = new HashSet<>();
    for (TableMetadata.MetadataLogEntry entry : Lists.reverse(now.previousFiles())) {
      cancellation.throwIfCancelled();
      if (entry.timestampMillis() < since.toEpochMilli() || !exists(entry.file())) {
        continue;
      }
      TableMetadata earlier = TableMetadataParser.read(io, entry.file());
      for (Snapshot snapshot : earlier.snapshots()) {
        if (now.snapshot(snapshot.snapshotId()) == null
            && Objects.equals(earlier.uuid(), now.uuid())
            && seen.add(snapshot.snapshotId())
            && snapshot.manifestListLocation() != null
            && exists(snapshot.manifestListLocation())) {
          foundIn.put(snapshot.snapshotId(), earlier);
        }
      }
    }
  }

  Set<Long> ids() {
    return foundIn.keySet();
  }

  /** Those that are still there, and that no present snapshot has. */
  List<StoredFile> files() {
    ReachableFiles reachable = new ReachableFiles(io, cancellation);
    reachable.add(now, id -> true);
    Predicate<StoredFile> live = reachable.mayHave();
    foundIn.forEach(
        (snapshot, earlier) -> {
          try {
            reachable.add(earlier, id -> id == snapshot);
          } catch (RuntimeException e) {
            // Expiries delete manifests after the files that they list.
            if (!StorageErrors.isDamage(e)) {
              throw e;
            }
          }
        });
    return reachable.files().values().stream()
        .filter(file -> !live.test(file) && exists(file.location()))
        .toList();
  }

  private boolean exists(String location) {
    return io.newInputFile(location).exists();
  }
}
