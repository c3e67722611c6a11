package io.lakegate.sql.facts;

import static java.util.Objects.requireNonNull;

import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.tree.Trees;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Follows columns back through subqueries and {@code WITH} queries to those of tables. */
final class Lineage {
  private final Map<Integer, From.Source> sources = new HashMap<>();
  private final Set<Integer> repeated = new HashSet<>();
  private final Map<Integer, Query.Cte> ctes = new HashMap<>();
  private final Map<Expr.ColumnRef, Set<Expr.ColumnRef>> origins = new HashMap<>();

  Lineage(Query root) {
    Trees.walk(
        root,
        new Trees.Visitor() {
          @Override
          public void query(Query query) {
            if (query instanceof Query.With with) {
              with.ctes().forEach(cte -> ctes.put(cte.id(), cte));
            }
          }

          @Override
          public void from(From from) {
            if (from instanceof From.Source source) {
              if (sources.put(source.id(), source) != null) {
                repeated.add(source.id());
              }
            }
          }
        });
  }

  From.@Nullable Source source(Expr.ColumnRef column) {
    return sources.get(column.source());
  }

  /** Null if the binder has copied the source to several places, where its uses may differ. */
  From.@Nullable Source single(int id) {
    return repeated.contains(id) ? null : sources.get(id);
  }

  Query.Cte cte(From.CteRef reference) {
    return requireNonNull(ctes.get(reference.cte()));
  }

  /** The columns that an expression refers to itself. */
  static Set<Expr.ColumnRef> references(Expr expression) {
    Set<Expr.ColumnRef> references = new LinkedHashSet<>();
    expression.forEach(
        part -> {
          if (part instanceof Expr.ColumnRef column) {
            references.add(column);
          }
        });
    return references;
  }

  /** The table columns that an expression is computed from, row by row. */
  Set<Expr.ColumnRef> origins(Expr expression) {
    if (expression instanceof Expr.ColumnRef column) {
      return originsOfColumn(column);
    }
    Set<Expr.ColumnRef> found = new HashSet<>();
    if (!(expression instanceof Expr.Aggregate)) {
      expression.children().forEach(child -> found.addAll(origins(child)));
    }
    return found;
  }

  private Set<Expr.ColumnRef> originsOfColumn(Expr.ColumnRef column) {
    From.Source source = sources.get(column.source());
    if (source instanceof From.Table) {
      return Set.of(column);
    }
    // The empty entry ends the cycle of a recursive query.
    if (origins.putIfAbsent(column, Set.of()) == null) {
      Query query =
          source instanceof From.Derived derived
              ? derived.query()
              : source instanceof From.CteRef reference ? cte(reference).query() : null;
      origins.put(column, query == null ? Set.of() : origins(query, column.slot() - 1));
    }
    return requireNonNull(origins.get(column));
  }

  /** The table columns behind one output column of a query. */
  Set<Expr.ColumnRef> origins(Query query, int index) {
    if (query instanceof Query.Select select) {
      return origins(select.items().get(index));
    }
    if (query instanceof Query.SetOperation set) {
      return set.operands().stream()
          .flatMap(operand -> origins(operand, index).stream())
          .collect(Collectors.toSet());
    }
    return query instanceof Query.With with ? origins(with.body(), index) : Set.of();
  }
}
