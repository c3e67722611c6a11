package io.lakegate.sql.facts;

import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.tree.Trees;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Notes what each table column is used for. */
final class Usage implements Trees.Visitor {
  enum Role {
    PROJECTED,
    FILTER,
    JOIN,
    GROUP
  }

  private record Key(int source, Role role) {}

  private final Lineage lineage;
  private final Map<Key, Set<Integer>> columns = new HashMap<>();
  private boolean groups;
  private boolean joins;

  Usage(Lineage lineage) {
    this.lineage = lineage;
  }

  Set<Integer> columns(From.Table table, Role role) {
    return Set.copyOf(columns.getOrDefault(new Key(table.id(), role), Set.of()));
  }

  boolean groups() {
    return groups;
  }

  /**
   * Whether table columns are matched with each other, as they are when one scan is joined with
   * itself.
   */
  boolean joins() {
    return joins;
  }

  private void add(Set<Expr.ColumnRef> used, Role role) {
    used.forEach(
        column ->
            columns
                .computeIfAbsent(new Key(column.source(), role), key -> new HashSet<>())
                .add(column.slot()));
  }

  @Override
  public void expression(Expr expression) {
    if (expression instanceof Expr.ColumnRef column) {
      add(Set.of(column), Role.PROJECTED);
    }
  }

  @Override
  public void from(From from) {
    if (from instanceof From.Join join) {
      condition(join.condition());
    }
  }

  @Override
  public void query(Query query) {
    if (query instanceof Query.Select select) {
      condition(select.where());
      groups |= select.distinct() || select.grouping() != null;
      if (select.grouping() != null) {
        select.grouping().keys().forEach(key -> add(lineage.origins(key), Role.GROUP));
        condition(select.grouping().having());
      }
    }
  }

  private void condition(Expr condition) {
    if (condition instanceof Expr.And
        || condition instanceof Expr.Or
        || condition instanceof Expr.Not) {
      condition.children().forEach(this::condition);
    } else if (condition instanceof Expr.Any any) {
      add(lineage.origins(any), Role.JOIN);
      IntStream.range(0, any.children().size())
          .forEach(i -> add(lineage.origins(any.query(), i), Role.JOIN));
    } else {
      boolean join =
          Lineage.references(condition).stream()
                  .filter(column -> !lineage.origins(column).isEmpty())
                  .map(Expr.ColumnRef::source)
                  .distinct()
                  .count()
              > 1;
      joins |= join;
      add(lineage.origins(condition), join ? Role.JOIN : Role.FILTER);
    }
  }
}
