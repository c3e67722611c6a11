package io.lakegate.sql.facts;

import io.lakegate.api.type.DataType;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.tree.Trait;
import io.lakegate.sql.tree.Trees;

/**
 * Finds what can make two runs of a query over the same rows differ. {@code now()} and the session
 * cannot, since the binder has made constants of them.
 */
public final class Repeatability implements Trees.Visitor {
  private boolean holds = true;

  private Repeatability() {}

  public static boolean holdsFor(Query query) {
    Repeatability found = new Repeatability();
    Trees.walk(query, found);
    return found.holds;
  }

  @Override
  public void expression(Expr expression) {
    if (expression instanceof Expr.Call call) {
      holds &=
          !call.routine().has(Trait.VOLATILE)
              && !(call.routine().has(Trait.CLOCK) && hasTimes(call.type()));
    }
  }

  private static boolean hasTimes(DataType type) {
    return switch (type.kind()) {
      case DATE, TIME, TIMESTAMP, TIMESTAMPTZ -> true;
      default -> type.fields().stream().anyMatch(field -> hasTimes(field.type()));
    };
  }
}
