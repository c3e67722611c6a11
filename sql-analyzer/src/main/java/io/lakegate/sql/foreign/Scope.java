package io.lakegate.sql.foreign;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** The names that one level of a query can see. Case never matters. */
final class Scope {
  final List<Relation> relations = new ArrayList<>();

  /** Snowflake and Spark let later expressions use the names of the select list. */
  final List<Relation.Output> aliases = new ArrayList<>();

  private final Map<String, Cte> ctes = new HashMap<>();
  private final @Nullable Scope outer;

  /** It is read anew wherever it is used, since each use has its own conditions. */
  record Cte(List<String> columns, SqlNode body, Scope scope) {}

  Scope(@Nullable Scope outer) {
    this.outer = outer;
  }

  Scope with(String name, Cte cte) {
    Scope inner = new Scope(this);
    inner.ctes.put(name.toLowerCase(Locale.ROOT), cte);
    return inner;
  }

  Optional<Cte> cte(String name) {
    return Optional.ofNullable(ctes.get(name.toLowerCase(Locale.ROOT)))
        .or(() -> outer == null ? Optional.empty() : outer.cte(name));
  }

  /** A dotted name may have a schema in front of its table, or a field after its column. */
  Term column(List<String> path) {
    for (int i = 0; i + 1 < path.size(); i++) {
      for (Relation relation : relations) {
        if (relation.alias().equalsIgnoreCase(path.get(i))) {
          return within(relation.column(path.get(i + 1)).orElse(Term.UNKNOWN), path.size() > i + 2);
        }
      }
    }
    for (Relation relation : relations) {
      Optional<Term> found = relation.column(path.get(0));
      if (found.isPresent()) {
        return within(found.get(), path.size() > 1);
      }
    }
    return new Relation("", aliases, List.of())
        .column(String.join(".", path))
        .orElseGet(() -> outer == null ? Term.UNKNOWN : outer.column(path));
  }

  List<TableRead> mentions() {
    return relations.stream().flatMap(relation -> relation.mentions().stream()).toList();
  }

  private static Term within(Term column, boolean field) {
    return field ? Term.opaque(List.of(column)) : column;
  }
}
