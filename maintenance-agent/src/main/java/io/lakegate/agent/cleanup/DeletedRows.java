package io.lakegate.agent.cleanup;

import com.google.common.collect.Maps;
import io.lakegate.lake.catalog.Tables;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.SnapshotUtil;

/** Where rows that main has deleted may still lie, as far as the snapshots tell. Reads no file. */
public final class DeletedRows {
  /** In the summary of a commit that took the bounds of deleted rows out of the manifests. */
  public static final String SCRUBBED = "lakegate.scrubbed";

  private final TableMetadata table;

  /** Main's snapshots, newest first. */
  private final List<Snapshot> line = new ArrayList<>();

  /** The snapshots that a rollback or a replacement took off main, and their kin, with the time. */
  private final Map<Long, Instant> abandoned = new HashMap<>();

  public DeletedRows(TableMetadata table) {
    this.table = table;
    Snapshot current = table.currentSnapshot();
    if (current != null) {
      SnapshotUtil.ancestorsOf(current.snapshotId(), table::snapshot).forEach(line::add);
    }
    Set<Long> onMain = line.stream().map(Snapshot::snapshotId).collect(Collectors.toSet());
    List<HistoryEntry> log = table.snapshotLog();
    for (int i = log.size() - 1; i >= 0; i--) {
      Instant left =
          Instant.ofEpochMilli(
              i + 1 < log.size() ? log.get(i + 1).timestampMillis() : table.lastUpdatedMillis());
      Snapshot each = table.snapshot(log.get(i).snapshotId());
      while (each != null
          && !onMain.contains(each.snapshotId())
          && abandoned.putIfAbsent(each.snapshotId(), left) == null) {
        each = each.parentId() == null ? null : table.snapshot(each.parentId());
      }
    }
    for (Snapshot each : table.snapshots()) {
      Optional.ofNullable(abandoned.get(each.parentId()))
          .ifPresent(left -> abandoned.putIfAbsent(each.snapshotId(), left));
    }
  }

  /**
   * Since when main has had delete files without a break. Empty if it has none, and the epoch if
   * that began in snapshots which have expired.
   */
  public Optional<Instant> inLiveFilesSince() {
    return line.stream()
        .takeWhile(this::mayHaveDeleteFiles)
        .reduce((newer, older) -> older)
        .map(first -> followsGap(first) ? Instant.EPOCH : time(first));
  }

  /** The earliest deletion whose rows are known to be in a snapshot, or under a delete file. */
  public Optional<Instant> inHistorySince() {
    return Stream.concat(
            Stream.concat(removals(), line.stream().takeWhile(this::mayHaveDeleteFiles))
                .map(DeletedRows::time),
            abandoned.values().stream())
        .min(Comparator.naturalOrder());
  }

  /** The first removal since the manifests were last scrubbed. */
  public Optional<Instant> inManifestsSince() {
    // Another engine may have expired the parent of a removal already.
    Set<String> removing = Set.of(DataOperations.DELETE, DataOperations.OVERWRITE);
    Stream<Snapshot> first =
        line.stream()
            .filter(
                each -> followsGap(each) && removing.contains(String.valueOf(each.operation())));
    return Stream.concat(removals(), first)
        .takeWhile(each -> !isScrub(each))
        .reduce((newer, older) -> older)
        .map(DeletedRows::time);
  }

  /**
   * The snapshots that may hold rows which were removed by some time, but for those that a ref
   * points to.
   */
  public Set<Long> holders(Instant removedBy) {
    Set<Long> holders =
        before(removals().filter(each -> !time(each).isAfter(removedBy)).findFirst())
            .filter(each -> !time(each).isAfter(removedBy))
            .map(Snapshot::snapshotId)
            .collect(Collectors.toCollection(HashSet::new));
    holders.addAll(Maps.filterValues(abandoned, left -> !left.isAfter(removedBy)).keySet());
    table.refs().values().forEach(ref -> holders.remove(ref.snapshotId()));
    return holders;
  }

  /** The tags and branches that may hold rows which main has deleted. */
  public List<String> keptByRefs() {
    Optional<Snapshot> removal = removals().findFirst();
    Set<Long> earlier = new HashSet<>(abandoned.keySet());
    before(removal).forEach(each -> earlier.add(each.snapshotId()));
    return table.refs().entrySet().stream()
        .filter(ref -> earlier.contains(ref.getValue().snapshotId()))
        .map(Map.Entry::getKey)
        .sorted()
        .toList();
  }

  /**
   * The snapshots, on any branch, that have not grown from a removal. Without one, a gap in main's
   * history stands in, since what has expired may have deleted anything.
   */
  private Stream<Snapshot> before(Optional<Snapshot> removal) {
    return removal.or(() -> line.stream().filter(this::followsGap).findFirst()).stream()
        .flatMap(
            first -> {
              Set<Long> later = new HashSet<>(Set.of(first.snapshotId()));
              // The metadata lists a snapshot after its parent.
              for (Snapshot each : table.snapshots()) {
                if (later.contains(each.parentId())) {
                  later.add(each.snapshotId());
                }
              }
              line.stream()
                  .takeWhile(each -> !each.equals(first))
                  .forEach(each -> later.add(each.snapshotId()));
              return table.snapshots().stream().filter(each -> !later.contains(each.snapshotId()));
            });
  }

  /** Newest first. */
  private Stream<Snapshot> removals() {
    return IntStream.range(1, line.size())
        .filter(parent -> removes(line.get(parent - 1), line.get(parent)))
        .mapToObj(parent -> line.get(parent - 1));
  }

  private boolean removes(Snapshot commit, Snapshot parent) {
    if (isScrub(commit)) {
      return true;
    } else if (DataOperations.APPEND.equals(commit.operation())) {
      return Tables.count(commit, SnapshotSummary.REMOVED_DELETE_FILES_PROP) > 0;
    }
    return !DataOperations.REPLACE.equals(commit.operation()) || mayHaveDeleteFiles(parent);
  }

  private static boolean isScrub(Snapshot commit) {
    return commit.summary() != null && commit.summary().containsKey(SCRUBBED);
  }

  private boolean mayHaveDeleteFiles(Snapshot snapshot) {
    return table.formatVersion() > 1
        && (snapshot.summary() == null
            || !"0".equals(snapshot.summary().get(SnapshotSummary.TOTAL_DELETE_FILES_PROP)));
  }

  private boolean followsGap(Snapshot snapshot) {
    return snapshot.parentId() != null && table.snapshot(snapshot.parentId()) == null;
  }

  private static Instant time(Snapshot snapshot) {
    return Instant.ofEpochMilli(snapshot.timestampMillis());
  }
}
