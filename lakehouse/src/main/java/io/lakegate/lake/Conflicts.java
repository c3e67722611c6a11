package io.lakegate.lake;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.api.table.TableVersion;
import io.lakegate.lake.catalog.TableState;
import io.lakegate.lake.catalog.Tables;
import io.lakegate.lake.scan.IcebergFilters;
import io.lakegate.lake.scan.ScanPlanner;
import io.lakegate.lake.type.SqlTypes;
import io.lakegate.lake.type.StoredDeclarations;
import io.lakegate.lake.verify.JavaRows;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Binder;
import org.apache.iceberg.expressions.Evaluator;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.util.ContentFileUtil;
import org.jspecify.annotations.Nullable;

/** Decides whether a change that was worked out on one state of a table holds on a later one. */
final class Conflicts {
  /** Other writers wait meanwhile. */
  private static final long MAX_ROWS_READ = 250_000;

  private final TableState before;
  private final TableState now;
  private long rowsRead;

  Conflicts(TableState before, TableState now) {
    this.before = before;
    this.now = now;
  }

  /** {@code defined} is the earlier state with the change's own updates of the metadata. */
  void checkDefinition(TableMetadata defined) {
    TableMetadata was = before.metadata();
    TableMetadata is = now.metadata();
    boolean alters = !TableUpdates.between(was, defined).isEmpty();
    if (was.uuid() != null && !was.uuid().equals(is.uuid())) {
      throw conflict("was replaced");
    } else if (lostHistory(was.currentSnapshot(), is)) {
      throw conflict("was replaced or rolled back");
    } else if (!is.schema().sameSchema(was.schema())) {
      throw conflict("had its columns changed");
    } else if (alters
        && (was.schemas().size() != is.schemas().size()
            || was.currentSchemaId() != is.currentSchemaId()
            || !was.specs().equals(is.specs())
            || was.defaultSpecId() != is.defaultSpecId()
            || !was.sortOrders().equals(is.sortOrders())
            || was.formatVersion() != is.formatVersion())) {
      throw conflict("was altered");
    }
    Set<String> ours = differing(was, defined);
    if (differing(was, is).stream().anyMatch(key -> ours.contains(key) || governsRows(key))) {
      throw conflict("was altered");
    }
  }

  private static boolean governsRows(String property) {
    return property.equals(StoredDeclarations.PROPERTY)
        || property.startsWith(SqlTypes.DECLARED_TYPE);
  }

  private static Set<String> differing(TableMetadata a, TableMetadata b) {
    return Sets.symmetricDifference(a.properties().entrySet(), b.properties().entrySet()).stream()
        .map(Map.Entry::getKey)
        .collect(Collectors.toSet());
  }

  /** Expiry also cuts the line of ancestors, but leaves the oldest one naming a parent. */
  private static boolean lostHistory(@Nullable Snapshot seen, TableMetadata now) {
    if (seen == null) {
      return false;
    }
    Long id = now.currentSnapshot() == null ? null : now.currentSnapshot().snapshotId();
    while (id != null && id != seen.snapshotId() && now.snapshot(id) != null) {
      id = now.snapshot(id).parentId();
    }
    return id == null;
  }

  void checkRows(RowChange change, ScanPlanner planner) {
    Set<String> touched = new HashSet<>(change.deletedFrom());
    touched.addAll(Tables.locations(change.removed()));
    touched.removeAll(Tables.locations(change.added()));
    if (touched.isEmpty() && change.conflictingRows().equals(ScanFilter.NONE)) {
      return;
    }
    Long seen = id(before.metadata().currentSnapshot());
    Long id = id(now.metadata().currentSnapshot());
    while (!Objects.equals(id, seen)) {
      Snapshot snapshot = id == null ? null : now.metadata().snapshot(id);
      if (snapshot == null) {
        throw conflict("was rolled back, or had its snapshots expired,");
      }
      SnapshotChanges files = SnapshotChanges.builderFor(now.table()).snapshot(snapshot).build();
      if (!touched.isEmpty() && !DataOperations.APPEND.equals(snapshot.operation())) {
        checkUntouched(touched, files);
      }
      if (!change.conflictingRows().equals(ScanFilter.NONE)
          && !DataOperations.REPLACE.equals(snapshot.operation())) {
        checkNoneAdded(change.conflictingRows(), snapshot, files, planner);
      }
      id = snapshot.parentId();
    }
  }

  /** Lets only rewrites pass. */
  static void checkSameRows(TableName name, TableMetadata was, TableMetadata is) {
    Long id = id(is.currentSnapshot());
    while (!Objects.equals(id, id(was.currentSnapshot()))) {
      Snapshot snapshot = id == null ? null : is.snapshot(id);
      if (snapshot == null || !DataOperations.REPLACE.equals(snapshot.operation())) {
        throw conflict(name, "had its rows changed, after this transaction dropped or renamed it,");
      }
      id = snapshot.parentId();
    }
  }

  private static @Nullable Long id(@Nullable Snapshot snapshot) {
    return snapshot == null ? null : snapshot.snapshotId();
  }

  /** A delete file that names no one data file may concern any. */
  private void checkUntouched(Set<String> touched, SnapshotChanges files) {
    for (DataFile removed : files.removedDataFiles()) {
      if (touched.contains(removed.location())) {
        throw conflict("had the same data files changed or rewritten");
      }
    }
    for (DeleteFile deletes : files.addedDeleteFiles()) {
      String target = ContentFileUtil.referencedDataFileLocation(deletes);
      if (target == null || touched.contains(target)) {
        throw conflict("had rows of the same data files changed");
      }
    }
  }

  private void checkNoneAdded(
      ScanFilter rows, Snapshot snapshot, SnapshotChanges files, ScanPlanner planner) {
    Map<String, DataFile> added = new HashMap<>();
    files.addedDataFiles().forEach(file -> added.put(file.location(), file));
    TableRef then =
        new TableRef(now.name(), null, new TableVersion.Snapshot(snapshot.snapshotId()));
    TableScan scan = new TableScan(then, List.of(), rows, Set.of(), Set.of(), Set.of());
    if (!added.isEmpty()
        && planner.plan(now, scan).files().stream()
            .map(file -> added.get(file.location()))
            .anyMatch(file -> file != null && mayHold(file, rows))) {
      throw conflict("was given rows that may clash with these");
    }
  }

  /** Bounds tell nothing about scattered keys, such as UUIDs, so a small file is read. */
  private boolean mayHold(DataFile file, ScanFilter rows) {
    rowsRead += file.recordCount();
    Schema schema = now.metadata().schema();
    Expression condition = IcebergFilters.toExpression(rows, schema);
    Set<Integer> ids = Binder.boundReferences(schema.asStruct(), List.of(condition), true);
    if (ids.isEmpty() || rowsRead > MAX_ROWS_READ) {
      return true;
    }
    Schema columns = TypeUtil.select(schema, ids);
    Evaluator test = new Evaluator(columns.asStruct(), condition);
    try (CloseableIterable<Record> stored = JavaRows.of(now.table(), file, columns)) {
      return Iterables.any(stored, test::eval);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private GatewayException conflict(String how) {
    return conflict(before.name(), how);
  }

  static GatewayException conflict(Object name, String how) {
    return new GatewayException(
            ErrorCode.COMMIT_CONFLICT,
            "could not serialize access: \"" + name + "\" " + how + " by a concurrent commit")
        .withHint("Nothing was written. Run the transaction again.");
  }
}
