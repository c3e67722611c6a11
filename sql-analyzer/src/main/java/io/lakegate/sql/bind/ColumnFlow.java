package io.lakegate.sql.bind;

import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.tree.Query;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Follows some columns through a query, to its output and to what decides its rows. */
final class ColumnFlow {
  private final Predicate<Expr.ColumnRef> followed;
  private final Map<Integer, List<Set<Expr.ColumnRef>>> bySource = new HashMap<>();
  private final Set<Expr.ColumnRef> deciding = new HashSet<>();
  private final List<Set<Expr.ColumnRef>> outputs;

  ColumnFlow(Query query, Predicate<Expr.ColumnRef> followed) {
    this.followed = followed;
    this.outputs = of(query);
  }

  /** Those that the output column at this index is computed from. */
  Set<Expr.ColumnRef> into(int output) {
    return outputs.get(output);
  }

  /** Those that filter, join, group or order the rows. */
  Set<Expr.ColumnRef> deciding() {
    return deciding;
  }

  private List<Set<Expr.ColumnRef>> of(Query query) {
    if (query instanceof Query.With with) {
      with.ctes().forEach(this::define);
      return of(with.body());
    } else if (query instanceof Query.Values values) {
      return merged(values.rows().stream().map(this::of).toList());
    } else if (query instanceof Query.SetOperation set) {
      List<Set<Expr.ColumnRef>> columns = merged(set.operands().stream().map(this::of).toList());
      if (!set.operator().equals("UNION ALL")) {
        columns.forEach(deciding::addAll);
      }
      return columns;
    }
    Query.Select select = (Query.Select) query;
    if (select.from() != null) {
      read(select.from());
    }
    List<Set<Expr.ColumnRef>> all = of(select.expressions());
    int items = select.items().size();
    IntStream.range(0, all.size())
        .filter(i -> i >= items || select.distinct() || select.items().get(i).returnsSet())
        .forEach(i -> deciding.addAll(all.get(i)));
    return all.subList(0, items);
  }

  /** A later round of a recursion may move a value to any column, and may end by it. */
  private void define(Query.Cte cte) {
    List<Set<Expr.ColumnRef>> columns = of(cte.query());
    if (cte.recursive()) {
      Set<Expr.ColumnRef> any = new HashSet<>();
      columns.forEach(any::addAll);
      deciding.addAll(any);
      columns = columns.stream().map(column -> any).toList();
    }
    bySource.put(cte.id(), columns);
  }

  private void read(From from) {
    if (from instanceof From.Join join) {
      read(join.left());
      read(join.right());
      deciding.addAll(of(join.condition()));
    } else if (from instanceof From.Derived derived) {
      bySource.put(derived.id(), of(derived.query()));
    } else if (from instanceof From.CteRef ref) {
      bySource.put(ref.id(), bySource.getOrDefault(ref.cte(), List.of()));
    } else if (from instanceof From.Unnest unnest) {
      List<Set<Expr.ColumnRef>> arrays = of(unnest.arrays());
      arrays.forEach(deciding::addAll);
      bySource.put(unnest.id(), arrays);
    }
  }

  private List<Set<Expr.ColumnRef>> of(List<Expr> values) {
    return values.stream().map(this::of).toList();
  }

  private Set<Expr.ColumnRef> of(Expr value) {
    Set<Expr.ColumnRef> found = new HashSet<>();
    value.forEach(
        part -> {
          if (part instanceof Expr.ColumnRef column) {
            List<Set<Expr.ColumnRef>> source = bySource.getOrDefault(column.source(), List.of());
            if (followed.test(column)) {
              found.add(column);
            } else if (column.slot() <= source.size()) {
              found.addAll(source.get(column.slot() - 1));
            }
          } else if (part instanceof Expr.Subquery subquery) {
            List<Set<Expr.ColumnRef>> columns = of(subquery.query());
            if (!(subquery instanceof Expr.Exists)) {
              columns.forEach(found::addAll);
            }
          }
        });
    return found;
  }

  private static List<Set<Expr.ColumnRef>> merged(List<List<Set<Expr.ColumnRef>>> rows) {
    List<Set<Expr.ColumnRef>> columns = new ArrayList<>();
    rows.get(0).forEach(first -> columns.add(new HashSet<>()));
    for (List<Set<Expr.ColumnRef>> row : rows) {
      IntStream.range(0, row.size()).forEach(i -> columns.get(i).addAll(row.get(i)));
    }
    return columns;
  }
}
