package io.lakegate.sql.facts;

import io.lakegate.api.scan.ScanFilter;
import io.lakegate.sql.tree.Expr;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What is known, at one place in a query, about the rows that matter to its result.
 *
 * @param equals for a column, the expressions that have its value in those rows
 */
record Knowledge(List<Fact> facts, Map<Expr.ColumnRef, List<Expr>> equals) {
  static final Knowledge NONE = new Knowledge(List.of(), Map.of());

  /**
   * A condition that the rows meet. Above an outer join it also sees the nulls that stand in for a
   * missing row, so that a test for null says nothing about stored rows.
   */
  record Fact(Expr condition, boolean aboveOuterJoin) {}

  Knowledge and(Expr condition) {
    if (condition.equals(Expr.Literal.TRUE)) {
      return this;
    }
    List<Fact> more = new ArrayList<>(facts);
    Map<Expr.ColumnRef, List<Expr>> moreEquals = new HashMap<>(equals);
    for (Expr term : condition.conjuncts()) {
      more.add(new Fact(term, false));
      if (term instanceof Expr.Compare compare
          && compare.operator() == ScanFilter.Operator.EQ
          && compare.left() instanceof Expr.ColumnRef left
          && compare.right() instanceof Expr.ColumnRef right
          && !left.type().kind().isFloat()) {
        add(moreEquals, left, right);
        add(moreEquals, right, left);
      }
    }
    return new Knowledge(more, moreEquals);
  }

  Knowledge defining(Map<Expr.ColumnRef, Expr> definitions) {
    if (facts.isEmpty()) {
      return NONE;
    }
    Map<Expr.ColumnRef, List<Expr>> moreEquals = new HashMap<>(equals);
    definitions.forEach((column, value) -> add(moreEquals, column, value));
    return new Knowledge(facts, moreEquals);
  }

  Knowledge aboveOuterJoin() {
    return new Knowledge(
        facts.stream().map(fact -> new Fact(fact.condition(), true)).toList(), equals);
  }

  private static void add(
      Map<Expr.ColumnRef, List<Expr>> equals, Expr.ColumnRef column, Expr value) {
    equals.merge(
        column,
        List.of(value),
        (old, added) -> Stream.concat(old.stream(), added.stream()).toList());
  }
}
