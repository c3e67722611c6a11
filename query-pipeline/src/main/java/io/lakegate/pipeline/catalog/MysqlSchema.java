package io.lakegate.pipeline.catalog;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Suppliers;
import io.lakegate.api.query.StatementKind;
import io.lakegate.api.table.ColumnDeclaration;
import io.lakegate.api.table.Declarations;
import io.lakegate.api.table.Index;
import io.lakegate.api.table.Introspection;
import io.lakegate.api.table.Quoting;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableSchema;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * MySQL's {@code information_schema}, in which a database is a schema of the endpoint's catalog. It
 * reads the same inventory as {@code pg_catalog}, so both hide the same tables and columns.
 */
public final class MysqlSchema implements SystemSchemas {
  static final String CATALOG = "def";
  static final String ENGINE = "Iceberg";

  private static final List<Definition> DEFINITIONS =
      Definition.read("mysql-relations.txt").stream().map(MysqlSchema::keyed).toList();
  private static final Inventory.Schema OWN =
      new Inventory.Schema(0, Introspection.INFORMATION_SCHEMA);
  private static final List<StatementKind> PRIVILEGES =
      List.of(
          StatementKind.SELECT, StatementKind.INSERT, StatementKind.UPDATE, StatementKind.DELETE);

  private final MysqlFacts facts;

  public MysqlSchema(MysqlFacts facts) {
    this.facts = facts;
  }

  /** mysqldump groups {@code files} by the name, and selects other columns. */
  private static Definition keyed(Definition table) {
    if (!table.name().equals("files")) {
      return table;
    }
    Index key =
        Index.on(
            "PRIMARY",
            Index.Kind.PRIMARY_KEY,
            List.of(table.columns().column("FILE_NAME").orElseThrow().id()));
    return new Definition(
        table.schema(),
        table.name(),
        table.oid(),
        table.view(),
        new TableSchema(
            table.columns().columns(),
            new Declarations(Map.of(), List.of(key), List.of(), List.of())));
  }

  @Override
  public Optional<Definition> definition(String schema, String name) {
    return DEFINITIONS.stream()
        .filter(each -> each.schema().equals(schema) && each.name().equalsIgnoreCase(name))
        .findFirst();
  }

  @Override
  public Stream<Row> rows(TableName name, Inventory lake, CatalogFilter wanted) {
    String table = name.name();
    return switch (table) {
      case "schemata" ->
          lake.schemas().stream()
              .filter(schema -> !schema.equals(Inventory.PG_CATALOG))
              .map(MysqlSchema::schema);
      case "tables" -> relations(lake, wanted).map(MysqlSchema::table);
      case "columns" -> relations(lake, wanted).flatMap(each -> columns(lake, each));
      case "table_definitions" ->
          relations(lake, wanted)
              .map(
                  each ->
                      named(each)
                          .withLazy(
                              "CREATE_STATEMENT",
                              () ->
                                  each.view() && !each.isBuiltIn()
                                      ? createView(lake, each)
                                      : createStatement(lake, each)));
      case "views" ->
          lake.relations(wanted)
              .filter(each -> each.view() && !each.isBuiltIn())
              .map(each -> view(lake, each));
      case "table_privileges" -> relations(lake, wanted).flatMap(each -> privileges(lake, each));
      default ->
          MysqlDeclarations.rows(table, lake, wanted)
              .orElseGet(() -> MysqlServerRows.of(table, facts));
    };
  }

  private static Stream<Relation> relations(Inventory lake, CatalogFilter wanted) {
    return Stream.concat(
        lake.relations(wanted).filter(each -> !each.isBuiltIn()),
        DEFINITIONS.stream().map(MysqlSchema::relation).filter(wanted::admits));
  }

  private static Relation relation(Definition definition) {
    return new Relation(
        definition.oid(),
        OWN,
        definition.name().toUpperCase(Locale.ROOT),
        true,
        () ->
            new Relation.Details(
                definition.columns().columns().stream()
                    .map(
                        column ->
                            new Relation.Attribute(column.id(), column, ColumnDeclaration.NONE))
                    .toList(),
                null,
                0,
                0));
  }

  private static Row schema(Inventory.Schema schema) {
    return new Row()
        .with("CATALOG_NAME", CATALOG)
        .with("SCHEMA_NAME", schema.name())
        .with("DEFAULT_CHARACTER_SET_NAME", MysqlFacts.CHARACTER_SET)
        .with("DEFAULT_COLLATION_NAME", MysqlFacts.COLLATION)
        .with("DEFAULT_ENCRYPTION", "NO");
  }

  static Row named(Relation relation) {
    return new Row()
        .with("TABLE_CATALOG", CATALOG)
        .with("TABLE_SCHEMA", relation.schema().name())
        .with("TABLE_NAME", relation.name());
  }

  private static Row table(Relation relation) {
    Supplier<Relation.Details> details = relation.details();
    Supplier<@Nullable Long> rows = () -> known(details.get().rows());
    Supplier<@Nullable Long> bytes = () -> known(details.get().bytes());
    return named(relation)
        .with(
            "TABLE_TYPE",
            relation.isBuiltIn() ? "SYSTEM VIEW" : relation.view() ? "VIEW" : "BASE TABLE")
        .with("ENGINE", relation.view() ? null : ENGINE)
        .with("TABLE_ROWS", rows)
        .with("DATA_LENGTH", bytes)
        .with("INDEX_LENGTH", 0)
        .with("DATA_FREE", 0)
        .with("TABLE_COLLATION", MysqlFacts.COLLATION)
        .with("CREATE_OPTIONS", "")
        .withLazy(
            "TABLE_COMMENT",
            () ->
                requireNonNullElse(
                    details.get().comment(),
                    relation.view() && !relation.isBuiltIn() ? "VIEW" : ""));
  }

  private static Row view(Inventory lake, Relation view) {
    return named(view)
        .withLazy("VIEW_DEFINITION", () -> lake.query(view, "mysql").orElse(""))
        .with("CHECK_OPTION", "NONE")
        .with("IS_UPDATABLE", "NO")
        .with("DEFINER", lake.user().name() + "@%")
        .with("SECURITY_TYPE", "INVOKER")
        .with("CHARACTER_SET_CLIENT", MysqlFacts.CHARACTER_SET)
        .with("COLLATION_CONNECTION", MysqlFacts.COLLATION);
  }

  private static String createView(Inventory lake, Relation view) {
    return "CREATE ALGORITHM=UNDEFINED SQL SECURITY INVOKER VIEW %s (%s) AS %s"
        .formatted(
            Quoting.mysqlIdentifier(view.name()),
            view.attributes().stream()
                .map(each -> Quoting.mysqlIdentifier(each.column().name()))
                .collect(joining(", ")),
            lake.query(view, "mysql").orElseThrow(() -> ViewDescription.withheld(view.name())));
  }

  private static @Nullable Long known(long figure) {
    return figure < 0 ? null : figure;
  }

  private static Stream<Row> columns(Inventory lake, Relation relation) {
    Supplier<Object> privileges =
        Suppliers.memoize(
            () ->
                granted(lake, relation)
                    .filter(kind -> kind != StatementKind.DELETE)
                    .map(kind -> kind.name().toLowerCase(Locale.ROOT))
                    .collect(joining(",")));
    return relation.attributes().stream()
        .map(
            attribute ->
                new MysqlDeclarations(new Declared(lake, relation))
                    .describe(MysqlType.of(attribute).describe(named(relation)), attribute)
                    .with("COLUMN_NAME", attribute.column().name())
                    .with("ORDINAL_POSITION", attribute.number())
                    .with("IS_NULLABLE", attribute.column().required() ? "NO" : "YES")
                    .withLazy("PRIVILEGES", privileges)
                    .with("COLUMN_COMMENT", requireNonNullElse(attribute.comment(), ""))
                    .with("GENERATION_EXPRESSION", ""));
  }

  private static Stream<StatementKind> granted(Inventory lake, Relation relation) {
    return PRIVILEGES.stream().filter(kind -> !kind.writes() || lake.mayWrite(kind, relation));
  }

  private static Stream<Row> privileges(Inventory lake, Relation relation) {
    return granted(lake, relation)
        .map(
            kind ->
                named(relation)
                    .with("GRANTEE", quoted(lake.user().name()) + "@'%'")
                    .with("PRIVILEGE_TYPE", kind.name())
                    .with("IS_GRANTABLE", "NO"));
  }

  /** Laid out as MySQL does it, because SQLAlchemy reads the columns from these lines. */
  private static String createStatement(Inventory lake, Relation relation) {
    MysqlDeclarations declared = new MysqlDeclarations(new Declared(lake, relation));
    String comment = relation.details().get().comment();
    Stream<String> columns =
        relation.attributes().stream()
            .map(
                attribute ->
                    Quoting.mysqlIdentifier(attribute.column().name())
                        + " "
                        + MysqlType.of(attribute).restorable()
                        + declared.attributes(attribute)
                        + (attribute.comment() == null
                            ? ""
                            : " COMMENT " + quoted(attribute.comment())));
    return Stream.concat(columns, declared.lines())
        .map(line -> "  " + line)
        .collect(
            joining(
                ",\n",
                "CREATE TABLE " + Quoting.mysqlIdentifier(relation.name()) + " (\n",
                "\n) ENGINE=%s DEFAULT CHARSET=%s COLLATE=%s%s"
                    .formatted(
                        ENGINE,
                        MysqlFacts.CHARACTER_SET,
                        MysqlFacts.COLLATION,
                        comment == null ? "" : " COMMENT=" + quoted(comment))));
  }

  static String quoted(String text) {
    return "'"
        + text.replace("\\", "\\\\").replace("'", "''").replace("\n", "\\n").replace("\r", "\\r")
        + "'";
  }
}
