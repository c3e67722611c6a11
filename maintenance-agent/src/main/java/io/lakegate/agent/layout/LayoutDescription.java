package io.lakegate.agent.layout;

import io.lakegate.lake.layout.TableLayout;
import java.util.List;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A layout by the names of its columns.
 *
 * @param order as in {@code a, b} or {@code hilbert(a, b)}; {@code none} for the order of arrival
 * @param rowGroupRows null for a size that suits each partition
 */
public record LayoutDescription(
    String order, @Nullable Integer rowGroupRows, List<String> bloomColumns) {
  private static final String NONE = "none";

  public static LayoutDescription of(TableLayout layout, Schema schema) {
    return new LayoutDescription(
        layout.isOrdered() ? String.join(", ", layout.key(schema)) : NONE,
        layout.rowGroupRows(),
        layout.bloomColumns().stream().map(schema::findColumnName).toList());
  }

  /** As in {@code sorted by a, with Bloom filters on b}. */
  public String inWords() {
    return (order.equals(NONE) ? "in the order of arrival" : "sorted by " + order)
        + (rowGroupRows == null ? "" : ", in row groups of " + rowGroupRows)
        + (bloomColumns.isEmpty()
            ? ""
            : ", with Bloom filters on " + String.join(", ", bloomColumns));
  }
}
