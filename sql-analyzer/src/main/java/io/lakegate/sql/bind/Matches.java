package io.lakegate.sql.bind;

import io.lakegate.api.scan.RowLocation;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.sql.facts.Scans;
import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.tree.Query;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The rows that an {@code UPDATE}, a {@code DELETE} or a {@code MERGE} is about, each with those
 * that it is joined to.
 *
 * @param old the values of the table's columns
 * @param location those of {@link RowLocation#COLUMNS}
 */
record Matches(
    ChangedTable table,
    From.Table scan,
    From from,
    Expr where,
    Scope scope,
    List<Expr> old,
    List<Expr> location) {

  static Matches of(ChangedTable table, From.Table scan, FromBinder.Bound all, Scope outer) {
    return new Matches(
        table,
        scan,
        all.from(),
        Expr.Literal.TRUE,
        all.in(outer),
        table.row(scan.id()),
        RowLocation.COLUMNS.stream()
            .<Expr>map(column -> new Expr.ColumnRef(scan.id(), column.id(), column.type()))
            .toList());
  }

  Matches where(Expr condition) {
    return new Matches(table, scan, from, Conditions.and(where, condition), scope, old, location);
  }

  /** False where an outer join has no row of the table. */
  Expr isStored() {
    return new Expr.Not(new Expr.IsNull(location.get(0)));
  }

  boolean isJoined() {
    return from instanceof From.Join;
  }

  /** The location by id. Only an updated row needs its row id. */
  Map<Integer, Expr> located(boolean withRowId) {
    Map<Integer, Expr> values = new LinkedHashMap<>();
    for (int i = 0; i < location.size(); i++) {
      values.put(RowLocation.COLUMNS.get(i).id(), location.get(i));
    }
    if (!withRowId) {
      values.remove(RowLocation.ROW_ID.id());
    }
    return values;
  }

  /** The first of a lone table's rows, chosen before any new value is computed. */
  Matches first(Binding binding, Syntax.Ordered ordering, boolean withValues) {
    ExpressionBinder expressions = new ExpressionBinder(binding, Clause.of("ORDER BY", scope));
    List<Expr> items = new ArrayList<>(location);
    items.addAll(withValues ? old : List.of());
    Query.Select sorted =
        Query.Select.of(Layers.unnamed(items), items, from, where)
            .ordered(ordering.order().stream().map(expressions::sortKey).toList(), -1, 0);
    From.Derived kept =
        new From.Derived(
            binding.newId(), new RowsKept(binding, scope).of(sorted, List.of(), ordering), false);
    List<Expr> refs = kept.columnRefs();
    UnaryOperator<Expr> moved =
        value -> items.contains(value) ? refs.get(items.indexOf(value)) : value;
    return new Matches(
        table,
        scan,
        kept,
        Expr.Literal.TRUE,
        scope.replacing(moved),
        old.stream().map(moved).toList(),
        location.stream().map(moved).toList());
  }

  /** Admits every row of the table that is not among these. */
  ScanFilter others(Binding binding) {
    if (!from.equals(scan) || scan.schema().restriction() != null) {
      return ScanFilter.ALL;
    }
    Query others = Query.Select.of(List.of(), List.of(), scan, mayFail(where, true));
    return new Scans(others, binding.conversions).of(scan).filter();
  }

  /** True at least where the condition does not have the wanted value, so also where it is null. */
  private static Expr mayFail(Expr condition, boolean wanted) {
    Expr opposite = wanted ? Conditions.not(condition) : condition;
    if (condition instanceof Expr.Not not) {
      return mayFail(not.operand(), !wanted);
    } else if (condition instanceof Expr.And || condition instanceof Expr.Or) {
      List<Expr> terms = condition.children().stream().map(term -> mayFail(term, wanted)).toList();
      return (condition instanceof Expr.And) == wanted
          ? Conditions.or(terms)
          : Conditions.and(terms);
    } else if (condition.anyMatch(Expr.Subquery.class::isInstance) || condition.isNullConstant()) {
      return Expr.Literal.TRUE;
    } else if (condition instanceof Expr.In in) {
      return mayFail(
          new Expr.Or(
              in.values().stream()
                  .<Expr>map(value -> new Expr.Compare(ScanFilter.Operator.EQ, in.operand(), value))
                  .toList()),
          wanted);
    } else if (condition instanceof Expr.IsNull || condition instanceof Expr.Literal) {
      return opposite;
    } else if (condition instanceof Expr.Compare test
        && test.operator() == (wanted ? ScanFilter.Operator.EQ : ScanFilter.Operator.NE)) {
      // Ranges, unlike an inequality, still tell about a column behind a cast or a date_trunc.
      opposite =
          Conditions.and(
              opposite,
              Conditions.or(
                  new Expr.Compare(ScanFilter.Operator.LT, test.left(), test.right()),
                  new Expr.Compare(ScanFilter.Operator.GT, test.left(), test.right())));
    }
    List<Expr> operands =
        condition instanceof Expr.Compare ? condition.children() : List.of(condition);
    return Conditions.or(
        Stream.concat(Stream.of(opposite), operands.stream().map(Conditions::isNull)).toList());
  }
}
