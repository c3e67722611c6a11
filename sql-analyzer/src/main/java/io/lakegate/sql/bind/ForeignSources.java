package io.lakegate.sql.bind;

import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.Introspection;
import io.lakegate.api.table.SchemaName;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableVersion;
import io.lakegate.api.table.ViewDefinition;
import io.lakegate.api.type.DataType;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.value.Errors;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.sql.SqlIdentifier;
import org.jspecify.annotations.Nullable;

/** The sources of a view that Spark or Trino made, which has that engine's names for catalogs. */
record ForeignSources(
    TableName name,
    ViewDefinition view,
    ViewDialect dialect,
    Function<SqlIdentifier, List<String>> spelling,
    TableNames names)
    implements ViewSources {
  /** What Trino's catalogs of other kinds are usually called. */
  private static final Set<String> OTHER_CONNECTORS =
      Set.of("hive", "delta", "memory", "tpch", "tpcds", "system", "jmx", "postgresql", "mysql");

  @Override
  public TableNames.Found find(SqlIdentifier written, TableVersion version) {
    List<String> parts = spelling.apply(written);
    List<String> namespace = parts.subList(0, parts.size() - 1);
    String catalog = view.defaultCatalog();
    if (namespace.isEmpty()) {
      namespace = view.defaultNamespace();
    } else if (dialect == ViewDialect.TRINO
        ? namespace.size() > 1
        : namespace.size() > 1 && (catalog != null || view.catalogs().containsKey(parts.get(0)))) {
      catalog = parts.get(0);
      namespace = namespace.subList(1, namespace.size());
    }
    SchemaName schema = new SchemaName(ours(catalog), String.join(".", namespace));
    if (Introspection.isCatalogSchema(schema.name())
        || schema.name().equals(TableName.SYSTEM_SCHEMA)) {
      throw Errors.unsupported("the engine's own schema " + schema.name());
    } else if (namespace.size() > 1 && !names.context().tables().hasSchema(schema)) {
      throw unknown(parts.get(0));
    }
    TableNames.Found found =
        names.in(schema).existing(List.of(schema.name(), parts.get(parts.size() - 1)), version);
    if (found.ref().metadata() != null && dialect == ViewDialect.SPARK) {
      throw Errors.unsupported("a metadata table");
    }
    return found;
  }

  /**
   * Spark records a default catalog only if it is not the view's own. Trino records its session's,
   * which is taken for the view's own unless it has the name of another kind.
   */
  private String ours(@Nullable String catalog) {
    if (catalog == null) {
      return name.catalog();
    }
    String known = view.catalogs().get(catalog);
    if (known != null) {
      return known;
    } else if (dialect == ViewDialect.TRINO
        && catalog.equals(view.defaultCatalog())
        && !OTHER_CONNECTORS.contains(catalog)) {
      return name.catalog();
    }
    throw unknown(catalog);
  }

  private static GatewayException unknown(String catalog) {
    return Errors.unsupported("the catalog \"" + catalog + "\"")
        .withHint(
            "If that is one of the gateway's catalogs, list the name in its property lakegate.known-as.");
  }

  @Override
  public Optional<List<String>> columns(
      SqlIdentifier written, TableNames.Found source, List<String> visible) {
    return Optional.empty();
  }

  /** The engine knows only Iceberg's types, and not those that were declared here. */
  @Override
  public Expr seen(Binding binding, Expr column) {
    DataType type = column.type();
    DataType stored =
        switch (type.kind()) {
          case SMALLINT -> DataType.INTEGER;
          case CHAR, VARCHAR, JSON, JSONB -> DataType.TEXT;
          case UUID -> dialect == ViewDialect.SPARK ? DataType.TEXT : type;
          case NUMERIC -> DataType.numeric(type.precision(), type.scale());
          default -> type;
        };
    return stored.equals(type) ? column : new Expr.Cast(column, stored);
  }
}
