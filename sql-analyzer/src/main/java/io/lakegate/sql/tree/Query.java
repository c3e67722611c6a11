package io.lakegate.sql.tree;

import io.lakegate.api.type.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A typed query. */
public sealed interface Query {
  List<Column> columns();

  /**
   * One {@code SELECT}.
   *
   * @param grouping null when rows are not grouped
   * @param limit -1 for none
   */
  record Select(
      List<Column> columns,
      List<Expr> items,
      boolean distinct,
      @Nullable From from,
      Expr where,
      @Nullable Grouping grouping,
      List<SortKey> order,
      long limit,
      long offset)
      implements Query {
    /** Computes the items for each row of a source that meets the condition. */
    public static Select of(
        List<Column> columns, List<Expr> items, @Nullable From from, Expr where) {
      return new Select(columns, items, false, from, where, null, List.of(), -1, 0);
    }

    public Select ordered(List<SortKey> newOrder, long newLimit, long newOffset) {
      return new Select(
          columns, items, distinct, from, where, grouping, newOrder, newLimit, newOffset);
    }

    /** The expressions outside {@code FROM}. */
    public List<Expr> expressions() {
      List<Expr> all = new ArrayList<>(items);
      all.add(where);
      order.forEach(key -> all.add(key.value()));
      if (grouping != null) {
        all.addAll(grouping.keys());
        all.add(grouping.having());
      }
      return all;
    }

    /** Visits every part of those expressions. */
    public void forEachPart(Consumer<Expr> visitor) {
      expressions().forEach(expression -> expression.forEach(visitor));
    }
  }

  /** The sets of keys to group by: one, unless the query has {@code ROLLUP} or its kin. */
  record Grouping(List<List<Expr>> sets, Expr having) {
    public List<Expr> keys() {
      return sets.stream().flatMap(List::stream).distinct().toList();
    }
  }

  record Values(List<Column> columns, List<List<Expr>> rows) implements Query {}

  /**
   * The operator is as SQL spells it, such as {@code UNION ALL}. Operands have the columns' types.
   */
  record SetOperation(List<Column> columns, String operator, List<Query> operands)
      implements Query {}

  record With(List<Cte> ctes, Query body) implements Query {
    @Override
    public List<Column> columns() {
      return body.columns();
    }
  }

  record Cte(int id, Query query, boolean recursive) {}
}
