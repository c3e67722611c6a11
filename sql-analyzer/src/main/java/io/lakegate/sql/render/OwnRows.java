package io.lakegate.sql.render;

import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.tree.Query;
import java.util.OptionalInt;

/**
 * Bounds the rows of a query that only passes on those of a {@code VALUES} list or of one table.
 */
final class OwnRows {
  private OwnRows() {}

  /** As {@link io.lakegate.api.engine.EngineSql#ownRows}. */
  static OptionalInt of(Query query) {
    if (query instanceof Query.Values values) {
      return OptionalInt.of(values.rows().size());
    }
    if (!(query instanceof Query.Select select)
        || select.grouping() != null
        || select.items().stream().anyMatch(Expr::returnsSet)) {
      return OptionalInt.empty();
    } else if (select.from() instanceof From.Derived source) {
      return of(source.query());
    }
    return select.from() == null || select.from() instanceof From.Table
        ? OptionalInt.of(1)
        : OptionalInt.empty();
  }
}
