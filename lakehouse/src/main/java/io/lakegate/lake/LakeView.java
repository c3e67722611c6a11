package io.lakegate.lake;

import io.lakegate.api.query.QueryEvent;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.SchemaName;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.api.table.TableResolver;
import io.lakegate.api.table.TableSchema;
import io.lakegate.api.table.ViewDefinition;
import io.lakegate.lake.catalog.LakeCatalog;
import io.lakegate.lake.catalog.StorageErrors;
import io.lakegate.lake.catalog.TableState;
import io.lakegate.lake.catalog.TableStorage;
import io.lakegate.lake.scan.FileScan;
import io.lakegate.lake.scan.MetadataScans;
import io.lakegate.lake.scan.ScanPlanner;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.ViewCatalog;
import org.apache.iceberg.exceptions.NoSuchViewException;

/**
 * The lake as one statement sees it. Each table stays as it was at first use, so binding, planning
 * and every mention agree on one snapshot. The gateway's {@code system} tables are not in it.
 */
public final class LakeView implements TableResolver {
  private final Lakehouse lakehouse;
  private final ScanPlanner planner;
  private final Map<TableName, Optional<TableState>> pinned = new ConcurrentHashMap<>();

  LakeView(Lakehouse lakehouse, ScanPlanner planner) {
    this.lakehouse = lakehouse;
    this.planner = planner;
  }

  @Override
  public Optional<TableSchema> table(TableRef ref) {
    return state(ref.name())
        .map(
            table ->
                ref.metadata() == null
                    ? table.columns(ref.version())
                    : MetadataScans.columns(table, ref));
  }

  @Override
  public Optional<ViewDefinition> view(TableName name) {
    return storedView(name).map(view -> ViewDefinitions.read(view, name.catalog(), lakehouse));
  }

  @Override
  public boolean hasCatalog(String name) {
    return lakehouse.catalogs().contains(name);
  }

  @Override
  public boolean hasSchema(SchemaName name) {
    return hasCatalog(name.catalog())
        && StorageErrors.translating(
            () -> lakehouse.catalog(name.catalog()).names().hasSchemaCached(name));
  }

  /** A {@link FileScan} for a table's rows, and a {@link RowScan} for a metadata table. */
  public ScanPlan plan(TableScan scan) {
    TableState table = plannable(scan.table().name());
    return StorageErrors.translating(
        () ->
            scan.table().metadata() == null
                ? planner.plan(table, scan)
                : MetadataScans.plan(table, scan));
  }

  public LakeChanges changes() {
    return new LakeChanges(lakehouse, this);
  }

  /** A view that also shows what has been changed through this one. */
  public LakeView next() {
    return lakehouse.view();
  }

  /** Every schema of a catalog, nested ones included, by name. */
  public List<SchemaName> schemas(String catalog) {
    return lakehouse.schemas(catalog);
  }

  /** A schema's tables, by name. */
  public List<TableName> tables(SchemaName schema) {
    return lakehouse.tables(schema);
  }

  /** A schema's Iceberg views, by name. */
  public List<TableName> storedViews(SchemaName schema) {
    return lakehouse.source(schema.catalog()).tables() instanceof ViewCatalog views
        ? views.listViews(LakeCatalog.namespace(schema.name())).stream()
            .map(view -> new TableName(schema.catalog(), schema.name(), view.name()))
            .sorted(Comparator.comparing(TableName::name))
            .toList()
        : List.of();
  }

  /** Empty when there is no such Iceberg view. */
  public Optional<StoredView> storedView(TableName name) {
    try {
      return hasCatalog(name.catalog())
              && lakehouse.source(name.catalog()).tables() instanceof ViewCatalog views
          ? Optional.of(StoredView.of(views.loadView(LakeCatalog.identifier(name))))
          : Optional.empty();
    } catch (NoSuchViewException | UnsupportedOperationException e) {
      return Optional.empty();
    }
  }

  /** What the query history records of a statement's plans. */
  public static List<QueryEvent.Read> reads(List<? extends ScanPlan> plans) {
    return plans.stream()
        .flatMap(plan -> plan instanceof FileScan files ? files.read().stream() : Stream.empty())
        .toList();
  }

  /** Iceberg's table UUID, which tells a table from a later one of the same name. */
  public String tableId(TableName name) {
    return existing(name).id();
  }

  /** The target of an insert. It takes rows only while the table is the one that this view saw. */
  public WriteTarget appendTo(TableName name) {
    return new Append(lakehouse.catalog(name.catalog()), plannable(name));
  }

  /** Asked each time, since the manifests of a table that was once open to us may be cached. */
  private TableState plannable(TableName name) {
    TableState table = existing(name);
    TableStorage.of(table.io()).requirePlannable();
    return table;
  }

  private TableState existing(TableName name) {
    return state(name).orElseThrow(() -> OpenCatalog.noSuchTable(name));
  }

  /** Empty when there is no such table. */
  public Optional<TableState> state(TableName name) {
    return pinned.computeIfAbsent(
        name,
        key ->
            hasCatalog(key.catalog())
                ? StorageErrors.translating(() -> lakehouse.catalog(key.catalog()).cached(key))
                : Optional.empty());
  }
}
