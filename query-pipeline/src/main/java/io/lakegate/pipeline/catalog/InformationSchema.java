package io.lakegate.pipeline.catalog;

import io.lakegate.api.query.StatementKind;
import io.lakegate.api.table.Introspection;
import io.lakegate.api.type.DataType;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The views of {@code information_schema} that have rows. */
final class InformationSchema {
  private static final int MAX_OCTETS = 1 << 30;

  private InformationSchema() {}

  static Map<String, CatalogRows> all() {
    return Map.of(
        "information_schema_catalog_name",
        (lake, wanted) -> Stream.of(new Row().with("catalog_name", lake.user().database())),
        "character_sets",
        (lake, wanted) -> Stream.of(characterSet(lake)),
        "schemata",
        (lake, wanted) -> lake.schemas().stream().map(schema -> schema(lake, schema)),
        "tables",
        (lake, wanted) -> lake.relations(wanted).map(each -> table(lake, each)),
        "views",
        (lake, wanted) ->
            lake.relations(wanted)
                .filter(Relation::view)
                .map(
                    each ->
                        named(lake, each)
                            .withLazy("view_definition", () -> lake.definition(each))
                            .with("check_option", "NONE")
                            .with("is_updatable", "NO")
                            .with("is_insertable_into", "NO")),
        "columns",
        (lake, wanted) -> lake.relations(wanted).flatMap(each -> columns(lake, each)),
        "role_table_grants",
        (lake, wanted) -> lake.relations(wanted).flatMap(each -> privileges(lake, each)),
        "table_privileges",
        (lake, wanted) -> lake.relations(wanted).flatMap(each -> privileges(lake, each)));
  }

  private static Row characterSet(Inventory lake) {
    return new Row()
        .with("character_set_name", "UTF8")
        .with("character_repertoire", "UCS")
        .with("form_of_use", "UTF8")
        .with("default_collate_catalog", lake.user().database());
  }

  private static Row schema(Inventory lake, Inventory.Schema schema) {
    return new Row()
        .with("catalog_name", lake.user().database())
        .with("schema_name", schema.name())
        .with("schema_owner", Inventory.OWNER);
  }

  static Row named(Inventory lake, Relation relation) {
    return new Row()
        .with("table_catalog", lake.user().database())
        .with("table_schema", relation.schema().name())
        .with("table_name", relation.name());
  }

  private static Row table(Inventory lake, Relation relation) {
    return named(lake, relation)
        .with("table_type", relation.view() ? "VIEW" : "BASE TABLE")
        .with("is_insertable_into", yesOrNo(relation.isTable()))
        .with("is_typed", "NO");
  }

  private static Stream<Row> columns(Inventory lake, Relation relation) {
    return relation.attributes().stream()
        .map(
            attribute -> {
              PgType type = attribute.type();
              Row row =
                  named(lake, relation)
                      .with("column_name", attribute.column().name())
                      .with("ordinal_position", attribute.number())
                      .with("is_nullable", yesOrNo(!attribute.column().required()))
                      .with("data_type", type.element() == 0 ? type.sqlName() : "ARRAY")
                      .with("udt_catalog", lake.user().database())
                      .with("udt_schema", Introspection.PG_CATALOG)
                      .with("udt_name", type.name())
                      .with("dtd_identifier", Integer.toString(attribute.number()))
                      .with("is_self_referencing", "NO")
                      .with("identity_cycle", "NO")
                      .with("is_generated", "NEVER")
                      .with("is_updatable", yesOrNo(relation.isTable()));
              withSizes(row, type, attribute.modifier() < 0 ? null : attribute.column().type());
              return ConstraintViews.describe(row, new Declared(lake, relation), attribute);
            });
  }

  /** The declared type is null if it has no length or precision. */
  private static Row withSizes(Row row, PgType type, @Nullable DataType declared) {
    return switch (type.name()) {
      case "int2", "int4", "int8" -> number(row, type.length() * Byte.SIZE, 2, 0);
      case "float4" -> number(row, 24, 2, null);
      case "float8" -> number(row, 53, 2, null);
      case "numeric" ->
          declared == null
              ? number(row, null, 10, null)
              : number(row, declared.precision(), 10, declared.scale());
      case "text", "varchar", "bpchar" ->
          declared == null
              ? row.with("character_octet_length", MAX_OCTETS)
              : row.with("character_maximum_length", declared.precision())
                  .with("character_octet_length", 4 * declared.precision());
      case "date" -> row.with("datetime_precision", 0);
      case "time", "timestamp", "timestamptz", "interval" -> row.with("datetime_precision", 6);
      default -> row;
    };
  }

  private static Row number(
      Row row, @Nullable Integer precision, int radix, @Nullable Integer scale) {
    return row.with("numeric_precision", precision)
        .with("numeric_precision_radix", radix)
        .with("numeric_scale", scale);
  }

  private static Stream<Row> privileges(Inventory lake, Relation relation) {
    return Stream.of(
            StatementKind.SELECT, StatementKind.INSERT, StatementKind.UPDATE, StatementKind.DELETE)
        .filter(kind -> !kind.writes() || lake.mayWrite(kind, relation))
        .map(
            kind ->
                named(lake, relation)
                    .with("grantor", Inventory.OWNER)
                    .with("grantee", lake.user().name())
                    .with("privilege_type", kind.name())
                    .with("is_grantable", "NO")
                    .with("with_hierarchy", yesOrNo(!kind.writes())));
  }

  static String yesOrNo(boolean yes) {
    return yes ? "YES" : "NO";
  }
}
