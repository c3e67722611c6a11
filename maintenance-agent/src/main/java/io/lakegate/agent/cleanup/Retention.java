package io.lakegate.agent.cleanup;

import java.time.Instant;
import java.util.Set;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/**
 * Which snapshots to keep. The settings of a branch or tag come before these.
 *
 * @param olderThan only earlier snapshots expire
 * @param retainLast how many snapshots each branch keeps, whatever their age
 * @param snapshotIds these expire too, whatever their age
 * @param cleanMetadata whether unused schemas and partition specs go as well
 */
public record Retention(
    Instant olderThan, int retainLast, Set<Long> snapshotIds, boolean cleanMetadata) {
  /** Keeps every state that the table has had since a time, including the one it had then. */
  public static Retention since(Instant time, int retainLast, TableMetadata table) {
    long cutOff = time.toEpochMilli();
    Snapshot then = table.currentSnapshot();
    while (then != null && then.timestampMillis() > cutOff) {
      then = then.parentId() == null ? null : table.snapshot(then.parentId());
    }
    return new Retention(
        Instant.ofEpochMilli(then == null ? cutOff : then.timestampMillis()),
        retainLast,
        Set.of(),
        false);
  }
}
