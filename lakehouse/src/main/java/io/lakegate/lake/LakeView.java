package io.lakegate.lake;

import com.google.common.base.Throwables;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.query.QueryEvent;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.SchemaName;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.api.table.TableResolver;
import io.lakegate.api.table.TableSchema;
import io.lakegate.api.table.ViewDefinition;
import io.lakegate.lake.catalog.LocalFiles;
import io.lakegate.lake.catalog.Parallel;
import io.lakegate.lake.catalog.StorageErrors;
import io.lakegate.lake.catalog.TableState;
import io.lakegate.lake.catalog.TableStorage;
import io.lakegate.lake.fetch.Transfer;
import io.lakegate.lake.scan.FileScan;
import io.lakegate.lake.scan.MetadataScans;
import io.lakegate.lake.scan.Narrowing;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The lake as one statement sees it, with its transaction's earlier changes. Each table stays as it
 * was at first use, so binding, planning and every mention agree on one snapshot. The gateway's
 * {@code system} tables are not in it.
 */
public final class LakeView implements TableResolver {
  private static final int SCANS_AT_ONCE = 16;

  private final LakeTransaction transaction;
  private final Lakehouse lakehouse;
  private final Draft draft;
  private final CommittedLake committed;
  private final Map<TableName, PendingTable> rebased = new ConcurrentHashMap<>();

  LakeView(LakeTransaction transaction, CommittedLake committed) {
    this.transaction = transaction;
    this.lakehouse = transaction.lakehouse();
    this.draft = transaction.draft();
    this.committed = committed;
  }

  CommittedLake committed() {
    return committed;
  }

  @Override
  public Optional<TableSchema> table(TableRef ref) {
    return (ref.equals(TableRef.of(ref.name())) ? definition(ref.name()) : state(ref.name()))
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

  public Set<String> catalogs() {
    return lakehouse.catalogs();
  }

  @Override
  public boolean hasCatalog(String name) {
    return lakehouse.catalogs().contains(name);
  }

  @Override
  public boolean hasSchema(SchemaName name) {
    Boolean changed = draft.schemas().get(name);
    if (changed != null) {
      return changed;
    }
    return hasCatalog(name.catalog())
        && (name.name().equals(TableName.TEMP_SCHEMA)
            || StorageErrors.translating(
                () -> lakehouse.catalog(name.catalog()).names().hasSchemaCached(name)));
  }

  /** A {@link FileScan} for a table's rows, and a {@link RowScan} for a metadata table. */
  public ScanPlan plan(TableScan scan) {
    return plan(plannable(scan.table().name()), scan);
  }

  /**
   * The scans' plans in order. On a store each takes round trips, so they are made side by side.
   */
  public List<ScanPlan> plan(List<TableScan> scans) {
    List<TableState> tables = scans.stream().map(scan -> plannable(scan.table().name())).toList();
    List<Integer> all = IntStream.range(0, scans.size()).boxed().toList();
    if (tables.stream().filter(table -> LocalFiles.isRemote(table.metadata().location())).count()
        < 2) {
      return all.stream().map(i -> plan(tables.get(i), scans.get(i))).toList();
    }
    return Parallel.map(
        all,
        SCANS_AT_ONCE,
        () -> {},
        i -> {
          ScanPlan plan = plan(tables.get(i), scans.get(i));
          // Measuring a plan may fetch footers.
          StorageErrors.translating(plan::size);
          return plan;
        });
  }

  private ScanPlan plan(TableState table, TableScan scan) {
    return StorageErrors.translating(
        () ->
            scan.table().metadata() == null
                ? lakehouse.planner().plan(table, scan)
                : MetadataScans.plan(table, scan));
  }

  /** The same state of the table, for a reader that turns out to need only rows with some keys. */
  public Narrowing narrow(FileScan plan, ScanFilter keys, Runnable stop) {
    return StorageErrors.translating(() -> Narrowing.of(lakehouse.planner(), plan, keys, stop));
  }

  /** As {@link #plan}, but leaves the transaction's buffered rows out, and unwritten. */
  public FileScan planWithoutBuffer(TableScan scan) {
    TableState table = find(scan.table().name(), own -> own.withoutBuffer().state()).orElseThrow();
    TableStorage.of(table.io()).requirePlannable();
    return StorageErrors.translating(() -> lakehouse.planner().plan(table, scan));
  }

  /** Whether the transaction's buffer may hold a row with any of the keys. */
  public boolean mayBuffer(TableName name, KeyValues keys) {
    return draft.present().get(name) instanceof PendingTable table && table.mayBuffer(keys);
  }

  public LakeChanges changes() {
    return new LakeChanges(transaction, this);
  }

  /** A view that also shows what has been changed through this one. */
  public LakeView next() {
    return transaction.commitsEachChange()
        ? transaction.view()
        : new LakeView(transaction, committed);
  }

  /**
   * Every schema of a catalog, nested ones included, by name; the temporary one once it is used.
   */
  public List<SchemaName> schemas(String catalog) {
    return Stream.of(
            lakehouse.schemas(catalog).stream(),
            draft.schemas().keySet().stream(),
            draft.present().keySet().stream().filter(Draft::isTemporary).map(TableName::schemaName))
        .flatMap(some -> some)
        .filter(name -> name.catalog().equals(catalog) && draft.schemas().getOrDefault(name, true))
        .distinct()
        .sorted(Comparator.comparing(SchemaName::name))
        .toList();
  }

  /** A schema's tables, by name. */
  @Override
  public List<TableName> tables(SchemaName schema) {
    return list(schema, false, () -> lakehouse.tables(schema));
  }

  /** A schema's Iceberg views, by name. */
  public List<TableName> storedViews(SchemaName schema) {
    return list(schema, true, () -> lakehouse.views(schema));
  }

  private List<TableName> list(
      SchemaName schema, boolean views, Supplier<List<TableName>> catalog) {
    boolean onlyOurs =
        draft.schemas().containsKey(schema) || schema.name().equals(TableName.TEMP_SCHEMA);
    return Stream.concat(
            onlyOurs
                ? Stream.empty()
                : committed
                    .atMoment(schema, catalog.get(), views)
                    .filter(name -> !draft.decides(name)),
            draft.present().values().stream()
                .filter(each -> (each instanceof Pending.View) == views)
                .map(Pending::name)
                .filter(name -> name.schemaName().equals(schema)))
        .sorted(Comparator.comparing(TableName::name))
        .toList();
  }

  /** Empty when there is no such Iceberg view. */
  public Optional<StoredView> storedView(TableName name) {
    if (draft.present().get(name) instanceof Pending.View view) {
      return Optional.of(view.definition());
    }
    return draft.decides(name) ? Optional.empty() : committed.view(name).map(StoredView::of);
  }

  /** Whether the transaction has created a table or a view under the name, or renamed one to it. */
  public boolean isNewName(TableName name) {
    Pending holder = draft.present().get(name);
    return holder != null && !name.equals(holder.origin());
  }

  /** Whether a view failed only because it would have shown half of another process's commit. */
  public static boolean metCommitInProgress(GatewayException failure) {
    return Throwables.getCausalChain(failure).stream()
        .anyMatch(Journal.InProgress.class::isInstance);
  }

  /** What the query history records of a statement's plans. */
  public static List<QueryEvent.Read> reads(List<? extends ScanPlan> plans) {
    return plans.stream()
        .flatMap(plan -> plan instanceof FileScan files ? files.read().stream() : Stream.empty())
        .toList();
  }

  /** What DuckDB would fetch from object stores for a statement's plans. */
  public static QueryEvent.Fetched toFetch(List<? extends ScanPlan> plans) {
    return total(plans, FileScan::toFetch);
  }

  /** What has been fetched for them so far. */
  public static QueryEvent.Fetched fetched(List<? extends ScanPlan> plans) {
    return total(plans, FileScan::fetched);
  }

  private static QueryEvent.Fetched total(
      List<? extends ScanPlan> plans, Function<FileScan, Transfer> figure) {
    Transfer total = Transfer.NONE;
    for (ScanPlan plan : plans) {
      total = plan instanceof FileScan files ? total.plus(figure.apply(files)) : total;
    }
    return new QueryEvent.Fetched(total.bytes(), total.requests());
  }

  /** Iceberg's table UUID, which tells a table from a later one of the same name. */
  public String tableId(TableName name) {
    return definition(name).orElseThrow(() -> OpenCatalog.noSuchTable(name)).id();
  }

  /** As {@link LakeChanges#appendTo}. */
  public WriteTarget appendTo(TableName name) {
    return changes().appendTo(name);
  }

  /** Asked each time, since the manifests of a table that was once open to us may be cached. */
  private TableState plannable(TableName name) {
    TableStorage.of(definition(name).orElseThrow(() -> OpenCatalog.noSuchTable(name)).io())
        .requirePlannable();
    return state(name).orElseThrow();
  }

  /** Empty when there is no such table. */
  public Optional<TableState> state(TableName name) {
    return find(name, PendingTable::state);
  }

  /**
   * As {@link #state}, for the table's schemas and properties: the snapshots lack the transaction's
   * own rows, which therefore need not be written.
   */
  public Optional<TableState> definition(TableName name) {
    return find(name, PendingTable::defined);
  }

  private Optional<TableState> find(TableName name, Function<PendingTable, TableState> form) {
    if (draft.present().get(name) instanceof PendingTable table) {
      return Optional.of(
          StorageErrors.translating(
              () ->
                  form.apply(
                      rebased.computeIfAbsent(name, key -> transaction.rebase(table, committed)))));
    }
    return draft.decides(name) ? Optional.empty() : committed.table(name);
  }
}
