package io.lakegate.pipeline;

import io.lakegate.api.table.Introspection;
import io.lakegate.api.table.SchemaName;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.api.table.TableResolver;
import io.lakegate.api.table.TableSchema;
import io.lakegate.api.table.ViewDefinition;
import io.lakegate.lake.Lakehouse;
import io.lakegate.pipeline.endpoint.PassThrough;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A statement's tables as a client of the cluster expects them: under its names for the catalogs,
 * and with every commit that it would see, such as a write that has just been passed through.
 */
final class ClusterTables implements TableResolver {
  private final TableResolver tables;
  private final PassThrough cluster;
  private final Lakehouse lakehouse;
  private final Set<TableName> rechecked = ConcurrentHashMap.newKeySet();

  ClusterTables(TableResolver tables, PassThrough cluster, Lakehouse lakehouse) {
    this.tables = tables;
    this.cluster = cluster;
    this.lakehouse = lakehouse;
  }

  /** Our own names must resolve too, since a view's text is bound with them. */
  @Override
  public Optional<String> catalogNamed(String name) {
    return cluster.ourCatalog(name).or(() -> tables.catalogNamed(name));
  }

  @Override
  public Optional<TableSchema> table(TableRef ref) {
    recheck(ref.name());
    return tables.table(ref);
  }

  @Override
  public Optional<ViewDefinition> view(TableName name) {
    recheck(name);
    return tables.view(name);
  }

  private void recheck(TableName name) {
    if (tables.hasCatalog(name.catalog()) && rechecked.add(name)) {
      lakehouse.recheck(name);
    }
  }

  @Override
  public boolean hasCatalog(String name) {
    return tables.hasCatalog(name);
  }

  @Override
  public boolean hasSchema(SchemaName name) {
    return tables.hasSchema(name);
  }

  @Override
  public Optional<Introspection> introspection() {
    return tables.introspection();
  }
}
