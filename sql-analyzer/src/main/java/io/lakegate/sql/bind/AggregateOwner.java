package io.lakegate.sql.bind;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.tree.Trees;
import io.lakegate.sql.value.Errors;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** An aggregate belongs to the innermost query that has one of the columns which it uses. */
final class AggregateOwner {
  private AggregateOwner() {}

  /** The clause in which it counts as standing: the one where it is written, or one around that. */
  static Clause of(Binding binding, Clause written, List<Expr> inputs) {
    Set<Integer> used =
        Trees.outerReferences(new Query.Values(List.of(), List.of(inputs))).stream()
            .map(binding.marks::sourceOf)
            .collect(Collectors.toSet());
    Clause.Level level = written.level();
    if (used.isEmpty() || (level != null && used.stream().anyMatch(level.sources::contains))) {
      return written;
    }
    Scope scope = written.scope().offering(used);
    Clause owner =
        binding.enclosing.stream()
            .filter(each -> each.scope().equals(scope))
            .findFirst()
            .orElse(null);
    if (owner == null && written.scope().equals(scope)) {
      return written;
    }
    boolean allowed = owner != null && owner.allowed().contains(Clause.Allowed.AGGREGATES);
    // Where the outer query cannot have it, MySQL gives it to the subquery, as Trino always does.
    if (!binding.follows(Convention.OUTER_AGGREGATES)
        || (!allowed && binding.follows(Convention.DEPENDENT_COLUMNS))) {
      throw Errors.unsupported(
          "an aggregate over nothing but an outer query's columns is not supported here");
    } else if (owner == null) {
      throw new GatewayException(
          ErrorCode.GROUPING_ERROR,
          "aggregate functions are not allowed in each other, or in FROM of their own query");
    }
    return owner;
  }
}
