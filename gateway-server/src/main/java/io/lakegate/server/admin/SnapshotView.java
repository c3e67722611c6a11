package io.lakegate.server.admin;

import io.lakegate.lake.catalog.TableState;
import io.lakegate.pipeline.catalog.SnapshotTotals;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/**
 * One snapshot. A count is null where its writer left it out.
 *
 * @param ancestor whether the current snapshot descends from it, so that a rollback can reach it
 */
record SnapshotView(
    String id,
    @Nullable String parentId,
    Instant committedAt,
    @Nullable String operation,
    boolean current,
    boolean ancestor,
    List<String> tags,
    List<String> branches,
    @Nullable Long addedFiles,
    @Nullable Long removedFiles,
    @Nullable Long totalFiles,
    @Nullable Long totalRows,
    @Nullable Long totalBytes) {

  /** Newest first. */
  static List<SnapshotView> all(TableState table) {
    Set<Long> line = Set.copyOf(SnapshotUtil.currentAncestorIds(table.table()));
    List<SnapshotView> all = new ArrayList<>();
    table.metadata().snapshots().forEach(snapshot -> all.add(of(snapshot, table.metadata(), line)));
    Collections.reverse(all);
    all.sort(Comparator.comparing(SnapshotView::committedAt).reversed());
    return all;
  }

  private static SnapshotView of(Snapshot snapshot, TableMetadata table, Set<Long> line) {
    long id = snapshot.snapshotId();
    boolean current = table.currentSnapshot() != null && table.currentSnapshot().snapshotId() == id;
    return new SnapshotView(
        Long.toString(id),
        snapshot.parentId() == null ? null : snapshot.parentId().toString(),
        Instant.ofEpochMilli(snapshot.timestampMillis()),
        snapshot.operation(),
        current,
        !current && line.contains(id),
        refs(table, id, SnapshotRef::isTag),
        refs(table, id, SnapshotRef::isBranch),
        SnapshotTotals.of(snapshot, SnapshotSummary.ADDED_FILES_PROP),
        SnapshotTotals.of(snapshot, SnapshotSummary.DELETED_FILES_PROP),
        SnapshotTotals.of(snapshot, SnapshotSummary.TOTAL_DATA_FILES_PROP),
        SnapshotTotals.of(snapshot, SnapshotSummary.TOTAL_RECORDS_PROP),
        SnapshotTotals.of(snapshot, SnapshotSummary.TOTAL_FILE_SIZE_PROP));
  }

  private static List<String> refs(TableMetadata table, long id, Predicate<SnapshotRef> kind) {
    return table.refs().entrySet().stream()
        .filter(ref -> ref.getValue().snapshotId() == id && kind.test(ref.getValue()))
        .map(Map.Entry::getKey)
        .sorted()
        .toList();
  }
}
