package io.lakegate.lake;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import io.lakegate.api.table.SchemaName;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.Companions.Companion;
import io.lakegate.lake.Moments.Before;
import io.lakegate.lake.catalog.TableCache;
import io.lakegate.lake.catalog.TablePointer;
import io.lakegate.lake.catalog.TableState;
import io.lakegate.lake.catalog.TableStorage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.view.ViewMetadata;
import org.jspecify.annotations.Nullable;

/** One attempt at a commit: a draft, checked against what the catalogs have now and built on it. */
final class CommitPlan {
  /**
   * A table's next state.
   *
   * @param handle null for a new table
   */
  record TablePlan(
      PendingTable table, TableCache.@Nullable Handle handle, PendingTable.Built built) {
    TableMetadata base() {
      return table.base().metadata();
    }

    TableMetadata updated() {
      return built.metadata();
    }

    boolean changesMetadata() {
      return handle == null || !TableUpdates.between(base(), updated()).isEmpty();
    }
  }

  final List<TablePlan> tables = new ArrayList<>();
  final List<Pending.View> views = new ArrayList<>();
  final Map<TableName, ViewMetadata> droppedViews = new LinkedHashMap<>();

  /** With their identities. */
  final Map<TableName, String> droppedTables = new LinkedHashMap<>();

  final Map<TableName, TablePointer> droppedPointers = new LinkedHashMap<>();
  final List<SchemaName> newSchemas = new ArrayList<>();
  final List<SchemaName> oldSchemas = new ArrayList<>();
  final Map<TableName, Before> before = new HashMap<>();

  private final Lakehouse lakehouse;
  private final Draft draft;
  private final Map<TableName, TableCache.Handle> handles = new HashMap<>();

  CommitPlan(Lakehouse lakehouse, Draft draft) {
    this.lakehouse = lakehouse;
    this.draft = draft;
  }

  /** Writes nothing but the rows that are still in buffers. */
  void prepare(Set<SchemaName> madeEarly) {
    draft.schemas().forEach((name, exists) -> planSchema(name, exists, madeEarly));
    draft.dropped().forEach(this::planDrop);
    draft.lastSeen().values().forEach(this::checkNoRowsLeftBehind);
    List<PendingTable> rebased = new ArrayList<>();
    for (Pending each : draft.lasting().toList()) {
      if (!each.name().equals(each.origin())) {
        checkFree(each.name());
      }
      if (each instanceof PendingTable table) {
        rebased.add(rebase(table));
      } else {
        views.add(rebase((Pending.View) each));
      }
    }
    List<Companion> companions =
        rebased.stream()
            .filter(table -> table.origin() != null && table.changesRows())
            .map(
                table ->
                    new Companion(
                        table.base().id(),
                        table.snapshotId(),
                        table.base().metadata().lastUpdatedMillis()))
            .toList();
    for (PendingTable table : rebased) {
      List<Companion> others =
          companions.stream().filter(each -> each.snapshotId() != table.snapshotId()).toList();
      tables.add(
          new TablePlan(
              table,
              handles.get(table.origin()),
              table.build(others.isEmpty() ? Map.of() : Companions.summary(others))));
    }
  }

  private OpenCatalog catalog(TableName name) {
    return lakehouse.catalog(name.catalog());
  }

  private void planSchema(SchemaName name, boolean wanted, Set<SchemaName> madeEarly) {
    OpenCatalog catalog = lakehouse.catalog(name.catalog());
    boolean exists = catalog.names().hasSchema(name);
    if (wanted && !exists) {
      newSchemas.add(name);
    } else if (wanted && !madeEarly.contains(name)) {
      throw OpenCatalog.duplicate(name);
    } else if (!wanted && exists) {
      if (!draft.vacated().containsAll(catalog.names().tables(name))
          || !draft.vacated().containsAll(catalog.names().views(name))) {
        throw Conflicts.conflict(name, "was given a table or a view");
      }
      oldSchemas.add(name);
    }
  }

  private void planDrop(TableName name, Draft.Dropped dropped) {
    OpenCatalog catalog = catalog(name);
    if (dropped.isView()) {
      ViewMetadata view = catalog.loadView(name).orElseThrow(() -> OpenCatalog.noSuchTable(name));
      if (!view.uuid().equals(dropped.id())) {
        throw Conflicts.conflict(name, "was replaced");
      }
      droppedViews.put(name, view);
      before.put(name, new Before(null, null, view));
      return;
    }
    droppedTables.put(name, dropped.id());
    if (dropped.id().equals(OpenCatalog.DAMAGED)) {
      return;
    }
    TablePointer pointer =
        catalog.source().pointer(name).orElseThrow(() -> OpenCatalog.noSuchTable(name));
    if (!OpenCatalog.identity(pointer).equals(dropped.id())) {
      throw Conflicts.conflict(name, "was replaced");
    }
    droppedPointers.put(name, pointer);
    Supplier<TableState> table =
        () -> TableState.unshared(name, metadata(pointer), catalog.storage(name, pointer::io));
    before.put(name, new Before(Suppliers.memoize(table::get), null, null));
  }

  /**
   * PostgreSQL makes a writer wait for the transaction that drops or replaces its table. Here it
   * has gone ahead, and its rows would vanish with the old table.
   */
  private void checkNoRowsLeftBehind(TablePointer seen) {
    TableName name = seen.name();
    Pending holder = draft.present().get(name);
    if (!draft.dropped().containsKey(name) && (holder == null || name.equals(holder.origin()))) {
      return;
    }
    TablePointer now =
        catalog(name).source().pointer(name).orElseThrow(() -> OpenCatalog.noSuchTable(name));
    if (!now.metadataFile().isEmpty() && now.metadataFile().equals(seen.metadataFile())) {
      return;
    }
    try {
      Conflicts.checkSameRows(name, metadata(seen), metadata(now));
    } catch (NotFoundException longSuperseded) {
      throw Conflicts.conflict(name, "was changed");
    }
  }

  private static TableMetadata metadata(TablePointer table) {
    return table.loaded() != null
        ? table.loaded()
        : TableMetadataParser.read(table.io(), table.metadataFile());
  }

  private void checkFree(TableName name) {
    if (!draft.schemas().containsKey(name.schemaName())) {
      catalog(name).names().checkExists(name.schemaName());
    }
    if (!draft.vacated().contains(name)) {
      if (catalog(name).isTaken(name)) {
        throw Creation.duplicate(name);
      }
      before.put(name, Before.NOTHING);
    }
  }

  private PendingTable rebase(PendingTable table) {
    TableName origin = table.origin();
    if (origin == null) {
      return table;
    }
    TableCache.Handle handle =
        catalog(origin).cache().checkOut(origin).orElseThrow(() -> OpenCatalog.noSuchTable(origin));
    handles.put(origin, handle);
    TableStorage.of(handle.state().io()).requirePlannable();
    before.put(origin, Before.of(handle.state()));
    return table.on(handle.state(), lakehouse.planner());
  }

  private Pending.View rebase(Pending.View view) {
    TableName origin = view.origin();
    if (origin == null) {
      return view;
    }
    ViewMetadata was = requireNonNull(view.base());
    ViewMetadata now = catalog(origin).loadView(origin).orElse(null);
    if (now == null
        || !now.uuid().equals(was.uuid())
        || now.currentVersionId() != was.currentVersionId()
        || !now.properties().equals(was.properties())) {
      throw Conflicts.conflict(origin, "was changed or dropped");
    }
    before.put(origin, new Before(null, null, now));
    return new Pending.View(view.name(), origin, now, view.definition(), view.redefined());
  }

  Set<String> catalogs() {
    return Stream.concat(
            draft.names().stream().map(TableName::catalog),
            draft.schemas().keySet().stream().map(SchemaName::catalog))
        .collect(Collectors.toSet());
  }

  /**
   * Makes readers ask the catalogs again; through the same handles, unless a call may be running.
   */
  void end(boolean quiet) {
    draft.names().forEach(lakehouse::refresh);
    draft
        .schemas()
        .keySet()
        .forEach(name -> lakehouse.catalog(name.catalog()).names().forget(name));
    handles.forEach(
        (name, handle) -> {
          if (quiet && !draft.vacated().contains(name)) {
            catalog(name).cache().checkIn(name, handle);
          }
        });
  }
}
