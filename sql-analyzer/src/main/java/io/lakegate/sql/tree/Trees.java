package io.lakegate.sql.tree;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;

/** Walks whole queries, subqueries included. */
public final class Trees {
  private Trees() {}

  /** Takes the parts of a query. Each is visited once, where it is written. */
  public interface Visitor {
    default void query(Query query) {}

    default void from(From from) {}

    default void expression(Expr expression) {}
  }

  public static void walk(Query query, Visitor visitor) {
    visitor.query(query);
    if (query instanceof Query.Select select) {
      if (select.from() != null) {
        walk(select.from(), visitor);
      }
      select.expressions().forEach(expression -> walk(expression, visitor));
    } else if (query instanceof Query.Values values) {
      values.rows().forEach(row -> row.forEach(cell -> walk(cell, visitor)));
    } else if (query instanceof Query.SetOperation set) {
      set.operands().forEach(operand -> walk(operand, visitor));
    } else if (query instanceof Query.With with) {
      with.ctes().forEach(cte -> walk(cte.query(), visitor));
      walk(with.body(), visitor);
    }
  }

  private static void walk(From from, Visitor visitor) {
    visitor.from(from);
    if (from instanceof From.Join join) {
      walk(join.left(), visitor);
      walk(join.right(), visitor);
      walk(join.condition(), visitor);
    } else if (from instanceof From.Derived derived) {
      walk(derived.query(), visitor);
    } else if (from instanceof From.Unnest unnest) {
      unnest.arrays().forEach(array -> walk(array, visitor));
    }
  }

  private static void walk(Expr root, Visitor visitor) {
    root.forEach(
        expression -> {
          visitor.expression(expression);
          if (expression instanceof Expr.Subquery subquery) {
            walk(subquery.query(), visitor);
          }
        });
  }

  /** The columns that a query takes from the queries around it. */
  public static Set<Expr.ColumnRef> outerReferences(Query query) {
    Set<Integer> own = new HashSet<>();
    Set<Expr.ColumnRef> references = new LinkedHashSet<>();
    walk(
        query,
        new Visitor() {
          @Override
          public void from(From from) {
            if (from instanceof From.Source source) {
              own.add(source.id());
            }
          }

          @Override
          public void expression(Expr expression) {
            if (expression instanceof Expr.ColumnRef column) {
              references.add(column);
            }
          }
        });
    references.removeIf(column -> own.contains(column.source()));
    return references;
  }
}
