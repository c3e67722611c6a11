package io.lakegate.pipeline.catalog;

import static java.util.stream.Collectors.joining;

import io.lakegate.sql.function.Identifiers;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.PartitionField;

/**
 * The text of {@code SHOW CREATE TABLE} in PostgreSQL's dialect, with the columns that are visible.
 */
final class CreateStatement {
  private CreateStatement() {}

  static String of(Relation relation, List<PartitionField> partitioning) {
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
            relation.attributes().stream().map(CreateStatement::column).collect(joining(",\n  ")),
            keys.isEmpty() ? "" : "\nPARTITIONED BY (" + String.join(", ", keys) + ")");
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

  private static String column(Relation.Attribute attribute) {
    return Identifiers.quoted(attribute.column().name())
        + " "
        + attribute.column().type()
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
