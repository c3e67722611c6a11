package io.lakegate.pipeline.catalog;

import com.google.common.base.Suppliers;
import io.lakegate.api.scan.RowScan;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.Introspection;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.api.table.TableSchema;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The system catalogs as one statement sees them. What it does not ask for is never read. */
public final class CatalogView implements Introspection {
  private final SystemSchemas schemas;
  private final Supplier<Inventory> inventory;
  private final Supplier<String> handle = Suppliers.memoize(() -> UUID.randomUUID().toString());

  CatalogView(Supplier<Inventory> inventory, SystemSchemas schemas) {
    this.schemas = schemas;
    this.inventory = Suppliers.memoize(inventory::get);
  }

  /** Empty unless the reference is to the current rows of a system catalog. */
  public Optional<TableSchema> schema(TableRef ref) {
    return definition(ref).map(Definition::columns);
  }

  private Optional<Definition> definition(TableRef ref) {
    return schemas
        .definition(ref.name().schema(), ref.name().name())
        .filter(found -> ref.equals(TableRef.of(ref.name())));
  }

  public ScanPlan plan(TableScan scan) {
    Definition table = definition(scan.table()).orElseThrow();
    TableName name = scan.table().name();
    return new RowScan(
        scan,
        () ->
            schemas
                .rows(
                    new TableName(name.catalog(), name.schema(), table.name()),
                    inventory.get(),
                    new CatalogFilter(scan.filter(), table.columns()))
                .map(row -> row.values(scan.projected())));
  }

  Inventory inventory() {
    return inventory.get();
  }

  public boolean hasLakeSchema(String name) {
    return !Introspection.isCatalogSchema(name) && inventory.get().schema(name).isPresent();
  }

  public boolean hasTable(String schema, String name) {
    return Introspection.isCatalogSchema(schema)
        ? schemas.definition(schema, name).isPresent()
        : inventory.get().relation(schema, name).isPresent();
  }

  public boolean hasLakeView(String schema, String name) {
    return inventory
        .get()
        .relation(schema, name)
        .filter(found -> found.view() && !found.isBuiltIn())
        .isPresent();
  }

  @Override
  public String handle() {
    return handle.get();
  }

  @Override
  public @Nullable String call(String function, List<String> arguments) {
    Object result = new CatalogCalls(inventory.get(), arguments).call(function);
    return result == null ? null : result.toString();
  }
}
