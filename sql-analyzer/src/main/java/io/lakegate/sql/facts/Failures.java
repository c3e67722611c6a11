package io.lakegate.sql.facts;

import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.tree.Trees;

/** Tells whether a row's values can make a query fail, and so show in its error. */
public final class Failures {
  private Failures() {}

  /** False only if the query does no more than compare, choose and aggregate. */
  public static boolean possibleIn(Query query) {
    boolean[] possible = {false};
    Trees.walk(
        query,
        new Trees.Visitor() {
          @Override
          public void expression(Expr part) {
            possible[0] |= !isHarmless(part);
          }
        });
    return possible[0];
  }

  private static boolean isHarmless(Expr part) {
    return part instanceof Expr.Condition
        || part instanceof Expr.ColumnRef
        || part instanceof Expr.Literal
        || part instanceof Expr.Case
        || part instanceof Expr.GroupKey
        || part instanceof Expr.Aggregate
        || (part instanceof Expr.Cast cast
            && cast.type().kind().isString()
            && cast.operand().type().kind().isString());
  }
}
