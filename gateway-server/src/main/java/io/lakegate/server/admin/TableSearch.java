package io.lakegate.server.admin;

import io.lakegate.agent.health.TableHealth;
import io.lakegate.agent.health.Tier;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Which tables to list, and in what order.
 *
 * @param text a part of the full name, in any case
 */
public record TableSearch(@Nullable String text, @Nullable Tier tier, Order order) {
  static final TableSearch WORST_FIRST = new TableSearch(null, null, Order.WORST);

  /** The largest comes first, but for names. */
  public enum Order {
    WORST,
    NAME,
    BYTES,
    FILES,
    READS
  }

  List<TableSummary> apply(Collection<TableHealth> tables, boolean withValues) {
    String wanted = text == null ? "" : text.toLowerCase(Locale.ROOT);
    return tables.stream()
        .filter(health -> tier == null || health.tier() == tier)
        .filter(health -> health.table().toString().toLowerCase(Locale.ROOT).contains(wanted))
        .map(health -> TableSummary.of(health, withValues))
        .sorted(ranking().thenComparing(TableSummary::name))
        .toList();
  }

  private Comparator<TableSummary> ranking() {
    return switch (order) {
      case WORST ->
          most(table ->
                  table.insights().isEmpty() ? -1 : table.insights().get(0).severity().weight())
              .thenComparing(most(TableSummary::reads))
              .thenComparing(most(table -> table.smallFiles() + table.deleteFiles()));
      case NAME -> Comparator.comparing(TableSummary::name);
      case BYTES -> most(TableSummary::bytes);
      case FILES -> most(TableSummary::dataFiles);
      case READS -> most(TableSummary::reads);
    };
  }

  private static Comparator<TableSummary> most(ToLongFunction<TableSummary> figure) {
    return Comparator.comparingLong(figure).reversed();
  }
}
