package io.lakegate.agent.cleanup;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.catalog.Tables;
import io.lakegate.lake.commit.Commit;
import io.lakegate.lake.commit.MetadataChange;
import io.lakegate.lake.commit.Turn;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.ExpireSnapshots;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * Expires snapshots. Iceberg chooses them; the files to delete are worked out here, as those of the
 * expired snapshots that no snapshot of the table, reloaded after the commit, can reach.
 */
public final class SnapshotExpiry {

  /**
   * The snapshots and refs that went, and the files with them.
   *
   * @param imported how many of their files stay, since they lie outside the table's folders
   */
  public record Result(
      int snapshotsBefore,
      Set<Long> snapshots,
      Set<String> refs,
      Deletion deletion,
      int imported) {}

  private final TableName name;
  private final Table table;
  private final TableOperations operations;
  private final Supplier<Set<Long>> inUse;
  private final KnownTables knownTables;
  private final Cancellation cancellation;

  /** {@code inUse} gives the snapshots that running work reads, which stay. */
  public SnapshotExpiry(
      TableName name,
      Table table,
      Supplier<Set<Long>> inUse,
      KnownTables knownTables,
      Cancellation cancellation) {
    this.name = name;
    this.table = table;
    this.operations = Tables.operations(table);
    this.inUse = inUse;
    this.knownTables = knownTables;
    this.cancellation = cancellation;
  }

  /** How many snapshots and refs would go, if the table allows expiry at all. Reads no file. */
  public int due(Retention retention) {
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

  /**
   * The bytes that would go, if no other table needs them. In a history of one line the summaries
   * tell what the next commits removed. Otherwise the manifests are read.
   */
  public long bytesDue(Retention retention) {
    TableMetadata base = operations.current();
    TableMetadata kept = apply(base, retention);
    Set<Long> expired = expired(base, kept);
    if (base.refs().size() > 1
        || !Set.copyOf(SnapshotUtil.ancestorIds(base.currentSnapshot(), base::snapshot))
            .containsAll(expired)) {
      return StoredFile.bytes(unreachable(base, expired, kept));
    }
    return base.snapshots().stream()
        .filter(snapshot -> expired.contains(snapshot.parentId()))
        .mapToLong(snapshot -> Tables.count(snapshot, SnapshotSummary.REMOVED_FILE_SIZE_PROP))
        .sum();
  }

  public Result dryRun(Retention retention) {
    TableMetadata base = operations.refresh();
    TableMetadata kept = apply(base, retention);
    knownTables.requireSoleName(name, base, cancellation);
    Deletion deletion =
        prove(
                unreachable(base, expired(base, kept), kept),
                base,
                referrer ->
                    referrer.kind() == Referrer.Kind.TABLE && referrer.table().name().equals(name))
            .map(Proof::dryRun)
            .orElse(Deletion.NONE);
    return new Result(base.snapshots().size(), expired(base, kept), refs(base, kept), deletion, 0);
  }

  public Result run(Retention retention, Turn turn) {
    Deletion.requireCollectable(operations.current());
    knownTables.requireSoleName(name, operations.current(), cancellation);
    MetadataChange change =
        turn.call(() -> Commit.update(table, newest -> next(newest, retention)));
    TableMetadata base = change.base();
    TableMetadata kept = change.updated();
    Set<Long> expired = expired(base, kept);
    List<StoredFile> files;
    Optional<Proof> proof;
    try {
      files = expired.isEmpty() ? List.of() : unreachable(base, expired, operations.refresh());
      proof = prove(files, base, referrer -> false);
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
        proof.map(Proof::delete).orElse(Deletion.NONE),
        files.size() - proof.map(own -> own.free().size() + own.kept().size()).orElse(0));
  }

  /**
   * Deletes the files of snapshots that only the table's earlier metadata has. Some engines expire
   * without deleting, and ours may have been cut short. Such files were committed once, so no write
   * is waiting for them, however young they are.
   *
   * @param since older metadata is not read
   * @return empty while a query reads one of those snapshots
   */
  public Optional<Deletion> finish(Instant since) {
    TableMetadata now = operations.refresh();
    ExpiredSnapshots expired = new ExpiredSnapshots(now, table.io(), since, cancellation);
    if (expired.ids().isEmpty()) {
      return Optional.of(Deletion.NONE);
    } else if (!Collections.disjoint(expired.ids(), inUse.get())) {
      return Optional.empty();
    }
    Deletion.requireCollectable(now);
    knownTables.requireSoleName(name, now, cancellation);
    return Optional.of(
        prove(expired.files(), now, referrer -> false).map(Proof::delete).orElse(Deletion.NONE));
  }

  private Optional<Proof> prove(
      List<StoredFile> files, TableMetadata base, Predicate<Referrer> leaving) {
    if (files.isEmpty()) {
      return Optional.empty();
    }
    Ownership ownership =
        new Ownership(
            new Ownership.Owner(name, base.location(), table.io(), false),
            operations::refresh,
            knownTables,
            cancellation);
    return Optional.of(
        ownership.prove(
            files.stream().filter(file -> ownership.isInOwnFolder(file.location())).toList(),
            leaving));
  }

  private TableMetadata next(TableMetadata base, Retention retention) {
    cancellation.throwIfCancelled();
    TableMetadata kept = apply(base, retention);
    return kept.changes().size() > base.changes().size() ? kept : base;
  }

  private TableMetadata apply(TableMetadata base, Retention retention) {
    Deletion.requireCollectable(base);
    TableMetadata chosen = icebergsChoice(retention.withoutAgedRefs(base), retention);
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

    Predicate<StoredFile> live = reachable.mayHave();
    return reachable.add(base, expired::contains).stream().filter(live.negate()).toList();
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
