package io.lakegate.lake;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.SchemaName;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.Companions.Companion;
import io.lakegate.lake.Moments.Before;
import io.lakegate.lake.catalog.StorageErrors;
import io.lakegate.lake.catalog.TableState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.view.ViewMetadata;
import org.jspecify.annotations.Nullable;

/**
 * What was committed at one moment: that of a statement, or of a transaction that repeats its
 * reads. Each table stays as it was at first use. Thread-safe.
 */
final class CommittedLake {
  private final Lakehouse lakehouse;
  private final Moments.Moment moment;

  /** By the clock that Iceberg stamps snapshots with. */
  private final long startMillis = System.currentTimeMillis();

  private final Map<TableName, Optional<TableState>> tables = new ConcurrentHashMap<>();
  private final Map<TableName, Optional<ViewMetadata>> views = new ConcurrentHashMap<>();
  private final Map<String, TableState> byId = new HashMap<>();
  private final Map<String, Companion> expected = new HashMap<>();
  private volatile boolean lasting;

  CommittedLake(Lakehouse lakehouse) {
    this.lakehouse = lakehouse;
    this.moment = lakehouse.moments().now();
  }

  /** From now on, also leaves out what other processes have committed since the start. */
  void outlastStatement() {
    lasting = true;
  }

  Optional<TableState> table(TableName name) {
    return tables.computeIfAbsent(
        name,
        key -> {
          Optional<TableState> found =
              atMoment(
                      key,
                      OpenCatalog::cached,
                      before -> before.table() == null ? null : before.table().get())
                  .map(table -> lasting ? rewound(table) : table);
          found.ifPresent(this::requireWholeCommits);
          return found;
        });
  }

  Optional<ViewMetadata> view(TableName name) {
    return views.computeIfAbsent(name, key -> atMoment(key, OpenCatalog::cachedView, Before::view));
  }

  private <T> Optional<T> atMoment(
      TableName name,
      BiFunction<OpenCatalog, TableName, Optional<T>> current,
      Function<Before, @Nullable T> earlier) {
    if (!lakehouse.catalogs().contains(name.catalog())) {
      return Optional.empty();
    }
    return StorageErrors.translating(
        () -> {
          Optional<T> found = Optional.empty();
          if (!moment.changed().containsKey(name)) {
            lakehouse.journal().requireSettled(name);
            found = current.apply(lakehouse.catalog(name.catalog()), name);
          }
          // Asked again, since a commit may have begun meanwhile.
          Before before = moment.changed().get(name);
          return before == null ? found : Optional.ofNullable(earlier.apply(before));
        });
  }

  /** Corrects a list that the catalog has just given. */
  Stream<TableName> atMoment(SchemaName schema, List<TableName> listed, boolean ofViews) {
    Map<TableName, Before> changed = Map.copyOf(moment.changed());
    return Stream.concat(
        listed.stream().filter(name -> !changed.containsKey(name)),
        changed.entrySet().stream()
            .filter(each -> each.getKey().schemaName().equals(schema))
            .filter(each -> (ofViews ? each.getValue().view() : each.getValue().table()) != null)
            .map(Map.Entry::getKey));
  }

  private TableState rewound(TableState table) {
    TableMetadata now = table.metadata();
    List<HistoryEntry> log = now.snapshotLog();
    int later = (int) log.stream().filter(entry -> entry.timestampMillis() > startMillis).count();
    if (later == 0) {
      return table;
    }
    TableMetadata.Builder then = TableMetadata.buildFrom(now).discardChanges();
    Snapshot oldest = now.snapshot(log.get(Math.max(0, log.size() - later - 1)).snapshotId());
    if (oldest != null && later < log.size()) {
      then.setBranchSnapshot(oldest.snapshotId(), SnapshotRef.MAIN_BRANCH);
    } else if (oldest != null && oldest.parentId() == null) {
      then.removeRef(SnapshotRef.MAIN_BRANCH);
    } else {
      throw new GatewayException(
              ErrorCode.COMMIT_CONFLICT,
              "the snapshot that \"" + table.name() + "\" had when the transaction began is gone")
          .withHint("Run the transaction again.");
    }
    return TableState.unshared(table.name(), then.build(), table.io());
  }

  private synchronized void requireWholeCommits(TableState table) {
    Companion own = expected.get(table.id());
    if (own != null) {
      require(own, table);
    }
    Map<String, Companion> companions = Companions.of(table);
    companions.forEach(
        (id, companion) -> {
          TableState other = byId.get(id);
          if (other != null) {
            require(companion, other);
          }
          expected.merge(id, companion, (a, b) -> a.baseMillis() > b.baseMillis() ? a : b);
        });
    byId.put(table.id(), table);
  }

  /** Lets a table pass that will never get the snapshot, since its commit was given up. */
  private void require(Companion companion, TableState table) {
    if (companion.isMissingFrom(table.metadata())) {
      TableName name = table.name();
      boolean changing = lakehouse.journal().isChanging(name);
      lakehouse.refresh(name);
      if (changing
          || lakehouse
              .state(name)
              .filter(now -> companion.isMissingFrom(now.metadata()))
              .isEmpty()) {
        byId.values().forEach(each -> lakehouse.refresh(each.name()));
        throw Journal.inProgress(name);
      }
    }
  }

  /** Those that have been read, and those that would be. */
  Stream<Long> snapshots() {
    return Stream.concat(
        tables.values().stream()
            .flatMap(Optional::stream)
            .map(each -> each.metadata().currentSnapshot())
            .filter(Objects::nonNull)
            .map(Snapshot::snapshotId),
        moment.changed().values().stream().map(Before::snapshotId).filter(Objects::nonNull));
  }
}
