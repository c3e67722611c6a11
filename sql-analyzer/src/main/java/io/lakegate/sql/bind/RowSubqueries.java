package io.lakegate.sql.bind;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.scan.ScanFilter.Operator;
import io.lakegate.api.type.DataType;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.tree.Rewriter;
import io.lakegate.sql.value.Errors;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Compares several values at once with the rows of a subquery, which engines mostly cannot. */
record RowSubqueries(ExpressionBinder expressions) {
  /** True if the comparison holds for a row, else null if it is null for one, else false. */
  Expr any(List<Expr> left, Operator operator, Query query) {
    From.Derived rows = new From.Derived(expressions.binding().newId(), query, false);
    Expr test =
        expressions
            .comparisons()
            .compare(operator, new Rewriter(this::seenFromInside).all(left), rows.columnRefs());
    return Conditions.or(
        exists(rows, test),
        Conditions.and(
            new Expr.Literal(DataType.BOOLEAN, null), exists(rows, Conditions.isNull(test))));
  }

  /** The columns of the subquery's only row. */
  List<Expr> only(Query query, int width) {
    requireWidth(query, width);
    Binding binding = expressions.binding();
    From.Derived rows = new From.Derived(binding.newId(), query, false);
    RowValues values = new RowValues(binding);
    Expr row = values.of(rows.columnRefs());
    return values.spread(new Expr.Scalar(Layers.over(rows, List.of(row)), row.type()));
  }

  void requireWidth(Query query, int width) {
    if (width != query.columns().size()) {
      throw new GatewayException(
          expressions.binding().code(ErrorCode.SYNTAX_ERROR, ErrorCode.CARDINALITY_VIOLATION),
          "subquery has too " + (width < query.columns().size() ? "many" : "few") + " columns");
    }
  }

  private static Expr exists(From rows, Expr condition) {
    List<Expr> one = List.of(Expr.Literal.TRUE);
    return new Expr.Exists(Query.Select.of(Layers.unnamed(one), one, rows, condition));
  }

  private @Nullable Expr seenFromInside(Expr part) {
    Clause.Level level = expressions.clause().level();
    if (part instanceof Expr.Unnest
        || (part instanceof Expr.Call && part.isVolatile())
        || (part instanceof Expr.Aggregate call && call.modifiers().window() != null)) {
      throw Errors.unsupported(
              "a row with a volatile, window or set-returning function cannot be compared with this subquery")
          .withHint("Compute the row's values in a subquery in FROM.");
    }
    return level != null && (part instanceof Expr.Aggregate || part instanceof Expr.GroupKey)
        ? level.lift(part, expressions.binding())
        : null;
  }
}
