package io.lakegate.server.system;

import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.lake.LakeView;
import io.lakegate.server.state.StoredWorkload.Usage;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How often the recorded reads used one column in each way. */
record ColumnUsage(
    TableName table,
    String column,
    long reads,
    long filters,
    long joins,
    long groupings,
    Instant lastAt) {

  /** Columns go by today's names. Those that are unused, or have been dropped, are left out. */
  static Stream<ColumnUsage> of(Stream<Usage> usages, LakeView lake) {
    return usages.collect(Collectors.groupingBy(Usage::table)).entrySet().stream()
        .flatMap(table -> ofTable(table.getKey(), table.getValue(), lake));
  }

  private static Stream<ColumnUsage> ofTable(TableName table, List<Usage> usages, LakeView lake) {
    return lake.table(TableRef.of(table)).stream()
        .flatMap(schema -> schema.columns().stream())
        .flatMap(
            column ->
                usages.stream()
                    .filter(usage -> usage.tableId().equals(lake.tableId(table)))
                    .filter(usage -> usage.projected().contains(column.id()))
                    .map(usage -> ofColumn(column, usage))
                    .reduce(ColumnUsage::plus)
                    .stream());
  }

  private static ColumnUsage ofColumn(TableColumn column, Usage usage) {
    return new ColumnUsage(
        usage.table(),
        column.name(),
        usage.reads(),
        usage.filtered().contains(column.id()) ? usage.reads() : 0,
        usage.joined().contains(column.id()) ? usage.reads() : 0,
        usage.grouped().contains(column.id()) ? usage.reads() : 0,
        usage.lastAt());
  }

  private ColumnUsage plus(ColumnUsage other) {
    return new ColumnUsage(
        table,
        column,
        reads + other.reads,
        filters + other.filters,
        joins + other.joins,
        groupings + other.groupings,
        lastAt.isAfter(other.lastAt) ? lastAt : other.lastAt);
  }
}
