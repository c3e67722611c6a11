package io.lakegate.sql.bind;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.FieldMask;
import io.lakegate.api.table.Mask;
import io.lakegate.api.table.Restriction;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.ViewDefinition;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.tree.Query;
import java.util.List;
import java.util.Optional;

/**
 * The masks and row filters that match a view's own name. Such rules are applied where tables are
 * scanned, so one that matches nothing beneath the view must not pass for having been applied.
 *
 * @param tables those that the query reads
 */
record ViewGuards(TableName name, ViewDefinition view, Query query, List<From.Table> tables) {
  void requireFiltersBeneath() {
    for (String condition : view.guards().rowFilters()) {
      if (tables.stream().noneMatch(table -> isFiltered(table, condition))) {
        throw new GatewayException(
                ErrorCode.INSUFFICIENT_PRIVILEGE,
                "a row filter matches view \"" + name.name() + "\", but none of its tables")
            .withHint("An admin must put the filter on the tables instead.");
      }
    }
  }

  private static boolean isFiltered(From.Table table, String condition) {
    Restriction restriction = table.schema().restriction();
    return restriction != null && restriction.rows().conditions().contains(condition);
  }

  boolean masksAny() {
    return !view.guards().masks().isEmpty();
  }

  /** What the reader sees of the column at an index; empty if it is excluded. */
  Optional<Expr> masked(int index, Expr value) {
    Mask mask = view.guards().masks().get(view.columns().get(index).name());
    if (mask == Mask.EXCLUDE) {
      return Optional.empty();
    } else if (mask == Mask.NULL) {
      return Optional.of(new Expr.Literal(value.type(), null));
    }
    // A hash of a hash would no longer join with the table's.
    boolean done =
        mask == null
            || (!mask.isConstant()
                && !tables.isEmpty()
                && new ColumnFlow(query, this::isUnmasked).into(index).isEmpty());
    return Optional.of(done ? value : Expr.Literal.of(Mask.REDACTED));
  }

  private boolean isUnmasked(Expr.ColumnRef column) {
    return tables.stream()
        .filter(table -> table.id() == column.source())
        .map(table -> Optional.ofNullable(table.schema().restriction()))
        .anyMatch(
            restriction ->
                !(restriction.map(each -> each.masks().get(column.slot())).orElse(null)
                    instanceof FieldMask.Whole));
  }
}
