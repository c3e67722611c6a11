package io.lakegate.agent.layout;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.apache.iceberg.SortField;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;

/**
 * When the agent gave a table its sort keys.
 *
 * @param times oldest first
 */
public record KeyChanges(List<Instant> times) {
  private static final int MAX_DOUBLINGS = 6;

  Instant last() {
    return times.isEmpty() ? Instant.MIN : times.get(times.size() - 1);
  }

  /**
   * Whether a key would take the table back to an order that it has left, too soon. The wait
   * doubles with every change, so a workload that swings between two columns ends up with one of
   * them.
   */
  boolean bars(List<Integer> key, Table table, Duration coolDown, Instant now) {
    int doublings = Math.max(0, Math.min(MAX_DOUBLINGS, times.size() - 2));
    if (!now.isBefore(last().plus(coolDown.multipliedBy(1L << doublings)))) {
      return false;
    }
    boolean keepsLead = leads(key, columns(table.sortOrder()));
    return table.sortOrders().values().stream()
        .map(KeyChanges::columns)
        .anyMatch(former -> keepsLead ? former.equals(key) : leads(key, former));
  }

  static List<Integer> columns(SortOrder order) {
    return order.fields().stream().map(SortField::sourceId).toList();
  }

  private static boolean leads(List<Integer> key, List<Integer> order) {
    return !order.isEmpty() && order.get(0).equals(key.get(0));
  }
}
