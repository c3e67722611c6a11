package io.lakegate.lake;

import com.google.common.collect.MapDifference;
import com.google.common.collect.Maps;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.catalog.TableState;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.MetadataUpdateParser;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.ValidationException;

/**
 * The updates that lead from one state of a table to the next, as a {@link CommitStep} has them.
 */
final class TableUpdates {
  private TableUpdates() {}

  /** Those that {@code updated} has on top of the base that it was built from. */
  static List<MetadataUpdate> between(TableMetadata base, TableMetadata updated) {
    return updated.changes().subList(base.changes().size(), updated.changes().size());
  }

  static TableMetadata apply(List<MetadataUpdate> updates, TableMetadata base) {
    if (updates.isEmpty()) {
      return base;
    }
    TableMetadata.Builder builder = TableMetadata.buildFrom(base);
    updates.forEach(update -> update.applyTo(builder));
    return builder.build();
  }

  /** A REST catalog need not say where it keeps the file. */
  static String version(TableMetadata table) {
    return TableState.idOf(table)
        + " "
        + Objects.requireNonNullElse(table.metadataFileLocation(), table.lastUpdatedMillis() + "");
  }

  static CommitStep step(TableName name, TableMetadata base, TableMetadata updated) {
    return new CommitStep(
        CommitStep.Action.UPDATE_TABLE,
        name,
        name,
        version(base),
        toJson(between(base, updated)),
        toJson(between(updated, reverted(base, updated))));
  }

  /** Removes the new snapshot too, whose files an expiry might otherwise take for its own. */
  private static TableMetadata reverted(TableMetadata base, TableMetadata updated) {
    TableMetadata.Builder back = TableMetadata.buildFrom(updated);
    Snapshot before = base.currentSnapshot();
    Snapshot after = updated.currentSnapshot();
    if (after != null && base.snapshot(after.snapshotId()) == null) {
      if (before != null) {
        back.setBranchSnapshot(before.snapshotId(), SnapshotRef.MAIN_BRANCH);
      }
      back.removeSnapshots(List.of(after.snapshotId()));
    }
    MapDifference<String, String> properties =
        Maps.difference(base.properties(), updated.properties());
    return back.setCurrentSchema(base.currentSchemaId())
        .setDefaultPartitionSpec(base.defaultSpecId())
        .setDefaultSortOrder(base.defaultSortOrderId())
        .removeProperties(Set.copyOf(properties.entriesOnlyOnRight().keySet()))
        .setProperties(
            Maps.filterKeys(
                base.properties(), key -> !properties.entriesInCommon().containsKey(key)))
        .build();
  }

  /** The snapshot that the step adds, if it adds one. */
  static Optional<Long> snapshot(CommitStep step) {
    return fromJson(step.redo()).stream()
        .filter(MetadataUpdate.AddSnapshot.class::isInstance)
        .map(update -> ((MetadataUpdate.AddSnapshot) update).snapshot().snapshotId())
        .findFirst();
  }

  /** Whether the table has the step in effect. */
  static boolean shows(CommitStep step, TableMetadata now) {
    if (!step.id().startsWith(TableState.idOf(now) + " ") || step.id().equals(version(now))) {
      return false;
    }
    Optional<Long> snapshot = snapshot(step);
    if (snapshot.isPresent()) {
      return now.snapshot(snapshot.get()) != null;
    }
    try {
      TableMetadata again = apply(fromJson(step.redo()), now);
      return again.currentSchemaId() == now.currentSchemaId()
          && again.defaultSpecId() == now.defaultSpecId()
          && again.defaultSortOrderId() == now.defaultSortOrderId()
          && again.formatVersion() == now.formatVersion()
          && again.properties().equals(now.properties());
    } catch (ValidationException | IllegalArgumentException builtOnAnotherState) {
      return false;
    }
  }

  private static String toJson(List<MetadataUpdate> updates) {
    return updates.stream().map(MetadataUpdateParser::toJson).collect(Collectors.joining("\n"));
  }

  static List<MetadataUpdate> fromJson(String lines) {
    return lines.lines().map(MetadataUpdateParser::fromJson).toList();
  }
}
