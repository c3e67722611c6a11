package io.lakegate.pipeline.statement;

import io.lakegate.api.scan.RowScan;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.Counters;
import io.lakegate.api.table.Introspection;
import io.lakegate.api.table.SchemaName;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.api.table.TableResolver;
import io.lakegate.api.table.TableSchema;
import io.lakegate.api.table.ViewDefinition;
import io.lakegate.guard.privacy.GuardedLake;
import io.lakegate.guard.privacy.SystemRows;
import io.lakegate.lake.LakeView;
import io.lakegate.pipeline.catalog.CatalogView;
import io.lakegate.pipeline.counter.StatementCounters;
import io.lakegate.pipeline.endpoint.Client;
import io.lakegate.pipeline.system.SystemTable;
import io.lakegate.pipeline.system.SystemTables;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What one statement can name: the lake at one moment, the {@code system} schema and the system
 * catalogs.
 */
public final class StatementTables implements TableResolver {
  private final GuardedLake lake;
  private final SystemTables system;
  private final CatalogView catalogs;
  private final StatementCounters counters;

  public StatementTables(
      GuardedLake lake, SystemTables system, CatalogView catalogs, StatementCounters counters) {
    this.counters = counters;
    this.catalogs = catalogs;
    this.lake = lake;
    this.system = system;
  }

  LakeView lake() {
    return lake.unguarded();
  }

  GuardedLake guarded() {
    return lake;
  }

  public StatementCounters numbering() {
    return counters;
  }

  @Override
  public Optional<Counters> counters() {
    return Optional.of(counters);
  }

  @Override
  public List<TableName> tables(SchemaName schema) {
    return lake.hasSchema(schema) ? lake.tables(schema) : List.of();
  }

  public CatalogView catalogs() {
    return catalogs;
  }

  @Override
  public Optional<Introspection> introspection() {
    return Optional.of(catalogs);
  }

  @Override
  public Optional<TableSchema> table(TableRef ref) {
    if (Introspection.isCatalogSchema(ref.name().schema())) {
      return catalogs.schema(ref);
    }
    return isSystem(ref.name().schemaName()) ? system.schema(ref) : lake.table(ref);
  }

  @Override
  public Optional<ViewDefinition> view(TableName name) {
    return isSystem(name.schemaName()) || Introspection.isCatalogSchema(name.schema())
        ? Optional.empty()
        : lake.view(name);
  }

  @Override
  public boolean hasCatalog(String name) {
    return lake.hasCatalog(name);
  }

  @Override
  public boolean hasSchema(SchemaName name) {
    return isSystem(name) || Introspection.isCatalogSchema(name.name()) || lake.hasSchema(name);
  }

  public List<ScanPlan> plan(List<TableScan> scans, Client client) {
    Iterator<ScanPlan> ofLake =
        lake().plan(scans.stream().filter(this::isOfLake).toList()).iterator();
    List<ScanPlan> plans = new ArrayList<>(scans.size());
    for (TableScan scan : scans) {
      if (isOfLake(scan)) {
        plans.add(ofLake.next());
      } else if (scan.table().equals(TableRef.UPLOAD)) {
        // The rows are not asked for until the statement has been let through.
        plans.add(new RowScan(scan, Stream::empty));
      } else {
        plans.add(
            isSystem(scan.table().name().schemaName())
                ? planSystem(scan, client)
                : catalogs.plan(scan));
      }
    }
    return plans;
  }

  private boolean isOfLake(TableScan scan) {
    SchemaName schema = scan.table().name().schemaName();
    return !scan.table().equals(TableRef.UPLOAD)
        && !Introspection.isCatalogSchema(schema.name())
        && !isSystem(schema);
  }

  /** An admin from whom anything is hidden could find it in what others have run. */
  private ScanPlan planSystem(TableScan scan, Client client) {
    SystemTable.Viewer viewer =
        new SystemTable.Viewer(client.caller().user(), client.isAdmin() && !lake.hidesAnything());
    return SystemRows.plan(
        lake, system.schema(scan.table()).orElseThrow(), scan, wider -> system.plan(wider, viewer));
  }

  private boolean isSystem(SchemaName schema) {
    return schema.name().equals(TableName.SYSTEM_SCHEMA) && lake.hasCatalog(schema.catalog());
  }
}
