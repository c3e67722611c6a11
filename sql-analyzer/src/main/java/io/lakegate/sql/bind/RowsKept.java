package io.lakegate.sql.bind;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.DataType;
import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.parse.SyntaxNode;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.tree.SortKey;
import io.lakegate.sql.value.Errors;
import java.util.List;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Binds what chooses among a select's rows: {@code DISTINCT}, {@code LIMIT} and {@code OFFSET}. */
final class RowsKept {
  private final Binding binding;
  private final Scope outer;

  RowsKept(Binding binding, Scope outer) {
    this.binding = binding;
    this.outer = outer;
  }

  Query of(Query.Select select, List<Expr> distinctOn, Syntax.@Nullable Ordered ordering) {
    return limited(distinct(select, distinctOn), ordering);
  }

  private Query.Select distinct(Query.Select select, List<Expr> on) {
    List<Expr> keys = select.order().stream().map(SortKey::value).distinct().toList();
    boolean beyondItems = select.distinct() && !select.items().containsAll(keys);
    if (beyondItems
        && !(binding.follows(Convention.DEPENDENT_COLUMNS)
            && keys.stream().allMatch(key -> follows(key, select.items())))) {
      throw new GatewayException(
          binding.code(ErrorCode.INVALID_COLUMN_REFERENCE, ErrorCode.MISPLACED_EXPRESSION),
          "for SELECT DISTINCT, ORDER BY expressions must appear in select list");
    }
    Query.Select sorted = select.ordered(binding.sortable(select.order()), -1, 0);
    Duplicates duplicates = new Duplicates(binding);
    if (select.distinct() && duplicates.needMatching(select.items())) {
      return duplicates.removed(sorted);
    } else if (select.distinct() && (beyondItems || !sorted.order().equals(select.order()))) {
      return Layers.distinctWith(binding, sorted, List.of());
    } else if (on.isEmpty()) {
      return sorted;
    }
    if (!on.containsAll(
        keys.subList(0, (int) Math.min(keys.size(), on.stream().distinct().count())))) {
      throw new GatewayException(
          ErrorCode.INVALID_COLUMN_REFERENCE,
          "SELECT DISTINCT ON expressions must match initial ORDER BY expressions");
    }
    return Layers.firstRows(
        binding,
        withTypes(sorted),
        on.stream().map(binding.rules::matchable).toList(),
        "row_number",
        1);
  }

  /** Whether rows with the same items are sure to have the same value. */
  private static boolean follows(Expr value, List<Expr> items) {
    return items.contains(value)
        || (!(value instanceof Expr.ColumnRef
                || value instanceof Expr.Aggregate
                || value instanceof Expr.Subquery
                || value.isVolatile())
            && value.children().stream().allMatch(child -> follows(child, items)));
  }

  private Query.Select withTypes(Query.Select select) {
    return (Query.Select)
        Layers.converted(binding, select, (index, item) -> binding.casts.typed(item));
  }

  private Query limited(Query.Select select, Syntax.@Nullable Ordered ordering) {
    if (ordering == null) {
      return select;
    }
    long limit = count(ordering.limit(), "LIMIT", ErrorCode.INVALID_LIMIT);
    long offset = Math.max(0, count(ordering.offset(), "OFFSET", ErrorCode.INVALID_OFFSET));
    if (!ordering.withTies() || limit <= 0) {
      return select.ordered(select.order(), limit, offset);
    }
    if (select.order().isEmpty()) {
      throw new GatewayException(
          ErrorCode.SYNTAX_ERROR, "WITH TIES cannot be specified without ORDER BY clause");
    }
    Query.Select tied =
        Layers.firstRows(binding, withTypes(select), List.of(), "rank", limit + offset);
    return tied.ordered(tied.order(), -1, offset);
  }

  /** -1 when there is no count, or it is null or not yet known. */
  private long count(@Nullable SqlNode node, String clause, ErrorCode ifNegative) {
    if (node == null) {
      return -1;
    }
    Expr count =
        new ExpressionBinder(binding, Clause.of(clause, outer)).as(node, DataType.BIGINT, clause);
    if (count instanceof Expr.Literal literal && literal.value() instanceof Long value) {
      if (value < 0) {
        throw new GatewayException(ifNegative, clause + " must not be negative");
      }
      return Math.min(value, Long.MAX_VALUE / 4);
    }
    if (count instanceof Expr.Literal || count.anyMatch(Expr.Parameter.class::isInstance)) {
      return -1;
    }
    throw Errors.unsupported(clause + " must be a constant or a parameter")
        .at(SyntaxNode.position(node));
  }
}
