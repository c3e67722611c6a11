package io.lakegate.agent.layout;

import io.lakegate.api.table.Index;
import io.lakegate.lake.layout.TableLayout;
import io.lakegate.lake.type.SqlTypes;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.NullOrder;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;

/** What {@code CREATE INDEX} says about how a table will be read. */
final class IndexHints {
  private static final int MAX_KEY_COLUMNS = 3;

  private IndexHints() {}

  /** The field ids that lead any index or key. */
  static Set<Integer> leadingColumns(Table table) {
    return indexes(table).stream()
        .flatMap(index -> index.parts().get(0).value().column().stream().boxed())
        .collect(Collectors.toSet());
  }

  /**
   * The order of the first index that can give one, for a table that has never had an order. Once
   * it has, the reads decide.
   */
  static Optional<TableLayout> firstOrder(Table table) {
    if (table.sortOrders().values().stream().anyMatch(SortOrder::isSorted)
        || TableLayout.declaredBy(table).isOrdered()) {
      return Optional.empty();
    }
    return indexes(table).stream()
        .filter(
            index -> !index.unique() && index.where() == null && index.method().equals(Index.BTREE))
        .map(index -> order(table, index))
        .filter(SortOrder::isSorted)
        .findFirst()
        .map(TableLayout::of);
  }

  private static SortOrder order(Table table, Index index) {
    SortOrder.Builder order = SortOrder.builderFor(table.schema());
    index.parts().stream()
        .map(part -> part.value().column())
        .takeWhile(id -> id.isPresent() && FilterColumns.canRank(table.schema(), id.getAsInt()))
        .distinct()
        .limit(MAX_KEY_COLUMNS)
        .forEach(
            id -> order.asc(table.schema().findColumnName(id.getAsInt()), NullOrder.NULLS_LAST));
    return order.build();
  }

  private static List<Index> indexes(Table table) {
    return SqlTypes.declared(table.name(), table.schema(), table.properties()).declared().indexes();
  }
}
