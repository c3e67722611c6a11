package io.lakegate.server.pipeline;

import io.lakegate.api.scan.ScanPlan;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.SchemaName;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.api.table.TableResolver;
import io.lakegate.api.table.TableSchema;
import io.lakegate.lake.LakeView;
import io.lakegate.server.system.SystemTables;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What one statement can name: the lake at one moment, and the {@code system} schema. */
final class StatementTables implements TableResolver {
  private final LakeView lake;
  private final SystemTables system;

  StatementTables(LakeView lake, SystemTables system) {
    this.lake = lake;
    this.system = system;
  }

  LakeView lake() {
    return lake;
  }

  @Override
  public Optional<TableSchema> table(TableRef ref) {
    return isSystem(ref.name().schemaName()) ? system.schema(ref) : lake.table(ref);
  }

  @Override
  public boolean hasCatalog(String name) {
    return lake.hasCatalog(name);
  }

  @Override
  public boolean hasSchema(SchemaName name) {
    return isSystem(name) || lake.hasSchema(name);
  }

  List<ScanPlan> plan(List<TableScan> scans, Client client) {
    List<ScanPlan> plans = new ArrayList<>(scans.size());
    for (TableScan scan : scans) {
      plans.add(
          isSystem(scan.table().name().schemaName())
              ? system.plan(scan, new SystemTables.Viewer(client.caller().user(), client.isAdmin()))
              : lake.plan(scan));
    }
    return plans;
  }

  private boolean isSystem(SchemaName schema) {
    return schema.name().equals(TableName.SYSTEM_SCHEMA) && lake.hasCatalog(schema.catalog());
  }
}
