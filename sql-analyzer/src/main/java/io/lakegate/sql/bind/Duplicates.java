package io.lakegate.sql.bind;

import io.lakegate.api.type.Column;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.tree.Modifiers;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.tree.SortKey;
import io.lakegate.sql.value.Errors;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Spells {@code DISTINCT} and set operations as groupings, for rows that the dialect takes for
 * equal where an engine would not. One row stands for those that match it.
 */
record Duplicates(Binding binding) {
  boolean needMatching(List<Expr> values) {
    return values.stream().anyMatch(value -> !binding.rules.matchable(value).equals(value));
  }

  Query.Select removed(Query.Select select) {
    Layers.Exposed rows = Layers.expose(binding, select, List.of());
    List<SortKey> order = rows.order().stream().map(key -> key.on(first(key.value()))).toList();
    return grouped(select.columns(), rows.source(), rows.items(), Expr.Literal.TRUE)
        .ordered(order, -1, 0);
  }

  Query of(Query.SetOperation set) {
    if (set.operator().equals("UNION ALL")
        || !needMatching(new From.Derived(0, set, false).columnRefs())) {
      return set;
    } else if (set.operator().endsWith("ALL")) {
      throw Errors.unsupported(set.operator() + " is not supported for columns of these types")
          .withHint("Cast JSON to text, or leave out ALL.");
    }
    List<Query> sides =
        IntStream.range(0, set.operands().size())
            .mapToObj(i -> numbered(set.operands().get(i), i))
            .toList();
    From.Derived all =
        new From.Derived(
            binding.newId(),
            new Query.SetOperation(sides.get(0).columns(), "UNION ALL", sides),
            false);
    int width = set.columns().size();
    List<Expr> side = List.of(all.columnRefs().get(width), Expr.Literal.of(sides.size()));
    Modifiers distinct = new Modifiers(true, List.of(), null, null);
    Expr kept =
        switch (set.operator()) {
          case "INTERSECT" -> binding.calls.sql("count($1) = $2", side, distinct);
          case "EXCEPT" -> binding.calls.sql("max($1) = 0", side, Modifiers.NONE);
          default -> Expr.Literal.TRUE;
        };
    return grouped(set.columns(), all, all.columnRefs().subList(0, width), kept);
  }

  private Query numbered(Query operand, int number) {
    From.Derived rows = new From.Derived(binding.newId(), operand, false);
    return Layers.over(
        rows,
        Stream.concat(rows.columnRefs().stream(), Stream.of(Expr.Literal.of(number))).toList());
  }

  private Query.Select grouped(List<Column> columns, From rows, List<Expr> values, Expr having) {
    List<Expr> keys = values.stream().map(binding.rules::matchable).toList();
    return new Query.Select(
        columns,
        values.stream()
            .map(value -> keys.contains(value) ? new Expr.GroupKey(value) : first(value))
            .toList(),
        false,
        rows,
        Expr.Literal.TRUE,
        new Query.Grouping(List.of(keys), having),
        List.of(),
        -1,
        0);
  }

  private Expr first(Expr value) {
    return binding.calls.call("_first", value);
  }
}
