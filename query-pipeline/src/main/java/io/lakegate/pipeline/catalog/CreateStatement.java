package io.lakegate.pipeline.catalog;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.table.Counter;
import io.lakegate.sql.function.Identifiers;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionField;

/**
 * The text of {@code SHOW CREATE TABLE} in PostgreSQL's dialect, with the columns that are visible.
 */
final class CreateStatement {
  private CreateStatement() {}

  static String of(Declared table, List<PartitionField> partitioning) {
    Relation relation = table.table();
    List<String> keys = new ArrayList<>();
    for (PartitionField field : partitioning) {
      relation.attributes().stream()
          .filter(each -> each.column().id() == field.sourceId() && !field.transform().isVoid())
          .forEach(each -> keys.add(key(field, Identifiers.quoted(each.column().name()))));
    }
    return "CREATE TABLE %s.%s (\n  %s\n)%s"
            .formatted(
                Identifiers.quoted(relation.schema().name()),
                Identifiers.quoted(relation.name()),
                Stream.concat(
                        relation.attributes().stream().map(each -> column(table, each)),
                        table
                            .constraints()
                            .map(
                                each ->
                                    "CONSTRAINT "
                                        + Identifiers.quoted(each.name())
                                        + " "
                                        + table.definition(each, true)))
                    .collect(joining(",\n  ")),
                keys.isEmpty() ? "" : "\nPARTITIONED BY (" + String.join(", ", keys) + ")")
        + table.all().indexes().stream()
            .filter(index -> !index.constraint())
            .map(index -> ";\n" + table.definition(index))
            .collect(joining());
  }

  static String ofView(Relation view, Optional<String> query) {
    return "CREATE VIEW %s.%s (%s) AS %s"
        .formatted(
            Identifiers.quoted(view.schema().name()),
            Identifiers.quoted(view.name()),
            view.attributes().stream()
                .map(each -> Identifiers.quoted(each.column().name()))
                .collect(joining(", ")),
            query.orElseThrow(() -> ViewDescription.withheld(view.name())));
  }

  private static String column(Declared table, Relation.Attribute attribute) {
    Counter counter = attribute.declaration().counter();
    return Identifiers.quoted(attribute.column().name())
        + " "
        + (attribute.declaration().timePrecision() == null
            ? attribute.column().type()
            : attribute.type().format(attribute.modifier()))
        + table.defaultOf(attribute).map(sql -> " DEFAULT " + sql).orElse("")
        + (counter == null || !counter.identity()
            ? ""
            : " GENERATED %s AS IDENTITY (START WITH %d INCREMENT BY %d)"
                .formatted(
                    counter.kind() == Counter.Kind.ALWAYS ? "ALWAYS" : "BY DEFAULT",
                    counter.start(),
                    counter.increment()))
        + (attribute.column().required() ? " NOT NULL" : "");
  }

  /** Iceberg spells a transform as {@code day} or {@code bucket[16]}. */
  private static String key(PartitionField field, String column) {
    String transform = field.transform().toString();
    if (field.transform().isIdentity()) {
      return column;
    }
    return (transform.endsWith("]")
            ? transform.replace('[', '(').replace("]", ", ")
            : transform + "(")
        + column
        + ")";
  }
}
