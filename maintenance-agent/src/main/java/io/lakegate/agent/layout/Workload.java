package io.lakegate.agent.layout;

import io.lakegate.agent.store.RecordedRead;
import io.lakegate.agent.store.WorkloadLog;
import io.lakegate.api.scan.ScanFilter;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/**
 * The recent reads of one table, and how much each counts.
 *
 * @param reads newest first
 */
public record Workload(List<RecordedRead> reads, Instant now) {
  static final Duration HALF_LIFE = Duration.ofDays(7);
  private static final Duration WINDOW = HALF_LIFE.multipliedBy(4);
  private static final int READS_PER_USER = 1000;

  public static Workload load(WorkloadLog log, String tableId, Instant now) {
    return new Workload(log.newestReads(tableId, now.minus(WINDOW), READS_PER_USER), now);
  }

  public boolean hasReadAfter(Instant time) {
    return reads.stream().anyMatch(read -> read.at().isAfter(time));
  }

  /** The distinct filters of the reads. */
  public Set<ScanFilter> filters() {
    return reads.stream().map(read -> read.read().filter()).collect(Collectors.toSet());
  }

  /** From 1 for a read just made, halving with each {@link #HALF_LIFE}. */
  double freshness(RecordedRead read) {
    long age = Math.max(0, Duration.between(read.at(), now).toSeconds());
    return Math.pow(0.5, age / (double) HALF_LIFE.toSeconds());
  }

  /**
   * Weighs some of the reads by freshness, with the busiest user cut down to the weight of the next
   * busiest. A looping client then has one voice among the users.
   *
   * @param allowance a weight that any user may keep, so that one stray query of a second user does
   *     not count as much as the whole workload of the first
   */
  ToDoubleFunction<RecordedRead> fairWeights(List<RecordedRead> among, double allowance) {
    if (reads.stream().map(read -> read.caller().user()).distinct().count() < 2) {
      return this::freshness;
    }
    Map<String, Double> byUser = new HashMap<>();
    among.forEach(read -> byUser.merge(read.caller().user(), freshness(read), Double::sum));
    double second =
        byUser.values().stream().sorted(Comparator.reverseOrder()).skip(1).findFirst().orElse(0.0);
    double cap = Math.max(allowance, second);
    return read ->
        freshness(read) * Math.min(1, cap / byUser.getOrDefault(read.caller().user(), cap));
  }

  /** The columns on which a filter can skip rows. */
  static Set<Integer> columns(ScanFilter filter) {
    if (filter instanceof ScanFilter.OnColumn condition) {
      return Set.of(condition.fieldId());
    }
    List<ScanFilter> terms =
        filter instanceof ScanFilter.And and ? and.terms() : ((ScanFilter.Or) filter).terms();
    return terms.stream().flatMap(term -> columns(term).stream()).collect(Collectors.toSet());
  }
}
