package io.lakegate.pipeline.catalog;

import static io.lakegate.api.table.Quoting.literal;
import static java.util.stream.Collectors.joining;

import io.lakegate.api.error.TrinoError;
import io.lakegate.api.table.Quoting;
import io.lakegate.api.table.SchemaName;
import io.lakegate.api.table.TableName;
import io.lakegate.api.type.TrinoTypes;
import io.lakegate.sql.function.Identifiers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.transforms.Transform;
import org.jspecify.annotations.Nullable;

/** The text of Trino's {@code SHOW CREATE}. */
public final class TrinoSource {
  private TrinoSource() {}

  public static String ofSchema(SchemaName schema) {
    return "CREATE SCHEMA " + name(schema.catalog(), schema.name());
  }

  /** For a table or a view that exists. */
  public static String of(CatalogView catalogs, TableName table, boolean view) {
    TrinoSchemas.Entry entry = TrinoSchemas.find(catalogs, table).orElseThrow();
    Relation relation = entry.relation();
    if (relation.view() != view) {
      throw TrinoError.NOT_SUPPORTED.error(
          "Relation '%s' is a %s"
              .formatted(table, view ? "table, not a view" : "view, not a table"));
    }
    String name = name(table.catalog(), table.schema(), table.name());
    String comment = relation.details().get().comment();
    if (view) {
      return "CREATE VIEW %s%s SECURITY INVOKER AS\n%s"
          .formatted(
              name,
              comment(" ", comment),
              entry
                  .lake()
                  .query(relation, "trino")
                  .orElseThrow(() -> ViewDescription.withheld(table.name())));
    }
    return relation.attributes().stream()
            .map(TrinoSource::column)
            .collect(joining(",\n   ", "CREATE TABLE " + name + " (\n   ", "\n)"))
        + comment("\n", comment)
        + entry.lake().metadata(relation).map(found -> properties(found, relation)).orElse("");
  }

  private static String column(Relation.Attribute attribute) {
    return name(attribute.column().name())
        + " "
        + TrinoTypes.name(attribute.column().type())
        + (attribute.column().required() ? " NOT NULL" : "")
        + comment(" ", attribute.comment());
  }

  private static String comment(String separator, @Nullable String text) {
    return text == null ? "" : separator + "COMMENT " + literal(text);
  }

  /** Names no column that is hidden from the user, and no location. */
  private static String properties(TableMetadata table, Relation relation) {
    Map<Integer, String> visible = new HashMap<>();
    relation
        .attributes()
        .forEach(each -> visible.put(each.column().id(), name(each.column().name())));
    List<String> properties = new ArrayList<>();
    properties.add(
        "format = "
            + literal(table.property("write.format.default", "parquet").toUpperCase(Locale.ROOT)));
    properties.add("format_version = " + table.formatVersion());
    list(
            "partitioning",
            table.spec().fields().stream()
                .filter(
                    field -> visible.containsKey(field.sourceId()) && !field.transform().isVoid())
                .map(field -> applied(field.transform(), visible.get(field.sourceId()))))
        .forEach(properties::add);
    list(
            "sorted_by",
            table.sortOrder().fields().stream()
                .filter(field -> visible.containsKey(field.sourceId()))
                .map(
                    field ->
                        "%s %s %s"
                            .formatted(
                                applied(field.transform(), visible.get(field.sourceId())),
                                field.direction(),
                                field.nullOrder())))
        .forEach(properties::add);
    return "\nWITH (\n   " + String.join(",\n   ", properties) + "\n)";
  }

  private static Stream<String> list(String key, Stream<String> items) {
    String listed = items.map(Quoting::literal).collect(joining(","));
    return listed.isEmpty() ? Stream.empty() : Stream.of(key + " = ARRAY[" + listed + "]");
  }

  /** Iceberg writes {@code bucket[4]} for what Trino calls {@code bucket(column, 4)}. */
  private static String applied(Transform<?, ?> transform, @Nullable String column) {
    String[] parts = transform.toString().split("[\\[\\]]", -1);
    return transform.isIdentity()
        ? String.valueOf(column)
        : parts[0] + "(" + column + (parts.length > 1 ? ", " + parts[1] : "") + ")";
  }

  private static String name(String... parts) {
    return Stream.of(parts).map(Identifiers::quoted).collect(joining("."));
  }
}
