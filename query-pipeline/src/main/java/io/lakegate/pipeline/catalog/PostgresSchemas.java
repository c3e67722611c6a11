package io.lakegate.pipeline.catalog;

import io.lakegate.api.table.TableName;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** PostgreSQL's {@code pg_catalog} and {@code information_schema}. */
public final class PostgresSchemas implements SystemSchemas {
  private static final Map<String, CatalogRows> ROWS = allRows();

  private static Map<String, CatalogRows> allRows() {
    Map<String, CatalogRows> all = new HashMap<>(RelationRows.all());
    all.putAll(InformationSchema.all());
    all.putAll(DeclarationRows.all());
    all.putAll(ConstraintViews.all());
    all.putAll(TypeRows.all());
    all.putAll(ServerRows.all());
    all.putAll(ActivityRows.all());
    return Map.copyOf(all);
  }

  @Override
  public Optional<Definition> definition(String schema, String name) {
    return Definition.named(schema, name);
  }

  /** A catalog of things that the lake does not have, such as triggers, has no rows. */
  @Override
  public Stream<Row> rows(TableName table, Inventory lake, CatalogFilter wanted) {
    CatalogRows rows = ROWS.get(table.name());
    return rows == null ? Stream.empty() : rows.of(lake, wanted);
  }
}
