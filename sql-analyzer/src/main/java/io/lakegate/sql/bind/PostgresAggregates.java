package io.lakegate.sql.bind;

import io.lakegate.api.type.DataType;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Modifiers;
import io.lakegate.sql.tree.SortKey;
import io.lakegate.sql.value.Records;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** What PostgreSQL's aggregates do beyond their entries in the table of functions. */
record PostgresAggregates(Binding binding) {
  private static final Set<String> COLLECTING =
      Set.of("array_agg", "json_agg", "jsonb_agg", "string_agg");

  Expr call(String name, List<Expr> arguments, Modifiers modifiers) {
    Overloads.Choice choice = binding.calls.choose(name, arguments);
    DataType element = choice.element();
    if (name.matches("min|max") && (JsonKeys.isIn(element) || Records.is(element))) {
      throw Overloads.missing(name, List.of(element));
    }
    Expr result =
        modifiers.distinct() && COLLECTING.contains(name)
            ? distinct(name, arguments, modifiers)
            : binding.calls.apply(choice, arguments, modifiers);
    return name.equals("array_agg") ? new Grids(binding).stacked(result, true) : result;
  }

  /** PostgreSQL finds duplicates by sorting, and users count on the order that this leaves. */
  private Expr distinct(String name, List<Expr> arguments, Modifiers modifiers) {
    Expr given = arguments.get(0);
    Expr value =
        name.equals("string_agg")
            ? binding.casts.to(given, DataType.TEXT)
            : binding.casts.typed(given);
    Expr sorted = binding.rules.sortable(value);
    SortKey key =
        modifiers.order().stream()
            .filter(each -> !(each.value() instanceof Expr.Literal))
            .findFirst()
            .orElse(new SortKey(sorted, false, false));
    List<SortKey> order = value instanceof Expr.Literal ? List.of() : List.of(key.on(sorted));
    boolean plain = sorted.equals(value);
    Modifiers inOrder = new Modifiers(plain, order, modifiers.filter(), null);
    if (plain) {
      List<Expr> all = new ArrayList<>(arguments);
      all.set(0, value);
      return binding.calls.apply(binding.calls.choose(name, all), all, inOrder);
    }
    Expr values = binding.calls.sql("_distinct(_gather($1))", List.of(value), inOrder);
    return name.equals("array_agg") ? values : binding.calls.call("_" + name, values);
  }
}
