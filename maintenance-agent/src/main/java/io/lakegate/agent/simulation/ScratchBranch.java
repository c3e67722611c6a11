package io.lakegate.agent.simulation;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableName;
import io.lakegate.compactor.CommitGuard;
import io.lakegate.compactor.TableFiles;
import io.lakegate.lake.Lakehouse;
import io.lakegate.lake.catalog.LocalFiles;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.SupportsPrefixOperations;
import org.apache.iceberg.util.LocationUtil;

/**
 * A temporary branch, and a folder of the same name for all that is written to it. The branch is
 * made before the first file and dropped after the last, so it alone tells what a crash has left.
 */
public final class ScratchBranch implements AutoCloseable {
  private static final String PREFIX = "lakegate-simulation-";
  private static final Pattern NAME = Pattern.compile(PREFIX + "[0-9a-f]{32}");
  private static final int ATTEMPTS = 10;

  private final Lakehouse lake;
  private final TableName tableName;
  private final Table table;
  private final String name;
  private final String folder;

  private ScratchBranch(Lakehouse lake, TableName tableName, Table table, String name) {
    this.lake = lake;
    this.tableName = tableName;
    this.table = table;
    this.name = name;
    this.folder = LocationUtil.stripTrailingSlash(table.location()) + "/" + name + "/";
  }

  /** Changes nothing until {@link #createAt}. */
  static ScratchBranch named(Lakehouse lake, TableName name, Table table) {
    return new ScratchBranch(
        lake, name, table, PREFIX + UUID.randomUUID().toString().replace("-", ""));
  }

  public static boolean anyIn(TableMetadata table) {
    return table.refs().keySet().stream().anyMatch(NAME.asMatchPredicate());
  }

  /** The branches of simulations. The caller must know that none of them is still running. */
  public static List<ScratchBranch> leftIn(Lakehouse lake, TableName name, Table table) {
    return table.refs().keySet().stream()
        .filter(NAME.asMatchPredicate())
        .map(branch -> new ScratchBranch(lake, name, table, branch))
        .toList();
  }

  public String name() {
    return name;
  }

  void createAt(long snapshotId) {
    listFolder(); // What cannot be listed could not be cleared either.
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
    return new BaseTable(new ScratchOperations(operations(any), folder), any.name(), report -> {});
  }

  /**
   * Drops the branch's snapshot, then its files, then the branch. If someone has built on that
   * snapshot, or dropped the branch, the files may be in use and are left to ordinary clean-up.
   */
  @Override
  public void close() {
    if (operations(table).refresh().ref(name) == null) {
      return;
    }
    commit(base -> isAdopted(base) ? base : withoutOwnSnapshots(base));
    TableMetadata now = operations(table).refresh();
    if (now.ref(name) != null && own(now).isEmpty()) {
      listFolder().forEach(table.io()::deleteFile);
      LocalFiles.localPath(folder).ifPresent(LocalFiles::deleteQuietly);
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

  private List<String> listFolder() {
    if (!(table.io() instanceof SupportsPrefixOperations storage)) {
      throw new GatewayException(
          ErrorCode.FEATURE_NOT_SUPPORTED, "a simulation needs storage that can list its files");
    }
    List<String> locations = new ArrayList<>();
    for (FileInfo file : storage.listPrefix(folder)) {
      if (file.location().contains("/" + name + "/")) {
        locations.add(file.location());
      }
    }
    return locations;
  }

  /** Runs to its end even in a cancelled job, since it also cleans up after one. */
  private void commit(UnaryOperator<TableMetadata> change) {
    for (int attempt = 1; ; attempt++) {
      try {
        CommitGuard guard = new CommitGuard(table);
        lake.commitInTurn(tableName, () -> guard.run(guarded -> apply(guard, change)));
        return;
      } catch (GatewayException e) {
        if (e.code() != ErrorCode.COMMIT_CONFLICT || attempt == ATTEMPTS) {
          throw e;
        }
      }
    }
  }

  @SuppressWarnings("ReferenceEquality") // Iceberg returns the same object if nothing changed.
  private static void apply(TableOperations operations, UnaryOperator<TableMetadata> change) {
    TableMetadata base = operations.current();
    TableMetadata updated = change.apply(base);
    if (updated != base) {
      operations.commit(base, updated);
    }
  }

  private static TableOperations operations(Table table) {
    return ((HasTableOperations) table).operations();
  }
}
