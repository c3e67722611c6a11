package io.lakegate.lake;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.SchemaName;
import io.lakegate.api.table.TableDefinition;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.catalog.LakeCatalog;
import io.lakegate.lake.catalog.LocalFiles;
import io.lakegate.lake.catalog.TablePointer;
import io.lakegate.lake.catalog.TableState;
import io.lakegate.lake.catalog.TableStorage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.view.ViewMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Creates, drops and renames tables, views and schemas in a transaction's draft. Whether a name is
 * free is asked of the catalog, not of a cache, and asked again at the commit.
 */
final class NameChanges {
  private final LakeTransaction transaction;
  private final Lakehouse lakehouse;
  private final CommittedLake committed;

  NameChanges(LakeTransaction transaction, LakeView view) {
    this.transaction = transaction;
    this.lakehouse = transaction.lakehouse();
    this.committed = view.committed();
  }

  private Draft draft() {
    return transaction.draft();
  }

  private OpenCatalog catalog(TableName name) {
    return lakehouse.catalog(name.catalog());
  }

  /** A table with the changes so far, if any. */
  PendingTable table(TableName name) {
    if (draft().present().get(name) instanceof PendingTable table) {
      return transaction.rebase(table, committed);
    }
    TableState state =
        (draft().decides(name) ? Optional.<TableState>empty() : committed.table(name))
            .orElseThrow(() -> OpenCatalog.noSuchTable(name));
    TableStorage.of(state.io()).requirePlannable();
    return transaction.buildOn(state);
  }

  private Optional<Pending.View> view(TableName name) {
    if (draft().present().get(name) instanceof Pending.View view) {
      return Optional.of(view);
    }
    return draft().decides(name)
        ? Optional.empty()
        : catalog(name)
            .loadView(name)
            .map(base -> new Pending.View(name, name, base, StoredView.of(base), false));
  }

  private boolean hasSchema(SchemaName name) {
    Boolean changed = draft().schemas().get(name);
    return changed != null
        ? changed
        : !transaction.isMadeEarly(name)
            && lakehouse.catalog(name.catalog()).names().hasSchema(name);
  }

  private void requireFree(TableName name) {
    OpenCatalog catalog = catalog(name);
    if (!Draft.isTemporary(name)) {
      OpenCatalog.checkNotReserved(name.schemaName());
      if (!hasSchema(name.schemaName())) {
        throw CatalogNames.noSuchSchema(name.schemaName());
      }
      catalog.source().checkNewName(name.name());
    }
    if (draft().decides(name) ? draft().present().containsKey(name) : catalog.isTaken(name)) {
      throw Creation.duplicate(name);
    }
  }

  /** The empty table, which is not in the draft yet. */
  PendingTable create(TableDefinition definition) {
    TableName name = definition.name();
    requireFree(name);
    OpenCatalog catalog = catalog(name);
    if (Draft.isTemporary(name)) {
      String location =
          LocalFiles.location(lakehouse.temporaryFolder().resolve(UUID.randomUUID().toString()));
      transaction.tidyLater(location);
      FileIO disk = LocalFiles.io();
      TableState empty =
          TableState.unshared(
              name, Creation.temporary(definition, location), catalog.storage(name, () -> disk));
      return PendingTable.created(empty, null, transaction.staged());
    }
    if (catalog.source().swap().isEmpty()) {
      transaction.makeEarly(name.schemaName());
    }
    boolean inUse =
        draft().vacated().contains(name)
            || draft()
                .tables()
                .map(PendingTable::creation)
                .anyMatch(other -> other != null && other.stagedAs().equals(name));
    Creation creation =
        Creation.stage(catalog, definition, inUse ? CallSequence.aside(name) : name);
    String location = creation.empty().metadata().location();
    if (catalog.source().isInOwnWarehouse(location)) {
      transaction.tidyLater(location);
    }
    return PendingTable.created(creation.empty(), creation, transaction.staged());
  }

  List<TableName> dropTables(List<TableName> names, boolean ifExists) {
    List<TableName> dropped = new ArrayList<>();
    for (TableName name : names.stream().distinct().toList()) {
      if (!Draft.isTemporary(name)) {
        OpenCatalog.checkNotReserved(name.schemaName());
      }
      if ((draft().decides(name) || catalog(name).names().hasTable(name)) && dropTable(name)) {
        dropped.add(name);
      } else if (!ifExists) {
        throw new GatewayException(
            ErrorCode.UNDEFINED_TABLE, "table \"" + name.name() + "\" does not exist");
      }
    }
    return dropped;
  }

  private boolean dropTable(TableName name) {
    if (draft().present().get(name) instanceof PendingTable table) {
      TableName origin = table.origin();
      if (origin != null && !catalog(name).holds(origin, table.base().id())) {
        throw Conflicts.conflict(origin, "was dropped or replaced");
      }
      watch(table);
      drop(name, origin, false, origin == null ? "" : catalog(name).identity(origin).orElseThrow());
      return true;
    }
    Optional<String> identity =
        draft().decides(name) ? Optional.empty() : catalog(name).identity(name);
    if (identity.isPresent() && !identity.get().equals(OpenCatalog.DAMAGED)) {
      catalog(name)
          .source()
          .pointer(name)
          .ifPresent(now -> transaction.edit(draft -> draft.watching(now)));
    }
    identity.ifPresent(id -> drop(name, name, false, id));
    return identity.isPresent();
  }

  private void watch(PendingTable table) {
    TableName origin = table.origin();
    if (origin != null) {
      transaction.edit(draft -> draft.watching(TablePointer.of(origin, table.base().table())));
    }
  }

  boolean dropView(TableName name) {
    Optional<Pending.View> found = view(name);
    found.ifPresent(
        view -> drop(name, view.origin(), true, view.base() == null ? "" : view.base().uuid()));
    return found.isPresent();
  }

  private void drop(TableName name, @Nullable TableName origin, boolean isView, String id) {
    transaction.edit(
        draft ->
            origin == null
                ? draft.without(name, null)
                : draft.without(name, origin).dropping(origin, new Draft.Dropped(isView, id)));
  }

  void rename(TableName from, TableName to) {
    if (!from.catalog().equals(to.catalog()) || Draft.isTemporary(from) != Draft.isTemporary(to)) {
      throw new GatewayException(
          ErrorCode.FEATURE_NOT_SUPPORTED,
          "a relation cannot move to another catalog, nor into or out of the temporary schema");
    }
    Pending relation = view(from).<Pending>map(view -> view).orElseGet(() -> table(from));
    requireFree(to);
    if (relation instanceof PendingTable table && !Draft.isTemporary(from)) {
      lakehouse.renaming(table.defined());
      watch(table);
    }
    transaction.edit(draft -> draft.without(from, relation.origin()).with(relation.renamed(to)));
  }

  void putView(TableName name, StoredView definition, boolean replace) {
    Pending.View old = replace ? view(name).orElse(null) : null;
    if (old == null) {
      requireFree(name);
      requireViews(name);
    }
    ViewMetadata base = old == null ? null : old.base();
    // Built now, so that what Iceberg has against it fails the statement and not the commit.
    StoredView checked =
        StoredView.of(base == null ? definition.at("unplaced") : definition.replacing(base));
    transaction.edit(
        draft ->
            draft.with(
                new Pending.View(name, old == null ? null : old.origin(), base, checked, true)));
  }

  private void requireViews(TableName name) {
    OpenCatalog catalog = catalog(name);
    try {
      if (!Draft.isTemporary(name)) {
        catalog.source().read(() -> catalog.views().viewExists(LakeCatalog.identifier(name)));
      }
    } catch (UnsupportedOperationException e) {
      throw new GatewayException(
              ErrorCode.FEATURE_NOT_SUPPORTED,
              "catalog \"" + name.catalog() + "\" cannot hold views",
              e)
          .withHint("A JDBC catalog can, once it has the property jdbc.schema-version: V1.");
    }
  }

  boolean createSchema(SchemaName name, boolean ifNotExists) {
    OpenCatalog.checkNotReserved(name);
    if (Arrays.asList(LakeCatalog.namespace(name.name()).levels()).contains("")) {
      throw new GatewayException(
              ErrorCode.INVALID_NAME, "invalid schema name \"" + name.name() + "\"")
          .withHint("A dot separates the levels of a nested schema, and no level may be empty.");
    }
    lakehouse.source(name.catalog()).checkNewName(name.name());
    if (!hasSchema(name)) {
      transaction.edit(draft -> draft.withSchema(name, true));
      return true;
    } else if (ifNotExists) {
      return false;
    }
    throw OpenCatalog.duplicate(name);
  }

  boolean dropSchema(SchemaName name, boolean ifExists, boolean cascade) {
    OpenCatalog.checkNotReserved(name);
    if (!hasSchema(name)) {
      if (ifExists) {
        return false;
      }
      throw CatalogNames.noSuchSchema(name);
    }
    LakeView now = new LakeView(transaction, committed);
    List<TableName> tables = now.tables(name);
    List<TableName> views = now.storedViews(name);
    // To a SQL client "a.b" is a schema beside "a", so CASCADE on "a" must not reach it.
    if (hasNested(name)) {
      throw OpenCatalog.inUse(name).withHint("Drop the schemas nested in it first.");
    } else if (!cascade && !(tables.isEmpty() && views.isEmpty())) {
      throw OpenCatalog.inUse(name)
          .withHint("Use DROP ... CASCADE to drop its tables and views too.");
    }
    tables.forEach(this::dropTable);
    views.forEach(this::dropView);
    transaction.edit(draft -> draft.withSchema(name, false));
    return true;
  }

  private boolean hasNested(SchemaName name) {
    Namespace namespace = LakeCatalog.namespace(name.name());
    return Stream.concat(
            lakehouse.catalog(name.catalog()).names().below(namespace).stream()
                .map(child -> new SchemaName(name.catalog(), child.toString())),
            draft().schemas().keySet().stream())
        .filter(each -> each.catalog().equals(name.catalog()))
        .filter(each -> each.name().startsWith(name.name() + "."))
        .anyMatch(each -> draft().schemas().getOrDefault(each, true));
  }
}
