package io.lakegate.agent.layout;

import io.lakegate.agent.config.Policy;
import io.lakegate.agent.config.Setting;
import io.lakegate.agent.store.RecordedRead;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.compactor.RewritePlanner;
import io.lakegate.compactor.TableFiles;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.ToDoubleFunction;
import org.apache.iceberg.NullOrder;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.types.Types;

/** Decides whether a table should be sorted by another key than it has, and by which. */
public final class KeyAdvisor {
  private static final int MAX_COLUMNS = 8;

  /** A sorted and verified rewrite takes about as long as this many full scans. */
  private static final int REWRITE_COST = 20;

  // How many times over the bytes saved must outweigh the bytes added.
  private static final double TO_WIN = 1.25;
  private static final double TO_DISPLACE = 2;
  private static final double TO_DISPLACE_ON_NEWEST_READS = 5;

  private final TableFiles table;
  private final Workload workload;
  private final Policy policy;
  private final KeyChanges changes;
  private final Schema schema;
  private final List<Integer> declared;
  private final int minReads;

  public KeyAdvisor(TableFiles table, Workload workload, Policy policy, KeyChanges changes) {
    this.table = table;
    this.workload = workload;
    this.policy = policy;
    this.changes = changes;
    this.schema = table.table().schema();
    this.declared = KeyChanges.columns(table.table().sortOrder());
    this.minReads = policy.get(Setting.MIN_READS);
  }

  /** Reads no rows unless the workload filters on a column that does not already lead the order. */
  public Optional<KeyChoice> advise(
      RewritePlanner planner, Samples samples, Cancellation cancellation) {
    List<Integer> filtered = filteredColumns();
    List<Integer> present = declared.stream().limit(2).takeWhile(this::canSortBy).toList();
    if (present.stream().limit(1).toList().containsAll(filtered)) {
      return Optional.empty();
    }
    Set<Integer> sampled = new TreeSet<>(filtered);
    sampled.addAll(present);
    Replay replay = new Replay(table, planner, workload, sampled, samples, cancellation);
    double[] costsNow = replay.costs(present);

    Optional<KeyChoice> best = Optional.empty();
    double bestNet = 0;
    for (int lead : sampled) {
      for (List<Integer> key : keysLedBy(lead, filtered, replay)) {
        if (Collections.indexOfSubList(declared, key) == 0
            || changes.bars(key, table.table(), policy.get(Setting.COOL_DOWN), workload.now())) {
          continue;
        }
        Comparison all = compare(replay, costsNow, replay.costs(key));
        double net = declared.isEmpty() ? netAsFirstKey(all) : netAsNewKey(all);
        if (net > bestNet && all.weeklySaving() >= (double) REWRITE_COST * replay.bytesReached()) {
          best = Optional.of(choice(key, all));
          bestNet = net;
        }
      }
    }
    return best;
  }

  private double netAsFirstKey(Comparison all) {
    return wins(all) ? all.net(1) : 0;
  }

  /**
   * A declared key gives way only to fresh reads: when the whole workload clearly prefers another,
   * or when the newest reads have all but left it.
   */
  private double netAsNewKey(Comparison all) {
    Comparison newest = all.newest(2 * minReads);
    boolean displaces =
        all.helpedReadsAfter(changes.last()) >= minReads
            && wins(newest)
            && (all.net(TO_DISPLACE) > 0 || newest.net(TO_DISPLACE_ON_NEWEST_READS) > 0);
    return displaces ? newest.net(1) : 0;
  }

  /** The column alone, then with each second column that helps further. */
  private List<List<Integer>> keysLedBy(int lead, List<Integer> filtered, Replay replay) {
    List<List<Integer>> keys = new ArrayList<>(List.of(List.of(lead)));
    if (replay.leavesRoomAfter(lead)) {
      double[] alone = replay.costs(List.of(lead));
      for (int second : filtered) {
        List<Integer> pair = List.of(lead, second);
        if (second != lead && helpsBeyond(replay, alone, pair) && leadHelps(replay, pair)) {
          keys.add(pair);
        }
      }
    }
    return keys;
  }

  private boolean leadHelps(Replay replay, List<Integer> pair) {
    return helpsBeyond(replay, replay.costs(pair.subList(1, 2)), pair);
  }

  private boolean helpsBeyond(Replay replay, double[] costs, List<Integer> key) {
    return wins(compare(replay, costs, replay.costs(key)));
  }

  private boolean wins(Comparison comparison) {
    return comparison.helpedReads() >= enoughReads() && comparison.net(TO_WIN) > 0;
  }

  private int enoughReads() {
    return (minReads + 1) / 2;
  }

  private Comparison compare(Replay replay, double[] before, double[] after) {
    return Comparison.of(workload, replay, before, after, minReads);
  }

  /** The columns that enough reads filter on. Frequency only earns a column its replay. */
  private List<Integer> filteredColumns() {
    ToDoubleFunction<RecordedRead> weight = workload.fairWeights(workload.reads(), minReads);
    Map<Integer, Integer> counts = new TreeMap<>();
    Map<Integer, Double> weights = new HashMap<>();
    for (RecordedRead read : workload.reads()) {
      for (int column : Workload.columns(read.read().filter())) {
        counts.merge(column, 1, Integer::sum);
        weights.merge(column, weight.applyAsDouble(read), Double::sum);
      }
    }
    counts.values().removeIf(count -> count < enoughReads());
    return counts.keySet().stream()
        .filter(column -> canSortBy(column) && !isConstantInEachPartition(column))
        .sorted(Comparator.comparingDouble(column -> -weights.getOrDefault(column, 0.0)))
        .limit(MAX_COLUMNS)
        .toList();
  }

  private boolean canSortBy(int fieldId) {
    Types.NestedField column = schema.asStruct().field(fieldId);
    return column != null && RankedColumn.canRank(column.type());
  }

  private boolean isConstantInEachPartition(int fieldId) {
    return table.partitions().stream()
        .allMatch(partition -> partition.spec().identitySourceIds().contains(fieldId));
  }

  private KeyChoice choice(List<Integer> key, Comparison comparison) {
    List<String> names = key.stream().map(schema::findColumnName).toList();
    SortOrder.Builder order = SortOrder.builderFor(schema);
    names.forEach(name -> order.asc(name, NullOrder.NULLS_LAST));
    String reason =
        String.format(
            Locale.ROOT,
            "sorted by %s, %d of the %d recorded reads would read about %.1f%% of the bytes that"
                + " they read now, and %d would read more",
            String.join(", ", names),
            comparison.helpedReads(),
            workload.reads().size(),
            100 * comparison.remainingShare(),
            comparison.harmedReads());
    return new KeyChoice(order.build(), reason);
  }
}
