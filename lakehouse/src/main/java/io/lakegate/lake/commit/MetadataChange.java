package io.lakegate.lake.commit;

import com.google.common.collect.Sets;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/** What one commit does to a table's metadata. */
public record MetadataChange(TableMetadata base, TableMetadata updated) {
  /** Another table that has taken the name says nothing of this one, which may be in the trash. */
  public Commit.Outcome outcomeIn(TableMetadata now) {
    if (base.uuid() != null && !base.uuid().equals(now.uuid())) {
      return Commit.Outcome.UNKNOWN;
    } else if (showsIn(now)) {
      return Commit.Outcome.LANDED;
    }
    return mayHaveExpiredFrom(now) ? Commit.Outcome.UNKNOWN : Commit.Outcome.ABSENT;
  }

  /** Whether a later state of the table has the change. */
  private boolean showsIn(TableMetadata now) {
    Set<Object> added = addedSnapshots();
    if (!added.isEmpty()) {
      return parts(now).containsAll(added);
    }
    Set<Object> present = parts(now);
    return present.containsAll(Sets.difference(parts(updated), parts(base)))
        && Collections.disjoint(present, Sets.difference(parts(base), parts(updated)));
  }

  /**
   * Whether a new snapshot could have landed and been expired since, which leaves its files live.
   */
  private boolean mayHaveExpiredFrom(TableMetadata now) {
    Set<Object> added = addedSnapshots();
    return !added.isEmpty()
        && now.snapshots().stream()
            .filter(snapshot -> base.snapshot(snapshot.snapshotId()) == null)
            .map(Snapshot::parentId)
            .anyMatch(
                parent ->
                    parent != null
                        && now.snapshot(parent) == null
                        && (added.contains(parent) || base.snapshot(parent) == null));
  }

  private Set<Object> addedSnapshots() {
    return Sets.difference(snapshots(updated), snapshots(base)).immutableCopy();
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
    // By content, since a rival's schema or spec gets the same id.
    metadata
        .schemas()
        .forEach(schema -> parts.add(List.of(schema.asStruct(), schema.identifierFieldIds())));
    metadata.specs().forEach(spec -> parts.add(List.of("spec", spec.fields())));
    parts.add(List.of("current schema", metadata.currentSchemaId()));
    parts.add(List.of("current spec", metadata.defaultSpecId()));
    parts.add(List.of("order", metadata.sortOrder().fields()));
    parts.add(List.of("format", metadata.formatVersion()));
    parts.addAll(Map.copyOf(metadata.properties()).entrySet());
    return parts;
  }
}
