package io.lakegate.agent.cleanup;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableName;
import io.lakegate.compactor.CommitGuard;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.ExpireSnapshots;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * Expires snapshots. Iceberg chooses them; the files to delete are worked out here, as those of the
 * expired snapshots that no snapshot of the table, reloaded after the commit, can reach.
 */
public final class SnapshotExpiry {
  private static final int ATTEMPTS = 5;

  /** The snapshots and refs that went, and the files with them. */
  public record Result(
      int snapshotsBefore, Set<Long> snapshots, Set<String> refs, Deletion deletion) {}

  private final TableName name;
  private final Table table;
  private final TableOperations operations;
  private final Supplier<Set<Long>> inUse;
  private final Neighbours neighbours;
  private final Cancellation cancellation;

  /** {@code inUse} gives the snapshots that running work reads, which stay. */
  public SnapshotExpiry(
      TableName name,
      Table table,
      Supplier<Set<Long>> inUse,
      Neighbours neighbours,
      Cancellation cancellation) {
    this.name = name;
    this.table = table;
    this.operations = ((HasTableOperations) table).operations();
    this.inUse = inUse;
    this.neighbours = neighbours;
    this.cancellation = cancellation;
  }

  /** How many snapshots and refs would go, if the table allows expiry at all. Reads no file. */
  public int countDue(Retention retention) {
    TableMetadata base = operations.current();
    TableMetadata kept =
        apply(
            TableMetadata.buildFrom(base)
                .removeProperties(
                    Set.of(TableProperties.GC_ENABLED, TableProperties.ENCRYPTION_TABLE_KEY))
                .build(),
            retention);
    return expired(base, kept).size() + refs(base, kept).size();
  }

  public Result dryRun(Retention retention) {
    TableMetadata base = operations.refresh();
    TableMetadata kept = apply(base, retention);
    neighbours.requireSoleName(name, base);
    List<StoredFile> files = unreachable(base, expired(base, kept), kept);
    return new Result(
        base.snapshots().size(), expired(base, kept), refs(base, kept), new Deletion(files, 0));
  }

  /** {@code inTurn} runs the commit. */
  public Result run(Retention retention, Consumer<Runnable> inTurn) {
    Deletion.requireCollectable(operations.current());
    neighbours.requireSoleName(name, operations.current());
    CommitGuard guard = new CommitGuard(table);
    List<TableMetadata> change = new ArrayList<>();
    inTurn.accept(() -> guard.run(unused -> change.addAll(commit(guard, retention))));
    TableMetadata base = change.get(0);
    TableMetadata kept = change.get(1);
    Set<Long> expired = expired(base, kept);
    List<StoredFile> files;
    try {
      files = expired.isEmpty() ? List.of() : unreachable(base, expired, operations.refresh());
    } catch (RuntimeException e) {
      throw new GatewayException(
          e instanceof GatewayException coded ? coded.code() : ErrorCode.IO_ERROR,
          expired.size()
              + " snapshots expired, but their files are left for orphan removal: "
              + e.getMessage());
    }
    return new Result(
        base.snapshots().size(),
        expired,
        refs(base, kept),
        Deletion.run(table, files, cancellation));
  }

  /** Returns the states before and after. */
  private List<TableMetadata> commit(CommitGuard guard, Retention retention) {
    for (int attempt = 1; ; attempt++) {
      cancellation.throwIfCancelled();
      TableMetadata base = guard.refresh();
      TableMetadata kept = apply(base, retention);
      try {
        if (kept.changes().size() > base.changes().size()) {
          guard.commit(base, kept);
        }
        return List.of(base, kept);
      } catch (CommitFailedException e) {
        if (attempt == ATTEMPTS) {
          throw e;
        }
      }
    }
  }

  private TableMetadata apply(TableMetadata base, Retention retention) {
    Deletion.requireCollectable(base);
    TableMetadata chosen = icebergsChoice(base, retention);
    Set<Long> expired = expired(base, chosen);
    Set<Long> held = held(base);
    if (Collections.disjoint(expired, held)) {
      return chosen;
    }
    expired.removeAll(held);
    TableMetadata.Builder kept = TableMetadata.buildFrom(base);
    refs(base, chosen).forEach(kept::removeRef);
    return (expired.isEmpty() ? kept : kept.removeSnapshots(expired)).build();
  }

  /** The snapshots in use, and those after them on main, against which a rewrite is validated. */
  private Set<Long> held(TableMetadata base) {
    Set<Long> used = inUse.get();
    Set<Long> held = new HashSet<>(used);
    List<Long> line = SnapshotUtil.ancestorIds(base.currentSnapshot(), base::snapshot);
    for (int i = line.size() - 1; i >= 0; i--) {
      if (used.contains(line.get(i))) {
        held.addAll(line.subList(0, i));
        break;
      }
    }
    return held;
  }

  private TableMetadata icebergsChoice(TableMetadata base, Retention retention) {
    List<TableMetadata> states = new ArrayList<>();
    TableOperations scratch =
        new StaticTableOperations(base, table.io(), table.locationProvider()) {
          @Override
          public void commit(TableMetadata from, TableMetadata to) {
            states.add(to);
          }
        };
    ExpireSnapshots expiry =
        new BaseTable(scratch, table.name())
            .expireSnapshots()
            .expireOlderThan(retention.olderThan().toEpochMilli())
            .retainLast(retention.retainLast())
            .cleanExpiredMetadata(retention.cleanMetadata())
            .cleanupLevel(ExpireSnapshots.CleanupLevel.NONE);
    retention.snapshotIds().forEach(expiry::expireSnapshotId);
    try {
      expiry.commit();
    } catch (IllegalArgumentException e) {
      throw new GatewayException(
          ErrorCode.INVALID_PARAMETER_VALUE, "nothing was expired: " + e.getMessage(), e);
    }
    return states.get(0);
  }

  /** Files outside the table's folders were imported, and may have another owner. */
  private List<StoredFile> unreachable(TableMetadata base, Set<Long> expired, TableMetadata now) {
    if (expired.isEmpty()) {
      return List.of();
    }
    Deletion.requireCollectable(now);
    ReachableFiles reachable = new ReachableFiles(table.io(), cancellation);
    reachable.add(now, id -> true);
    // A query may have begun on one of the expired snapshots while the commit was on its way.
    Set<Long> used = inUse.get();
    reachable.add(base, used::contains);
    Set<String> folders = Locations.folders(base);
    // One file can be spelt in ways that no key unites, as through a link. Its name stays.
    Set<String> liveNames =
        reachable.files().keySet().stream().map(Locations::fileName).collect(Collectors.toSet());
    return reachable.add(base, expired::contains).stream()
        .filter(file -> isOwn(Locations.key(file.location()), folders, liveNames))
        .toList();
  }

  private static boolean isOwn(String key, Set<String> folders, Set<String> liveNames) {
    return folders.stream().anyMatch(folder -> Locations.within(key, folder))
        && !liveNames.contains(Locations.fileName(key));
  }

  private static Set<Long> expired(TableMetadata base, TableMetadata kept) {
    return base.snapshots().stream()
        .map(Snapshot::snapshotId)
        .filter(id -> kept.snapshot(id) == null)
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  private static Set<String> refs(TableMetadata base, TableMetadata kept) {
    Set<String> gone = new TreeSet<>(base.refs().keySet());
    gone.removeAll(kept.refs().keySet());
    return gone;
  }
}
