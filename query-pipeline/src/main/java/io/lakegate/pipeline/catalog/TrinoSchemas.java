package io.lakegate.pipeline.catalog;

import io.lakegate.api.error.TrinoError;
import io.lakegate.api.session.ClientDialect;
import io.lakegate.api.table.Introspection;
import io.lakegate.api.table.SchemaName;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableName;
import io.lakegate.api.type.TrinoTypes;
import io.lakegate.sql.ListedFunction;
import io.lakegate.sql.analyzer.SqlAnalyzer;
import java.sql.DatabaseMetaData;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Trino's {@code information_schema}, {@code system.jdbc} and {@code system.metadata}. They read
 * the same inventory as {@code pg_catalog}, so all hide the same tables and columns.
 *
 * <p>The lake has no catalog {@code system}. Its schemas are found as the nested ones, such as
 * {@code system.jdbc}, of any catalog.
 *
 * @param properties those of the session
 */
public record TrinoSchemas(List<CatalogUser.SettingValue> properties) implements SystemSchemas {
  private static final String SYSTEM = TableName.SYSTEM_SCHEMA;
  private static final List<Definition> DEFINITIONS = Definition.read("trino-relations.txt");

  /** A relation, with the catalog that has it. */
  record Entry(String catalog, Relation relation, Inventory lake) {
    /** A row with its names, under the columns of every table that has those. */
    Row named() {
      return schema(catalog, relation.schema().name()).with("table_name", relation.name());
    }
  }

  /** The name by which a schema of a catalog is looked up. */
  public static String qualified(String catalog, String schema) {
    return catalog.equals(SYSTEM) && !schema.equals(Introspection.INFORMATION_SCHEMA)
        ? SYSTEM + "." + schema
        : schema;
  }

  public static boolean hasCatalog(CatalogView view, String name) {
    return catalogs(view.inventory()).anyMatch(name::equals);
  }

  public static boolean hasSchema(CatalogView view, SchemaName name) {
    return schemas(view.inventory(), name.catalog())
        .anyMatch(each -> each.name().equals(name.name()));
  }

  public static boolean hasTable(CatalogView view, TableName name) {
    return find(view, name).isPresent();
  }

  static Optional<Entry> find(CatalogView view, TableName name) {
    return schemas(view.inventory(), name.catalog())
        .filter(schema -> schema.name().equals(name.schema()))
        .flatMap(schema -> entries(view.inventory(), name.catalog(), schema))
        .filter(entry -> entry.relation().name().equals(name.name()))
        .findFirst();
  }

  @Override
  public Optional<Definition> definition(String schema, String name) {
    return DEFINITIONS.stream()
        .filter(each -> each.name().equals(name) && each.schema().equals(bare(schema)))
        .findFirst();
  }

  private static String bare(String schema) {
    return schema.substring(schema.indexOf('.') + 1);
  }

  @Override
  public Stream<Row> rows(TableName table, Inventory lake, CatalogFilter wanted) {
    String own = table.schema().contains(".") ? SYSTEM : table.catalog();
    boolean ofOne = bare(table.schema()).equals(Introspection.INFORMATION_SCHEMA);
    if (ofOne && catalogs(lake).noneMatch(own::equals)) {
      throw TrinoError.CATALOG_NOT_FOUND.error("Catalog '" + own + "' not found");
    }
    List<String> catalogs =
        ofOne ? List.of(own) : catalogs(lake).filter(wanted::admitsCatalog).toList();
    return switch (table.name()) {
      case "catalogs" -> catalogs.stream().map(TrinoSchemas::catalog);
      case "schemata", "schemas" ->
          catalogs.stream()
              .flatMap(catalog -> schemas(lake, catalog).map(each -> schema(catalog, each.name())));
      case "tables", "table_comments" ->
          entries(lake, catalogs, wanted).map(each -> table(each, ofOne));
      case "columns" -> entries(lake, catalogs, wanted).flatMap(each -> columns(each, ofOne));
      case "views" ->
          entries(lake, catalogs, wanted)
              .filter(each -> each.relation().view())
              .map(TrinoSchemas::view);
      case "table_types" ->
          Stream.of("TABLE", "VIEW").map(type -> new Row().with("table_type", type));
      case "types" -> JdbcTypes.rows();
      case "functions" ->
          SqlAnalyzer.functions(ClientDialect.TRINO).stream().map(TrinoSchemas::function);
      case "session" -> properties.stream().map(TrinoSchemas::property);
      default -> Stream.empty();
    };
  }

  private static Stream<String> catalogs(Inventory lake) {
    return Stream.concat(lake.catalogs().stream(), Stream.of(SYSTEM)).distinct();
  }

  private static Stream<Inventory.Schema> schemas(Inventory lake, String catalog) {
    return catalog.equals(SYSTEM)
        ? DEFINITIONS.stream().map(each -> new Inventory.Schema(0, each.schema())).distinct()
        : lake.of(catalog).schemas().stream()
            .filter(schema -> !schema.equals(Inventory.PG_CATALOG));
  }

  private static Stream<Entry> entries(
      Inventory lake, List<String> catalogs, CatalogFilter wanted) {
    return catalogs.stream()
        .flatMap(
            catalog ->
                schemas(lake, catalog)
                    .filter(wanted::admits)
                    .flatMap(schema -> entries(lake, catalog, schema)))
        .filter(entry -> wanted.admits(entry.relation()));
  }

  private static Stream<Entry> entries(Inventory any, String catalog, Inventory.Schema schema) {
    Inventory lake = any.of(catalog);
    Stream<Relation> relations =
        Oids.isBuiltIn(schema.oid())
            ? DEFINITIONS.stream()
                .filter(each -> each.schema().equals(schema.name()))
                .map(each -> Inventory.relation(each, schema))
            : lake.in(schema).values().stream();
    return relations.map(relation -> new Entry(catalog, relation, lake));
  }

  private static Row catalog(String name) {
    return new Row()
        .with("table_cat", name)
        .with("table_catalog", name)
        .with("catalog_name", name)
        .with("connector_id", name)
        .with("connector_name", name.equals(SYSTEM) ? SYSTEM : "iceberg");
  }

  private static Row schema(String catalog, String name) {
    return catalog(catalog)
        .with("table_schem", name)
        .with("table_schema", name)
        .with("schema_name", name);
  }

  private static Row table(Entry entry, boolean standard) {
    Relation relation = entry.relation();
    Supplier<@Nullable String> comment = () -> relation.details().get().comment();
    return entry
        .named()
        .with("table_type", relation.view() ? "VIEW" : standard ? "BASE TABLE" : "TABLE")
        .with("comment", comment);
  }

  private static Row view(Entry entry) {
    Supplier<@Nullable String> query =
        () -> entry.lake().query(entry.relation(), "trino").orElse(null);
    return entry.named().with("view_definition", query);
  }

  private static Stream<Row> columns(Entry entry, boolean standard) {
    return entry.relation().attributes().stream()
        .map(
            attribute -> {
              TableColumn column = attribute.column();
              Row row = JdbcTypes.describe(column.type(), entry.named());
              if (standard) {
                row.with("data_type", TrinoTypes.name(column.type()));
              }
              return row.with("column_name", column.name())
                  .with("ordinal_position", attribute.number())
                  .with("is_nullable", column.required() ? "NO" : "YES")
                  .with(
                      "nullable",
                      column.required()
                          ? DatabaseMetaData.columnNoNulls
                          : DatabaseMetaData.columnNullable)
                  .with("remarks", attribute.comment());
            });
  }

  private static Row function(ListedFunction function) {
    return new Row()
        .with("name", function.name())
        .with("return_type", function.returnType())
        .with("argument_types", function.argumentTypes())
        .with("kind", function.functionType())
        .with("deterministic", function.deterministic())
        .with("description", function.group());
  }

  private static Row property(CatalogUser.SettingValue property) {
    return new Row()
        .with("name", property.name())
        .with("value", property.value())
        .with("initial", property.initial())
        .with("type", property.initial().equals("true") ? "boolean" : "varchar")
        .with("description", property.description());
  }
}
