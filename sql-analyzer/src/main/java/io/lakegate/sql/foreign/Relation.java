package io.lakegate.sql.foreign;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A table or a subquery. Of one that is not in the lake, no column is known.
 *
 * @param mentions the tables that a condition on its rows may restrict
 */
record Relation(String alias, List<Output> columns, List<TableRead> mentions) {
  static final Relation UNKNOWN = new Relation("", List.of(), List.of());

  record Output(String name, Term term) {}

  static Relation of(TableRead mention) {
    return new Relation(
        mention.name.name(),
        mention.schema.columns().stream()
            .map(column -> new Output(column.name(), new Term.Stored(mention, column)))
            .toList(),
        List.of(mention));
  }

  Optional<Term> column(String name) {
    return columns.stream()
        .filter(column -> column.name().equalsIgnoreCase(name))
        .map(Output::term)
        .findFirst();
  }

  /** Under another name, and with its first columns renamed. */
  Relation named(String newAlias, List<String> names) {
    List<Output> renamed = new ArrayList<>(columns);
    for (int i = 0; i < Math.min(names.size(), renamed.size()); i++) {
      renamed.set(i, new Output(names.get(i), renamed.get(i).term()));
    }
    return new Relation(newAlias, renamed, mentions);
  }

  /** Under a {@code LIMIT}, an outer condition says nothing about the rows that are read. */
  Relation sealed() {
    return new Relation(
        alias,
        columns.stream()
            .map(column -> new Output(column.name(), Term.opaque(List.of(column.term()))))
            .toList(),
        List.of());
  }
}
