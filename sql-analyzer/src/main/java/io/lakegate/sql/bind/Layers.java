package io.lakegate.sql.bind;

import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.type.Column;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.tree.Modifiers;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.tree.SortKey;
import io.lakegate.sql.tree.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Wraps queries in further queries, to spell out what not every engine has. */
public final class Layers {
  private Layers() {}

  /**
   * A query as a source, with its items, the extra values and its sort keys as that source's
   * columns.
   */
  record Exposed(From.Derived source, List<Expr> items, List<Expr> extras, List<SortKey> order) {}

  /** Selects values from every row of a source. */
  public static Query.Select over(@Nullable From source, List<Expr> items) {
    return Query.Select.of(unnamed(items), items, source, Expr.Literal.TRUE);
  }

  static List<Column> unnamed(List<Expr> items) {
    return items.stream().map(item -> new Column(OutputNames.NONE, item.type())).toList();
  }

  static List<Column> retyped(List<Column> columns, List<Expr> items) {
    return IntStream.range(0, items.size())
        .mapToObj(i -> new Column(columns.get(i).name(), items.get(i).type()))
        .toList();
  }

  /** The extras are expressions of the query's own level, which only a plain {@code SELECT} has. */
  static Exposed expose(Binding binding, Query query, List<Expr> extras) {
    if (!(query instanceof Query.Select select)) {
      From.Derived source = new From.Derived(binding.newId(), query, false);
      return new Exposed(source, source.columnRefs(), List.of(), List.of());
    }
    List<Expr> all = new ArrayList<>(select.items());
    Stream.concat(extras.stream(), select.order().stream().map(SortKey::value))
        .filter(value -> !all.contains(value))
        .forEachOrdered(all::add);
    boolean cut = select.limit() >= 0 || select.offset() > 0;
    From.Derived source =
        new From.Derived(
            binding.newId(),
            new Query.Select(
                unnamed(all),
                all,
                select.distinct(),
                select.from(),
                select.where(),
                select.grouping(),
                cut ? select.order() : List.of(),
                select.limit(),
                select.offset()),
            false);
    List<Expr> columns = source.columnRefs();
    return new Exposed(
        source,
        columns.subList(0, select.items().size()),
        extras.stream().map(extra -> columns.get(all.indexOf(extra))).toList(),
        select.order().stream()
            .map(
                key ->
                    new SortKey(
                        columns.get(all.indexOf(key.value())), key.descending(), key.nullsFirst()))
            .toList());
  }

  /**
   * Keeps the first rows of each partition of an ordered query, as {@code DISTINCT ON} and {@code
   * WITH TIES} do.
   *
   * @param ranking the window function that numbers the rows
   */
  static Query.Select firstRows(
      Binding binding, Query.Select select, List<Expr> partition, String ranking, long count) {
    Exposed rows = expose(binding, select, partition);
    List<Expr> inner = rows.source().columnRefs();
    Expr rank =
        binding.calls.apply(
            binding.calls.choose(ranking, List.of()),
            List.of(),
            new Modifiers(false, List.of(), null, new Window(rows.extras(), rows.order(), null)));
    From.Derived ranked =
        new From.Derived(
            binding.newId(),
            over(rows.source(), Stream.concat(inner.stream(), Stream.of(rank)).toList()),
            false);
    List<Expr> outer = ranked.columnRefs();
    Expr kept =
        binding.comparisons.compare(
            ScanFilter.Operator.LE, outer.get(inner.size()), Expr.Literal.of(count));
    List<SortKey> order =
        rows.order().stream()
            .map(
                key ->
                    new SortKey(
                        outer.get(inner.indexOf(key.value())), key.descending(), key.nullsFirst()))
            .toList();
    return Query.Select.of(select.columns(), outer.subList(0, select.items().size()), ranked, kept)
        .ordered(order, -1, 0);
  }

  /** A {@code SELECT DISTINCT} whose sort keys follow from its items without being among them. */
  static Query.Select distinctWith(Binding binding, Query.Select select, List<Expr> keys) {
    Exposed rows = expose(binding, select, keys);
    return Query.Select.of(select.columns(), rows.items(), rows.source(), Expr.Literal.TRUE)
        .ordered(rows.order(), -1, 0);
  }

  /** The query with each output column passed through a conversion, by its index. */
  public static Query converted(
      Binding binding, Query query, BiFunction<Integer, Expr, Expr> conversion) {
    if (query instanceof Query.With with) {
      return new Query.With(with.ctes(), converted(binding, with.body(), conversion));
    }
    if (query instanceof Query.Select select && !select.distinct()) {
      List<Expr> items = each(select.items(), conversion);
      return new Query.Select(
          retyped(select.columns(), items),
          items,
          false,
          select.from(),
          select.where(),
          select.grouping(),
          select.order(),
          select.limit(),
          select.offset());
    }
    Exposed rows = expose(binding, query, List.of());
    List<Expr> items = each(rows.items(), conversion);
    return items.equals(rows.items())
        ? query
        : Query.Select.of(retyped(query.columns(), items), items, rows.source(), Expr.Literal.TRUE)
            .ordered(rows.order(), -1, 0);
  }

  private static List<Expr> each(List<Expr> items, BiFunction<Integer, Expr, Expr> conversion) {
    return IntStream.range(0, items.size())
        .mapToObj(i -> conversion.apply(i, items.get(i)))
        .toList();
  }
}
