package io.lakegate.agent.cleanup;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;

/**
 * Which snapshots to keep. The settings of a branch or tag come before these.
 *
 * @param olderThan only earlier snapshots expire
 * @param retainLast how many snapshots each branch keeps, whatever their age
 * @param snapshotIds these expire too, whatever their age
 * @param cleanMetadata whether unused schemas and partition specs go as well
 * @param refsOlderThan tags and branches on earlier snapshots go, unless they or the table set an
 *     age
 */
public record Retention(
    Instant olderThan,
    int retainLast,
    Set<Long> snapshotIds,
    boolean cleanMetadata,
    Instant refsOlderThan) {
  public Retention(
      Instant olderThan, int retainLast, Set<Long> snapshotIds, boolean cleanMetadata) {
    this(olderThan, retainLast, snapshotIds, cleanMetadata, Instant.EPOCH);
  }

  /** Keeps every state that the table has had since a time, including the one it had then. */
  public static Retention since(
      Instant time, int retainLast, Instant refsOlderThan, TableMetadata table) {
    long cutOff = time.toEpochMilli();
    Snapshot then = table.currentSnapshot();
    while (then != null && then.timestampMillis() > cutOff) {
      then = then.parentId() == null ? null : table.snapshot(then.parentId());
    }
    return new Retention(
        Instant.ofEpochMilli(then == null ? cutOff : then.timestampMillis()),
        retainLast,
        Set.of(),
        false,
        refsOlderThan);
  }

  /** The table without the refs that have aged out by this retention. */
  TableMetadata withoutAgedRefs(TableMetadata table) {
    List<String> aged =
        table.refs().entrySet().stream()
            .filter(ref -> !ref.getKey().equals(SnapshotRef.MAIN_BRANCH))
            .filter(ref -> ref.getValue().maxRefAgeMs() == null)
            .filter(
                ref ->
                    table.snapshot(ref.getValue().snapshotId()).timestampMillis()
                        < refsOlderThan.toEpochMilli())
            .map(Map.Entry::getKey)
            .toList();
    if (aged.isEmpty() || table.properties().containsKey(TableProperties.MAX_REF_AGE_MS)) {
      return table;
    }
    TableMetadata.Builder rest = TableMetadata.buildFrom(table);
    aged.forEach(rest::removeRef);
    return rest.build();
  }
}
