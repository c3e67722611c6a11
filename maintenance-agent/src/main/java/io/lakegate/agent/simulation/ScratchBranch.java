package io.lakegate.agent.simulation;

import io.lakegate.agent.cleanup.KnownTables;
import io.lakegate.agent.cleanup.Purge;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableName;
import io.lakegate.compactor.TableFiles;
import io.lakegate.lake.Lakehouse;
import io.lakegate.lake.catalog.Tables;
import io.lakegate.lake.commit.Commit;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.SupportsPrefixOperations;
import org.apache.iceberg.util.LocationUtil;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A temporary branch, and a folder of the same name for all that is written to it. The branch is
 * made before the first file and dropped after the last, so it alone tells what a crash has left.
 */
public final class ScratchBranch implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ScratchBranch.class);
  private static final String PREFIX = "lakegate-simulation-";
  private static final Pattern NAME = Pattern.compile(PREFIX + "[0-9a-f]{32}");

  private final Lakehouse lake;
  private final KnownTables knownTables;
  private final TableName tableName;
  private final Table table;
  private final String name;
  private final String folder;

  private ScratchBranch(
      Lakehouse lake, KnownTables knownTables, TableName tableName, Table table, String name) {
    this.knownTables = knownTables;
    this.lake = lake;
    this.tableName = tableName;
    this.table = table;
    this.name = name;
    this.folder = LocationUtil.stripTrailingSlash(table.location()) + "/" + name + "/";
  }

  /** Changes nothing until {@link #createAt}. */
  static ScratchBranch named(Lakehouse lake, KnownTables knownTables, TableName name, Table table) {
    return new ScratchBranch(
        lake, knownTables, name, table, PREFIX + UUID.randomUUID().toString().replace("-", ""));
  }

  public static boolean anyIn(TableMetadata table) {
    return table.refs().keySet().stream().anyMatch(NAME.asMatchPredicate());
  }

  /** The branches of simulations. The caller must know that none of them is still running. */
  public static List<ScratchBranch> leftIn(
      Lakehouse lake, KnownTables knownTables, TableName name, Table table) {
    return table.refs().keySet().stream()
        .filter(NAME.asMatchPredicate())
        .map(branch -> new ScratchBranch(lake, knownTables, name, table, branch))
        .toList();
  }

  public String name() {
    return name;
  }

  void createAt(long snapshotId) {
    requireListing();
    commit(
        base -> {
          if (base.snapshot(snapshotId) == null) {
            throw new GatewayException(
                ErrorCode.NOT_IN_PREREQUISITE_STATE, "the snapshot to simulate on has expired");
          }
          return TableMetadata.buildFrom(base)
              .setRef(name, SnapshotRef.branchBuilder(snapshotId).build())
              .build();
        });
  }

  /** A handle to commit to the branch through. */
  Table table() {
    return inFolder(table);
  }

  /** The same files, of a table that writes to the folder. */
  TableFiles start(TableFiles files) {
    return new TableFiles(inFolder(files.table()), files.partitions(), files.deletes());
  }

  private Table inFolder(Table any) {
    return Tables.over(new ScratchOperations(Tables.operations(any), folder), any.name());
  }

  /**
   * Drops the branch's snapshot, then its files, then the branch. If someone has built on that
   * snapshot, or dropped the branch, the files may be in use and are left to ordinary clean-up.
   */
  @Override
  public void close() {
    if (Tables.operations(table).refresh().ref(name) == null) {
      return;
    }
    commit(base -> isAdopted(base) ? base : withoutOwnSnapshots(base));
    TableMetadata now = Tables.operations(table).refresh();
    if (now.ref(name) != null && own(now).isEmpty()) {
      deleteFiles();
    }
    commit(
        base ->
            TableMetadata.buildFrom(isAdopted(base) ? base : withoutOwnSnapshots(base))
                .removeRef(name)
                .build());
  }

  private TableMetadata withoutOwnSnapshots(TableMetadata base) {
    Set<Long> own = own(base);
    return own.isEmpty() || base.ref(name) == null
        ? base
        : TableMetadata.buildFrom(base)
            .setRef(name, SnapshotRef.branchBuilder(base.currentSnapshot().snapshotId()).build())
            .removeSnapshots(own)
            .build();
  }

  private Set<Long> own(TableMetadata metadata) {
    return metadata.snapshots().stream()
        .filter(
            snapshot -> String.valueOf(snapshot.manifestListLocation()).contains("/" + name + "/"))
        .map(Snapshot::snapshotId)
        .collect(Collectors.toSet());
  }

  private boolean isAdopted(TableMetadata metadata) {
    Set<Long> own = own(metadata);
    return metadata.refs().entrySet().stream()
            .anyMatch(
                ref -> !ref.getKey().equals(name) && own.contains(ref.getValue().snapshotId()))
        || metadata.snapshotLog().stream().anyMatch(entry -> own.contains(entry.snapshotId()))
        || metadata.snapshots().stream().anyMatch(snapshot -> own.contains(snapshot.parentId()));
  }

  private void deleteFiles() {
    try {
      if (Purge.folder(tableName, table.io(), folder, knownTables).failed() > 0) {
        throw new GatewayException(
            ErrorCode.IO_ERROR,
            "a simulation's files could not be deleted; the server's log has the cause");
      }
    } catch (GatewayException e) {
      if (e.code() != ErrorCode.NOT_IN_PREREQUISITE_STATE) {
        throw e;
      }
      LOG.warn("{}: {} is left to orphan removal: {}", tableName, folder, e.getMessage());
    }
  }

  /** What cannot be listed could not be cleared either. */
  private void requireListing() {
    if (!(table.io() instanceof SupportsPrefixOperations storage)) {
      throw new GatewayException(
          ErrorCode.FEATURE_NOT_SUPPORTED, "a simulation needs storage that can list its files");
    }
    storage.listPrefix(folder).forEach(file -> {});
  }

  /** Runs to its end even in a cancelled job, since it also cleans up after one. */
  private void commit(UnaryOperator<TableMetadata> change) {
    lake.turn(tableName).run(() -> Commit.update(table, change));
  }
}
