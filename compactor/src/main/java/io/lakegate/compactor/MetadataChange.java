package io.lakegate.compactor;

import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/** What one commit does to a table's snapshots, refs and statistics. */
record MetadataChange(TableMetadata base, TableMetadata updated) {
  /** Whether a later state of the table has the change. */
  boolean showsIn(TableMetadata now) {
    Set<Object> added = addedSnapshots();
    if (!added.isEmpty()) {
      return parts(now).containsAll(added);
    }
    Set<Object> present = parts(now);
    return present.containsAll(minus(parts(updated), parts(base)))
        && Collections.disjoint(present, minus(parts(base), parts(updated)));
  }

  /**
   * Whether a new snapshot could have landed and been expired since, which leaves its files live.
   */
  boolean mayHaveExpiredFrom(TableMetadata now) {
    if (addedSnapshots().isEmpty()) {
      return false;
    }
    Set<Object> added = addedSnapshots();
    return now.snapshots().stream()
        .filter(snapshot -> base.snapshot(snapshot.snapshotId()) == null)
        .map(Snapshot::parentId)
        .anyMatch(
            parent ->
                parent != null
                    && now.snapshot(parent) == null
                    && (added.contains(parent) || base.snapshot(parent) == null));
  }

  private Set<Object> addedSnapshots() {
    return minus(snapshots(updated), snapshots(base));
  }

  private static Set<Object> snapshots(TableMetadata metadata) {
    return metadata.snapshots().stream()
        .map(Snapshot::snapshotId)
        .collect(Collectors.toCollection(HashSet::new));
  }

  private static Set<Object> parts(TableMetadata metadata) {
    Set<Object> parts = snapshots(metadata);
    metadata.refs().forEach((name, ref) -> parts.add(List.of(name, ref)));
    metadata.statisticsFiles().forEach(file -> parts.add(file.path()));
    metadata.partitionStatisticsFiles().forEach(file -> parts.add(file.path()));
    metadata.schemas().forEach(schema -> parts.add(List.of("schema", schema.schemaId())));
    metadata.specs().forEach(spec -> parts.add(List.of("spec", spec.specId())));
    return parts;
  }

  private static Set<Object> minus(Set<Object> all, Set<Object> some) {
    all.removeAll(some);
    return all;
  }
}
