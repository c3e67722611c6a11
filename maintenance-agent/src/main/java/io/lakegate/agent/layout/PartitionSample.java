package io.lakegate.agent.layout;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.scan.ScanFilter;
import io.lakegate.compactor.RowSample;
import io.lakegate.lake.layout.FileLayout;
import io.lakegate.lake.layout.TableLayout;
import io.lakegate.lake.write.BloomFilters;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.MetricsModes;
import org.apache.iceberg.MetricsUtil;
import org.apache.iceberg.SortField;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;

/** Rows drawn evenly from one partition, and the blocks that they fall into under each layout. */
final class PartitionSample implements PartitionScan.Frequencies {
  /** With fewer rows, a block's bounds are much tighter than those of the real row group. */
  static final int MIN_BLOCK_ROWS = 64;

  private static final int SELECTIVITY_ROWS = 500;
  private static final int ORDERS_KEPT = 48;

  private final long partitionRows;
  private final int rows;
  private final Map<Integer, RankedColumn> columns = new HashMap<>();
  private final Map<Integer, Bounds> singleRows = new HashMap<>();
  private final Map<TableLayout, int[]> orders = new HashMap<>();
  private final Map<List<Object>, Sizes> trials = new HashMap<>();

  PartitionSample(long partitionRows, RowSample sample) {
    this.partitionRows = partitionRows;
    this.rows = sample.rows();
    sample.columns().forEach((id, values) -> columns.put(id, new RankedColumn(values)));
    int picked = Math.min(rows, SELECTIVITY_ROWS);
    int[] spread = Arrays.copyOf(starts(rows, picked), picked);
    columns.forEach(
        (id, column) -> singleRows.put(id, Bounds.ofRows(column, spread, starts(picked, picked))));
  }

  long partitionRows() {
    return partitionRows;
  }

  /** The share of the rows that meet a filter. */
  double selectivity(ScanFilter filter, Set<Integer> ignored) {
    int picked = Math.min(rows, SELECTIVITY_ROWS);
    IntPredicate matches = Bounds.mustRead(filter, singleRows, ignored);
    return IntStream.range(0, picked).filter(matches).count() / (double) Math.max(1, picked);
  }

  @Override
  public double rowsWith(int fieldId, Object value) {
    RankedColumn column = columns.get(fieldId);
    return column == null ? 1 : Math.max(1, column.frequencyOf(value) * partitionRows);
  }

  /** Whether rows that tie in an order fill several row groups. */
  boolean leavesRoomAfter(SortOrder order, FileLayout shape) {
    double combinations = 1;
    for (SortField field : order.fields()) {
      RankedColumn column = requireNonNull(columns.get(field.sourceId()));
      combinations *= column.effectiveValues(Grain.of(field.transform()).orElseThrow());
    }
    return combinations < groups(shape);
  }

  /** The share of the rows that a filter would leave if they were partitioned by a key. */
  ToDoubleFunction<ScanFilter> partitionedBy(int fieldId, Grain grain) {
    RankedColumn column = requireNonNull(columns.get(fieldId));
    int[] starts = column.starts(grain);
    Map<Integer, Bounds> bounds =
        Map.of(fieldId, Bounds.ofRows(column, RowOrders.by(column, rows), starts));
    return filter ->
        IntStream.range(0, starts.length - 1)
                .filter(Bounds.mustRead(filter, bounds, Set.of()))
                .map(part -> starts[part + 1] - starts[part])
                .sum()
            / (double) Math.max(1, rows);
  }

  /** How many values a key has. */
  int parts(int fieldId, Grain grain) {
    return requireNonNull(columns.get(fieldId)).starts(grain).length - 1;
  }

  /** The partition as a rewrite would leave it. */
  Blocks simulate(Table table, TableLayout layout, FileLayout shape, Sizes sizes, boolean onStore) {
    int[] order = order(layout);
    int groups = groups(shape);
    double groupRows = partitionRows / (double) groups;
    // In a very large partition, a block stands for several row groups.
    double realGroups = Math.max(1, groupRows / shape.rowGroupRows());
    long files = (long) Math.ceil(sizes.rowBytes() * partitionRows / shape.fileSize());
    int[] groupStarts = starts(rows, groups);
    int[] firstGroups = starts(groups, (int) Math.max(1, Math.min(groups, files)));
    int[] fileStarts = Arrays.stream(firstGroups).map(group -> groupStarts[group]).toArray();

    double sampled = Math.min(1, rows / (double) partitionRows);
    MetricsConfig metrics = MetricsConfig.forTable(table);
    Map<Integer, Bounds> fileBounds = new HashMap<>();
    Map<Integer, Bounds> groupBounds = new HashMap<>();
    columns.forEach(
        (id, column) -> {
          Bounds ofGroups = Bounds.ofRows(column, order, groupStarts).extend(groupStarts, sampled);
          double nullsInGroup = (rows - column.rowsBelow(RankedColumn.NULL)) / (double) groups;
          if (!layout.keyColumns().contains(id) && nullsInGroup < 3 && nullsInGroup > sampled) {
            ofGroups.assumeNulls();
          }
          groupBounds.put(id, ofGroups);
          MetricsModes.MetricsMode mode = MetricsUtil.metricsMode(table.schema(), metrics, id);
          if (mode instanceof MetricsModes.Truncate || mode instanceof MetricsModes.Full) {
            int length =
                mode instanceof MetricsModes.Truncate kept ? kept.length() : Integer.MAX_VALUE;
            fileBounds.put(
                id,
                Bounds.ofRows(column, order, fileStarts)
                    .truncate(length)
                    .extend(fileStarts, sampled));
          }
        });

    double[] footers = new double[firstGroups.length - 1];
    Arrays.setAll(
        footers,
        file ->
            (firstGroups[file + 1] - firstGroups[file]) * realGroups * sizes.footerBytesPerGroup());
    Map<Integer, double[]> chunks = new HashMap<>();
    sizes.bytesPerRow().forEach((id, bytes) -> chunks.put(id, filled(groups, bytes * groupRows)));
    Set<Integer> bloomColumns = new HashSet<>(BloomFilters.askedFor(table));
    bloomColumns.addAll(layout.bloomColumns());
    bloomColumns.retainAll(columns.keySet());
    Map<Integer, double[]> blooms = new HashMap<>();
    for (int id : bloomColumns) {
      blooms.put(id, filled(groups, realGroups * BloomFilters.bytesFor(distinctIn(id, shape))));
    }
    return new Blocks(
        fileBounds,
        groupBounds,
        firstGroups,
        footers,
        chunks,
        blooms,
        Blocks.Requests.of(onStore, 1, realGroups));
  }

  /** A condition that the rows of some simulated row groups meet, and few others. */
  ScanFilter box(TableLayout layout, FileLayout shape, Set<Integer> rowGroups) {
    int[] starts = starts(rows, groups(shape));
    Map<Integer, Bounds> bounds = new HashMap<>();
    for (int id : layout.keyColumns()) {
      bounds.put(id, Bounds.ofRows(requireNonNull(columns.get(id)), order(layout), starts));
    }
    return ScanFilter.or(
        rowGroups.stream()
            .map(
                group ->
                    ScanFilter.and(
                        bounds.entrySet().stream()
                            .map(column -> column.getValue().box(column.getKey(), group))
                            .toList()))
            .toList());
  }

  /** Remembers what a trial showed, which Bloom filters do not change. */
  Sizes tried(TableLayout layout, FileLayout shape, Supplier<Sizes> trial) {
    return trials.computeIfAbsent(
        List.of(TableLayout.ARRIVAL.withOrderOf(layout), shape), key -> trial.get());
  }

  private int[] order(TableLayout layout) {
    if (orders.size() > ORDERS_KEPT) {
      orders.clear();
    }
    return orders.computeIfAbsent(
        TableLayout.ARRIVAL.withOrderOf(layout), key -> RowOrders.of(key, columns, rows));
  }

  /** The distinct values of a column among one row group's rows, if they are drawn at random. */
  private long distinctIn(int fieldId, FileLayout shape) {
    RankedColumn column = requireNonNull(columns.get(fieldId));
    double values = Math.max(1, Math.min((double) partitionRows, column.likelyValues()));
    return Math.round(-values * Math.expm1(-shape.rowGroupRows() / values));
  }

  private int groups(FileLayout shape) {
    long real = (partitionRows + shape.rowGroupRows() - 1) / shape.rowGroupRows();
    return (int) Math.max(1, Math.min(real, rows / MIN_BLOCK_ROWS));
  }

  /** Cuts a number of things into even parts: where each starts, and where the last ends. */
  private static int[] starts(int things, int parts) {
    return IntStream.rangeClosed(0, parts)
        .map(i -> (int) ((long) i * things / Math.max(1, parts)))
        .toArray();
  }

  private static double[] filled(int length, double value) {
    double[] array = new double[length];
    Arrays.fill(array, value);
    return array;
  }
}
