package io.lakegate.sql.bind;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.tree.Trees;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Rejects the recursive terms that have no meaning, and which engines would run all the same. */
record Recursion(Binding binding, int cte, String name) {
  void check(Query step) {
    if (references(step) > 1) {
      throw error("must not appear more than once");
    }
    query(step);
  }

  /** The scope of the first term, in which the name is taken but cannot be used. */
  Scope beforeFirstRow(Scope outer) {
    return outer.with(
        name,
        new Scope.CommonTable(
            cte,
            List.of(),
            () -> {
              throw error("must not appear within its non-recursive term");
            }));
  }

  private int references(Query query) {
    Set<Integer> found = new HashSet<>();
    Trees.walk(
        query,
        new Trees.Visitor() {
          @Override
          public void from(From from) {
            if (from instanceof From.CteRef reference && reference.cte() == cte) {
              found.add(reference.id());
            }
          }
        });
    return found.size();
  }

  private void forbid(Query query, String where) {
    if (references(query) > 0) {
      throw error("must not appear within " + where);
    }
  }

  private void query(Query query) {
    if (query instanceof Query.With with) {
      with.ctes().forEach(each -> query(each.query()));
      query(with.body());
    } else if (query instanceof Query.SetOperation set) {
      for (int i = 0; i < set.operands().size(); i++) {
        if (!set.operator().matches("UNION.*|INTERSECT" + (i == 0 ? "|EXCEPT" : ""))) {
          forbid(set.operands().get(i), set.operator());
        }
        query(set.operands().get(i));
      }
    } else if (query instanceof Query.Select select) {
      select(select);
    } else {
      forbid(query, "a subquery");
    }
  }

  private void select(Query.Select select) {
    forbid(new Query.Values(List.of(), List.of(select.expressions())), "a subquery");
    if (select.from() == null) {
      return;
    }
    from(select.from());
    boolean aggregates =
        select.expressions().stream()
            .anyMatch(
                each ->
                    each.anyMatch(
                        part ->
                            part instanceof Expr.Aggregate call
                                && call.modifiers().window() == null
                                && !call.routine().isInternal()));
    if (aggregates
        && select.from().sources().stream()
            .anyMatch(source -> source instanceof From.CteRef own && own.cte() == cte)) {
      throw error("must not be aggregated");
    }
  }

  private void from(From from) {
    if (from instanceof From.Derived derived) {
      query(derived.query());
    } else if (from instanceof From.Unnest rows) {
      forbid(new Query.Values(List.of(), List.of(rows.arrays())), "a subquery");
    } else if (from instanceof From.Join join) {
      forbid(new Query.Values(List.of(), List.of(List.of(join.condition()))), "a subquery");
      join.optionalSides().forEach(side -> forbid(Layers.over(side, List.of()), "an outer join"));
      from(join.left());
      from(join.right());
    }
  }

  private GatewayException error(String what) {
    return new GatewayException(
        binding.code(ErrorCode.INVALID_RECURSION, ErrorCode.MISPLACED_EXPRESSION),
        "recursive reference to query \"" + name + "\" " + what);
  }
}
