package io.lakegate.sql.bind;

import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.tree.Rewriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * Binds the keys of {@code GROUP BY}. What engines cannot group by becomes a column of a further
 * source: the rows of a set-returning function, and in grouping sets a constant or a second key of
 * the same value, each of which must turn null on its own in the totals.
 */
final class GroupKeys {
  /** The item is the one that the key names by position or alias, if it does. */
  record Key(Expr value, @Nullable SelectItem item) {}

  private final Binding binding;
  private final List<SelectItem> items;
  private final List<Key> keys = new ArrayList<>();

  /** The columns that stand for set-returning functions. */
  private final Map<Expr, Expr> unnested = new HashMap<>();

  /** Those that stand for constants which were written out as keys. */
  private final Map<Expr, Expr> constants = new HashMap<>();

  private @Nullable From from;

  GroupKeys(Binding binding, List<SelectItem> items, @Nullable From from) {
    this.binding = binding;
    this.items = items;
    this.from = from;
  }

  /** With the sources that the keys have added. */
  @Nullable From from() {
    return from;
  }

  Map<Expr, Expr> unnested() {
    return unnested;
  }

  List<List<Expr>> sets(List<SqlNode> elements, Function<SqlNode, Key> binder) {
    List<List<Expr>> numbered =
        new GroupingSets(node -> Expr.Literal.of(number(binder.apply(node)))).of(elements);
    joinSets();
    Rewriter joined = new Rewriter(unnested::get);
    List<Boolean> apart = keys.stream().map(key -> numbered.size() > 1 && isApart(key)).toList();
    Map<Expr, Expr> values = new HashMap<>();
    for (int i = 0; i < keys.size(); i++) {
      Key key = keys.get(i);
      Expr plain = binding.casts.typed(joined.of(key.value()));
      Expr value = apart.get(i) ? column(plain) : plain;
      values.put(Expr.Literal.of(i), value);
      if (key.item() != null) {
        key.item().value = value;
      } else if (apart.get(i)) {
        constants.put(key.value(), value);
      }
    }
    Rewriter named = new Rewriter(values::get);
    return numbered.stream().map(set -> named.all(set).stream().distinct().toList()).toList();
  }

  /** A constant that is a key is the first item of that value. Every item has been bound. */
  void matchConstants() {
    for (SelectItem item : items) {
      Expr column = constants.remove(item.value);
      if (column != null) {
        item.value = new Expr.GroupKey(column);
      }
    }
  }

  private int number(Key key) {
    if (!keys.contains(key)) {
      keys.add(key);
    }
    return keys.indexOf(key);
  }

  private void joinSets() {
    Set<Expr.Unnest> sets = new LinkedHashSet<>();
    for (Key key : keys) {
      key.value()
          .forEach(
              part -> {
                if (part instanceof Expr.Unnest rows) {
                  sets.add(rows);
                }
              });
    }
    if (!sets.isEmpty()) {
      int id = binding.newId();
      sets.forEach(
          rows -> unnested.put(rows, new Expr.ColumnRef(id, unnested.size() + 1, rows.type())));
      join(new From.Unnest(id, sets.stream().map(Expr.Unnest::array).toList(), false));
    }
  }

  private boolean isApart(Key key) {
    SelectItem item = key.item();
    return isConstant(key.value())
        || (item != null
            && keys.stream().filter(other -> other.value().equals(key.value())).count() > 1
            && items.subList(0, items.indexOf(item)).stream().anyMatch(item::repeats));
  }

  private static boolean isConstant(Expr value) {
    return !value.isVolatile()
        && !value.anyMatch(
            part ->
                part instanceof Expr.ColumnRef
                    || part instanceof Expr.Subquery
                    || part instanceof Expr.Unnest);
  }

  private Expr column(Expr value) {
    From.Derived source =
        new From.Derived(binding.newId(), Layers.over(null, List.of(value)), !isConstant(value));
    join(source);
    return source.columnRefs().get(0);
  }

  private void join(From.Source source) {
    from = from == null ? source : new From.Join(From.Kind.INNER, from, source, Expr.Literal.TRUE);
  }
}
