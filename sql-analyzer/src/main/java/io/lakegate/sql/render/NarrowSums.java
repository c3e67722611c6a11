package io.lakegate.sql.render;

import io.lakegate.api.type.DataType;
import io.lakegate.api.type.NumericForm;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.value.Numerics;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * A product of two columns of money has a type of 30 digits, but hardly ever a value of more than
 * 18. DuckDB computes those twice as fast, in 64 bits, and fails on one that does not fit.
 */
final class NarrowSums {
  private static final int DIGITS = 18;

  /** With more decimals, ordinary values would not fit. */
  private static final int MOST_DECIMALS = 8;

  private static final Set<String> OPERATORS = Set.of("+", "-", "*");

  private NarrowSums() {}

  /**
   * The sums that gain, each with its narrow form. Only those of the outermost query count, which
   * has seen all their terms before it gives a row.
   */
  static Map<Expr, Expr> of(Query query) {
    if (query instanceof Query.With with) {
      return of(with.body());
    }
    Map<Expr, Expr> sums = new HashMap<>();
    if (query instanceof Query.Select select) {
      select.forEachPart(
          part -> {
            if (part instanceof Expr.Aggregate sum && gains(sum)) {
              sums.put(
                  sum,
                  new Expr.Aggregate(
                      sum.routine(),
                      sum.arguments().stream().map(NarrowSums::narrowed).toList(),
                      sum.modifiers(),
                      sum.type()));
            }
          });
    }
    return sums;
  }

  private static boolean gains(Expr.Aggregate call) {
    return call.routine().name().equals("sum")
        && call.modifiers().window() == null
        && !call.isVolatile()
        && call.arguments().get(0).type().precision() > DIGITS
        && canNarrow(call.arguments().get(0));
  }

  private static boolean canNarrow(Expr term) {
    DataType type = term.type();
    if (!type.is(TypeKind.NUMERIC)
        || type.form() != NumericForm.FIXED
        || Numerics.isMixed(type)
        || type.scale() > MOST_DECIMALS) {
      return false;
    }
    return type.precision() <= DIGITS
        || (term instanceof Expr.Call call
            && OPERATORS.contains(call.routine().name())
            && call.children().stream().allMatch(NarrowSums::canNarrow));
  }

  private static Expr narrowed(Expr term) {
    return term instanceof Expr.Call call && term.type().precision() > DIGITS
        ? new Expr.Call(
            call.routine(),
            call.children().stream().map(NarrowSums::narrowed).toList(),
            DataType.numeric(DIGITS, term.type().scale()))
        : term;
  }
}
