package io.lakegate.sql.bind;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.tree.Rewriter;
import io.lakegate.sql.tree.Trees;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The joins whose right side uses columns of the left one. */
record LateralJoins(Binding binding) {
  /** DuckDB takes no subquery in the condition of one, so that moves into the right side. */
  From.Join checked(From.Join join) {
    boolean keepsRight = join.kind() == From.Kind.RIGHT || join.kind() == From.Kind.FULL;
    if (!(keepsRight || join.condition().anyMatch(Expr.Subquery.class::isInstance))
        || !isLateral(join)) {
      return join;
    } else if (keepsRight) {
      throw new GatewayException(
          ErrorCode.INVALID_COLUMN_REFERENCE,
          "the combining JOIN type must be INNER or LEFT for a LATERAL reference");
    } else if (join.right() instanceof From.Derived derived) {
      From.Derived inner = new From.Derived(binding.newId(), derived.query(), true);
      return filtered(join, derived.id(), inner, inner.columnRefs());
    } else if (join.right() instanceof From.Unnest rows) {
      From.Unnest inner = new From.Unnest(binding.newId(), rows.arrays(), rows.ordinality());
      return filtered(join, rows.id(), inner, inner.columnRefs());
    }
    return join;
  }

  private static boolean isLateral(From.Join join) {
    Set<Integer> left =
        join.left().sources().stream().map(From.Source::id).collect(Collectors.toSet());
    return Trees.outerReferences(Layers.over(join.right(), List.of())).stream()
        .anyMatch(column -> left.contains(column.source()));
  }

  private static From.Join filtered(From.Join join, int id, From inner, List<Expr> columns) {
    Expr condition =
        Rewriter.everywhere(
                part ->
                    part instanceof Expr.ColumnRef column && column.source() == id
                        ? columns.get(column.slot() - 1)
                        : null)
            .of(join.condition());
    Query kept = Query.Select.of(Layers.unnamed(columns), columns, inner, condition);
    return new From.Join(
        join.kind(), join.left(), new From.Derived(id, kept, true), Expr.Literal.TRUE);
  }
}
