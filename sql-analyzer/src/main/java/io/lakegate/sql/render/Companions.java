package io.lakegate.sql.render;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.tree.Trees;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Columns that a subquery in {@code FROM} or {@code WITH} gains, for the texts of its numerics. */
final class Companions {
  /** A source's id, or a WITH query's. */
  record Key(int id, boolean cte) {}

  /** Computes a companion from the item that it goes with. */
  private record Extra(int slot, Object kind, DataType type, UnaryOperator<Expr> of) {}

  private final @Nullable Query root;
  private final Map<Integer, Key> keys = new HashMap<>();
  private final Map<Key, Query> queries = new HashMap<>();
  private final Map<Integer, From.Unnest> unnests = new HashMap<>();
  private final Map<Key, List<Extra>> extras = new HashMap<>();
  private boolean surveyed;

  /** With no root, every source is taken for a table. */
  Companions(@Nullable Query root) {
    this.root = root;
  }

  private void survey() {
    if (surveyed || root == null) {
      return;
    }
    surveyed = true;
    Trees.walk(
        root,
        new Trees.Visitor() {
          @Override
          public void query(Query query) {
            if (query instanceof Query.With with) {
              with.ctes().forEach(cte -> queries.put(new Key(cte.id(), true), cte.query()));
            }
          }

          @Override
          public void from(From from) {
            if (from instanceof From.Derived derived) {
              keys.put(derived.id(), new Key(derived.id(), false));
              queries.put(new Key(derived.id(), false), derived.query());
            } else if (from instanceof From.CteRef reference) {
              keys.put(reference.id(), new Key(reference.cte(), true));
            } else if (from instanceof From.Unnest rows) {
              unnests.put(rows.id(), rows);
            }
          }
        });
  }

  /** Null for a table or an {@code unnest}. */
  @Nullable Key key(int source) {
    survey();
    return keys.get(source);
  }

  Query query(Key key) {
    return requireNonNull(queries.get(key));
  }

  /** The array whose elements a column has, if it comes from an {@code unnest}. */
  @Nullable Expr array(Expr.ColumnRef column) {
    survey();
    From.Unnest rows = unnests.get(column.source());
    return rows == null || column.slot() > rows.arrays().size()
        ? null
        : rows.arrays().get(column.slot() - 1);
  }

  int count() {
    return extras.values().stream().mapToInt(List::size).sum();
  }

  /** Asks for a companion. One of the same kind for the same column is added only once. */
  Expr of(Expr.ColumnRef column, Object kind, DataType type, UnaryOperator<Expr> of) {
    Key key = key(column.source());
    From.Unnest rows = unnests.get(column.source());
    List<Extra> list =
        extras.computeIfAbsent(
            key == null ? new Key(column.source(), false) : key, unused -> new ArrayList<>());
    int index = 0;
    while (index < list.size()
        && !(list.get(index).slot == column.slot() && list.get(index).kind.equals(kind))) {
      index++;
    }
    if (index == list.size()) {
      list.add(new Extra(column.slot(), kind, type, of));
    }
    int width = key == null ? requireNonNull(rows).arrays().size() : query(key).columns().size();
    return new Expr.ColumnRef(column.source(), width + index + 1, type);
  }

  /** Whether an {@code unnest} has room for more columns. */
  boolean canWiden(int source) {
    return !requireNonNull(unnests.get(source)).ordinality();
  }

  From widened(From from) {
    if (from instanceof From.Derived derived) {
      return new From.Derived(
          derived.id(), widened(new Key(derived.id(), false), derived.query()), derived.lateral());
    }
    return from instanceof From.Unnest rows ? widened(rows) : from;
  }

  Query.Cte widened(Query.Cte cte) {
    return new Query.Cte(cte.id(), widened(new Key(cte.id(), true), cte.query()), cte.recursive());
  }

  private From.Unnest widened(From.Unnest rows) {
    List<Expr> arrays = new ArrayList<>(rows.arrays());
    for (Extra extra : List.copyOf(extras.getOrDefault(new Key(rows.id(), false), List.of()))) {
      arrays.add(extra.of.apply(arrays.get(extra.slot - 1)));
    }
    return new From.Unnest(rows.id(), arrays, rows.ordinality());
  }

  private Query widened(Key key, Query query) {
    Query wide = query;
    for (Extra extra : List.copyOf(extras.getOrDefault(key, List.of()))) {
      wide = with(wide, extra.slot, wide.columns().size() + 1, extra.type, extra.of);
    }
    return wide;
  }

  /** What gives a query's column: an item of each branch, or a cell of each row. */
  static List<Expr> items(Query query, int slot) {
    if (query instanceof Query.Select select) {
      return List.of(select.items().get(slot - 1));
    } else if (query instanceof Query.Values values) {
      return values.rows().stream().map(row -> row.get(slot - 1)).toList();
    } else if (query instanceof Query.SetOperation set) {
      return set.operands().stream().flatMap(operand -> items(operand, slot).stream()).toList();
    }
    return items(((Query.With) query).body(), slot);
  }

  /** Whether it compares whole rows, so that another column could change which it keeps. */
  static boolean comparesRows(Query query) {
    if (query instanceof Query.SetOperation set) {
      return !set.operator().equals("UNION ALL")
          || set.operands().stream().anyMatch(Companions::comparesRows);
    }
    return query instanceof Query.With with
        ? comparesRows(with.body())
        : query instanceof Query.Select select && select.distinct();
  }

  /** Computes a column from the items of another, in its place or after the last. */
  static Query with(Query query, int from, int to, DataType type, UnaryOperator<Expr> of) {
    List<Column> columns =
        put(query.columns(), to, new Column(query.columns().get(from - 1).name(), type));
    if (query instanceof Query.Select select) {
      return new Query.Select(
          columns,
          put(select.items(), to, of.apply(select.items().get(from - 1))),
          select.distinct(),
          select.from(),
          select.where(),
          select.grouping(),
          select.order(),
          select.limit(),
          select.offset());
    } else if (query instanceof Query.Values values) {
      return new Query.Values(
          columns,
          values.rows().stream().map(row -> put(row, to, of.apply(row.get(from - 1)))).toList());
    } else if (query instanceof Query.SetOperation set) {
      return new Query.SetOperation(
          columns,
          set.operator(),
          set.operands().stream().map(operand -> with(operand, from, to, type, of)).toList());
    }
    Query.With with = (Query.With) query;
    return new Query.With(with.ctes(), with(with.body(), from, to, type, of));
  }

  private static <T> List<T> put(List<T> list, int slot, T element) {
    List<T> changed = new ArrayList<>(list);
    if (slot > list.size()) {
      changed.add(element);
    } else {
      changed.set(slot - 1, element);
    }
    return changed;
  }
}
