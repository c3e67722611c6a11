package io.lakegate.guard.privacy;

import io.lakegate.api.table.FieldMask;
import io.lakegate.api.table.Restriction;
import io.lakegate.api.table.SchemaName;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.api.table.TableResolver;
import io.lakegate.api.table.TableSchema;
import io.lakegate.api.table.ViewDefinition;
import io.lakegate.guard.DataPolicy;
import io.lakegate.lake.LakeView;
import io.lakegate.lake.catalog.TableState;
import io.lakegate.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;

/**
 * The lake as one user sees it during one statement. A hidden table does not exist, and a masked or
 * filtered one has its {@link Restriction}. Whatever lists or describes tables to a user goes
 * through here. Thread-safe.
 */
public final class GuardedLake implements TableResolver {
  private final DataGuards guards;
  private final DataPolicy policy;
  private final LakeView lake;
  private final Set<TableName> named = ConcurrentHashMap.newKeySet();
  private final Set<TableName> viewsNamed = ConcurrentHashMap.newKeySet();

  GuardedLake(DataGuards guards, DataPolicy policy, LakeView lake) {
    this.guards = guards;
    this.policy = policy;
    this.lake = lake;
  }

  /** The same state of the lake, with nothing hidden: for planning scans and for writing. */
  public LakeView unguarded() {
    return lake;
  }

  /** False if the user has no masks, row filters or limits on tables. */
  public boolean hidesAnything() {
    return !policy.isEmpty();
  }

  @Override
  public Optional<TableSchema> table(TableRef ref) {
    Exposure exposure = exposure(ref.name());
    if (exposure == Exposure.HIDDEN) {
      return Optional.empty();
    }
    named.add(ref.name());
    return lake.table(ref)
        .map(stored -> exposure == Exposure.OPEN ? stored : restriction(ref, stored).visible());
  }

  @Override
  public Optional<ViewDefinition> view(TableName name) {
    if (!policy.admits(name)) {
      return Optional.empty();
    }
    Optional<ViewDefinition> view =
        lake.view(name)
            .filter(found -> policy.isEmpty() || isOwnName(name))
            .map(found -> found.under(policy.guards(name, found)));
    view.ifPresent(found -> viewsNamed.add(name));
    return view;
  }

  @Override
  public boolean hasCatalog(String name) {
    return lake.hasCatalog(name);
  }

  @Override
  public boolean hasSchema(SchemaName name) {
    return policy.admits(name) && lake.hasSchema(name);
  }

  public List<SchemaName> schemas(String catalog) {
    return lake.schemas(catalog).stream().filter(policy::admits).toList();
  }

  /** Loads no table, but for those that were once denied under another name. */
  @Override
  public List<TableName> tables(SchemaName schema) {
    Set<String> doubtful = guards.aliasesOfDenied(policy);
    return lake.tables(schema).stream()
        .filter(policy::admits)
        .filter(name -> !doubtful.contains(name.toString()) || exposure(name) != Exposure.HIDDEN)
        .toList();
  }

  /** Loads no view. */
  public List<TableName> views(SchemaName schema) {
    return lake.storedViews(schema).stream().filter(policy::admits).toList();
  }

  /** The views that the statement has named so far, itself or through others. */
  public Set<TableName> viewsNamed() {
    return Set.copyOf(viewsNamed);
  }

  /** Also {@link Exposure#HIDDEN} for a table that does not exist. */
  public Exposure exposure(TableName name) {
    Optional<TableState> table = policy.admits(name) ? lake.definition(name) : Optional.empty();
    if (table.isEmpty()) {
      return Exposure.HIDDEN;
    }
    if (policy.isEmpty()) {
      return Exposure.OPEN;
    }
    return isOwnName(name) ? guard(table.get()).exposure() : Exposure.HIDDEN;
  }

  /** Whether the statement has named this table of the lake, and gets only some of its rows. */
  public boolean isFiltered(TableName name) {
    return named.contains(name) && exposure(name) == Exposure.FILTERED;
  }

  /** A name that the transaction has given is in no catalog yet, and has no other spelling. */
  private boolean isOwnName(TableName name) {
    return lake.isNewName(name) || guards.isOwnName(name);
  }

  DataPolicy policy() {
    return policy;
  }

  DataGuards guards() {
    return guards;
  }

  /** The existing tables that the statement has named so far. */
  List<TableState> named() {
    return named.stream().flatMap(name -> lake.definition(name).stream()).toList();
  }

  /** The tables that a procedure's call may mean. */
  List<TableName> called(Statement.Call call) {
    return guards.calls().tables(call);
  }

  private TableGuard guard(TableState table) {
    return guards.identity(table).under(policy);
  }

  private Restriction restriction(TableRef ref, TableSchema stored) {
    TableState table =
        (ref.equals(TableRef.of(ref.name())) ? lake.definition(ref.name()) : lake.state(ref.name()))
            .orElseThrow();
    TableGuard guard = guard(table);
    if (ref.metadata() != null) {
      Map<Integer, FieldMask> masks = MetadataMasks.of(ref.metadata(), stored, table, guard);
      return new Restriction(
          stored, masks, guards.key(), new Restriction.RowFilters(List.of(), Map.of(), lake));
    }
    Schema schema = table.schema(ref.version());
    List<String> conditions = guard.conditions();
    return new Restriction(
        stored,
        guard.masks(schema),
        guards.key(),
        new Restriction.RowFilters(
            conditions, conditions.isEmpty() ? Map.of() : filterColumns(table, schema), lake));
  }

  /**
   * In a row filter a name means the column that had it last, whichever version is read. So a
   * filter outlives a rename, and never falls on another column that had the name in the past.
   */
  private static Map<String, Integer> filterColumns(TableState table, Schema read) {
    Map<String, Integer> ids = lastHolders(table);
    ids.values().removeIf(id -> read.asStruct().field(id) == null);
    return ids;
  }

  /** For each name that a column has ever had, the field id of the one that had it last. */
  static Map<String, Integer> lastHolders(TableState table) {
    Map<String, Integer> ids = new HashMap<>();
    List<Schema> oldestFirst = new ArrayList<>(table.metadata().schemas());
    oldestFirst.sort(Comparator.comparingInt(Schema::schemaId));
    oldestFirst.add(table.metadata().schema());
    for (Schema schema : oldestFirst) {
      for (NestedField column : schema.columns()) {
        ids.put(column.name(), column.fieldId());
      }
    }
    return ids;
  }
}
