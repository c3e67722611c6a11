package io.lakegate.server.catalog;

import io.lakegate.api.scan.RowScan;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.Introspection;
import io.lakegate.api.table.TableRef;
import io.lakegate.api.table.TableSchema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The system catalogs as one statement sees them. What it does not ask for is never read. */
public final class CatalogView implements Introspection {
  private static final Map<String, CatalogRows> ROWS = rows();

  private final Lazy<Inventory> inventory;
  private final Lazy<String> handle = new Lazy<>(() -> UUID.randomUUID().toString());

  CatalogView(Supplier<Inventory> inventory) {
    this.inventory = new Lazy<>(inventory);
  }

  private static Map<String, CatalogRows> rows() {
    Map<String, CatalogRows> all = new HashMap<>(RelationRows.all());
    all.putAll(InformationSchema.all());
    all.putAll(TypeRows.all());
    all.putAll(ServerRows.all());
    all.putAll(ActivityRows.all());
    return Map.copyOf(all);
  }

  /** Empty unless the reference is to the current rows of a system catalog. */
  public Optional<TableSchema> schema(TableRef ref) {
    return Definition.named(ref.name().schema(), ref.name().name())
        .filter(found -> ref.equals(TableRef.of(ref.name())))
        .map(Definition::columns);
  }

  /** A catalog of things that the lake does not have, such as indexes, has no rows. */
  public ScanPlan plan(TableScan scan) {
    TableSchema columns = schema(scan.table()).orElseThrow();
    CatalogRows rows =
        ROWS.getOrDefault(scan.table().name().name(), (lake, wanted) -> Stream.empty());
    return new RowScan(
        scan,
        () ->
            rows.of(inventory.get(), new Wanted(scan.filter(), columns))
                .map(row -> row.values(scan.projected())));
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
