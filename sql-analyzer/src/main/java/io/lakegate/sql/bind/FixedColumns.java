package io.lakegate.sql.bind;

import io.lakegate.api.scan.ScanFilter.Operator;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the columns that have one value in each group without being grouped by, because a condition
 * equates them with a constant or with a key. MySQL lets a query select them.
 */
final class FixedColumns {
  private FixedColumns() {}

  static Set<Expr> of(List<Expr> keys, @Nullable From from, Expr where) {
    List<Expr> equalities =
        Stream.concat(where.conjuncts().stream(), innerJoinTerms(from))
            .filter(
                term -> term instanceof Expr.Compare compare && compare.operator() == Operator.EQ)
            .toList();
    Set<Expr> fixed = new HashSet<>(keys);
    int known;
    do {
      known = fixed.size();
      for (Expr equality : equalities) {
        if (equality.children().stream()
            .anyMatch(side -> side instanceof Expr.Literal || fixed.contains(side))) {
          equality.children().stream().filter(Expr.ColumnRef.class::isInstance).forEach(fixed::add);
        }
      }
    } while (fixed.size() > known);
    keys.forEach(fixed::remove);
    return fixed;
  }

  private static Stream<Expr> innerJoinTerms(@Nullable From from) {
    return from instanceof From.Join join && join.kind() == From.Kind.INNER
        ? Stream.concat(
            join.condition().conjuncts().stream(),
            Stream.concat(innerJoinTerms(join.left()), innerJoinTerms(join.right())))
        : Stream.empty();
  }
}
