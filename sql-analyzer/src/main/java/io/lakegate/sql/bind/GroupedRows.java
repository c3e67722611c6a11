package io.lakegate.sql.bind;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.scan.ScanFilter.Operator;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.tree.Rewriter;
import io.lakegate.sql.tree.SortKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Partss a grouped {@code SELECT} in two: a subquery that gives each group's keys and aggregates,
 * and the rest. That is needed where subqueries use its aggregates, and where values that differ
 * can fall in one group, as {@code 1} and {@code 1.0} do in {@code jsonb}.
 */
final class GroupedRows {
  private final Binding binding;
  private final Query.Select select;
  private final Query.Grouping grouping;
  private final int id;
  private final List<Expr> values;

  /** What is really grouped by, for the keys that are not. */
  private final Map<Expr, Expr> matched = new HashMap<>();

  /** A query, and the values of {@code DISTINCT ON} in it. */
  record Parts(Query.Select select, List<Expr> distinctOn) {}

  GroupedRows(Binding binding, Query.Select select, Clause.Level level) {
    this.binding = binding;
    this.select = select;
    this.grouping = requireNonNull(select.grouping());
    this.values = new ArrayList<>(level.lifted);
    for (Expr key : level.keys) {
      Expr match = binding.rules.matchable(key);
      if (!match.equals(key)) {
        matched.put(key, match);
      }
    }
    this.id = level.liftedSource(binding);
  }

  static Parts of(Binding binding, Parts whole, Clause.Level level) {
    boolean needed =
        !level.lifted.isEmpty()
            || level.keys.stream().anyMatch(key -> !binding.rules.matchable(key).equals(key));
    return needed
        ? new GroupedRows(binding, whole.select(), level).split(whole.distinctOn())
        : whole;
  }

  private Parts split(List<Expr> distinctOn) {
    List<Expr> keys = grouping.keys();
    Rewriter above =
        new Rewriter(
            part ->
                part instanceof Expr.GroupKey
                        || (part instanceof Expr.Aggregate call
                            && call.modifiers().window() == null)
                    ? column(part)
                    : keys.contains(part) && !(part instanceof Expr.Literal)
                        ? column(new Expr.GroupKey(part))
                        : null,
            part ->
                part instanceof Expr.ColumnRef && keys.contains(part)
                    ? column(new Expr.GroupKey(part))
                    : null);
    List<Expr> items = above.all(select.items());
    Expr having = above.of(grouping.having());
    List<SortKey> order = above.order(select.order());
    List<Expr> on = above.all(distinctOn);
    From groups = new From.Derived(id, groups(), false);
    return new Parts(
        new Query.Select(
            select.columns(), items, select.distinct(), groups, having, null, order, -1, 0),
        on);
  }

  private Expr column(Expr value) {
    if (!values.contains(value)) {
      values.add(value);
    }
    return new Expr.ColumnRef(id, values.indexOf(value) + 1, value.type());
  }

  private Query groups() {
    List<Expr> items = values.stream().map(this::inGroup).toList();
    List<List<Expr>> sets =
        grouping.sets().stream().map(set -> set.stream().map(this::match).toList()).toList();
    return new Query.Select(
        Layers.unnamed(items),
        items,
        false,
        select.from(),
        select.where(),
        new Query.Grouping(sets, Expr.Literal.TRUE),
        List.of(),
        -1,
        0);
  }

  private Expr match(Expr key) {
    return matched.getOrDefault(key, key);
  }

  private Expr inGroup(Expr value) {
    if (value instanceof Expr.Aggregate call && call.routine().name().equals("grouping")) {
      return binding.calls.call("grouping", call.arguments().stream().map(this::match).toList());
    }
    if (!(value instanceof Expr.GroupKey key) || !matched.containsKey(key.key())) {
      return value;
    }
    Expr first = binding.calls.call("_first", key.key());
    if (grouping.sets().size() == 1) {
      return first;
    }
    Expr grouped =
        new Expr.Compare(
            Operator.EQ, binding.calls.call("grouping", match(key.key())), Expr.Literal.of(0));
    return Conditions.onlyIf(grouped, first);
  }
}
