package io.lakegate.sql.bind;

import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.tree.Trees;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes null the columns of subqueries that nothing reads. Most of a view's are such, and would
 * otherwise be fetched and priced. A query is taken from the outside in and from right to left, so
 * every use of a source has been seen when its turn comes.
 */
final class UnusedColumns implements Trees.Visitor {
  /** The positions that are read, by the id of a source. */
  private final Map<Integer, Set<Integer>> read = new HashMap<>();

  private final List<From.CteRef> references = new ArrayList<>();

  private UnusedColumns() {}

  static Query removed(Query query) {
    return new UnusedColumns().pruned(query, position -> true);
  }

  @Override
  public void expression(Expr expression) {
    if (expression instanceof Expr.ColumnRef column) {
      read.computeIfAbsent(column.source(), id -> new HashSet<>()).add(column.slot());
    }
  }

  @Override
  public void from(From from) {
    if (from instanceof From.CteRef reference) {
      references.add(reference);
    }
  }

  private boolean isRead(int source, int position) {
    return read.getOrDefault(source, Set.of()).contains(position);
  }

  private void note(List<Expr> expressions) {
    Trees.walk(new Query.Values(List.of(), List.of(expressions)), this);
  }

  private Query pruned(Query query, IntPredicate wanted) {
    if (query instanceof Query.With with) {
      Query body = pruned(with.body(), wanted);
      List<Query.Cte> ctes = new ArrayList<>(with.ctes());
      for (int i = ctes.size() - 1; i >= 0; i--) {
        ctes.set(i, pruned(ctes.get(i)));
      }
      return new Query.With(ctes, body);
    } else if (query instanceof Query.SetOperation set) {
      IntPredicate needed = set.operator().equals("UNION ALL") ? wanted : position -> true;
      return new Query.SetOperation(
          set.columns(),
          set.operator(),
          set.operands().stream().map(operand -> pruned(operand, needed)).toList());
    } else if (query instanceof Query.Select select) {
      return pruned(select, wanted);
    }
    Trees.walk(query, this);
    return query;
  }

  private Query.Cte pruned(Query.Cte cte) {
    List<From.CteRef> uses = references.stream().filter(each -> each.cte() == cte.id()).toList();
    IntPredicate wanted =
        position -> cte.recursive() || uses.stream().anyMatch(use -> isRead(use.id(), position));
    return new Query.Cte(cte.id(), pruned(cte.query(), wanted), cte.recursive());
  }

  private Query pruned(Query.Select select, IntPredicate wanted) {
    // Without its aggregates, a query with no keys would no longer give one row.
    boolean all =
        select.distinct() || (select.grouping() != null && select.grouping().keys().isEmpty());
    List<Expr> items =
        IntStream.range(0, select.items().size())
            .mapToObj(
                i -> {
                  Expr item = select.items().get(i);
                  return all || wanted.test(i + 1) || item.returnsSet()
                      ? item
                      : new Expr.Literal(item.type(), null);
                })
            .toList();
    note(with(select, items, select.from()).expressions());
    return with(select, items, select.from() == null ? null : pruned(select.from()));
  }

  private static Query.Select with(Query.Select select, List<Expr> items, @Nullable From from) {
    return new Query.Select(
        select.columns(),
        items,
        select.distinct(),
        from,
        select.where(),
        select.grouping(),
        select.order(),
        select.limit(),
        select.offset());
  }

  private From pruned(From from) {
    if (from instanceof From.Join join) {
      note(List.of(join.condition()));
      From right = pruned(join.right());
      return new From.Join(join.kind(), pruned(join.left()), right, join.condition());
    } else if (from instanceof From.Derived derived) {
      return new From.Derived(
          derived.id(),
          pruned(derived.query(), position -> isRead(derived.id(), position)),
          derived.lateral());
    } else if (from instanceof From.Unnest unnest) {
      note(unnest.arrays());
    }
    from(from);
    return from;
  }
}
