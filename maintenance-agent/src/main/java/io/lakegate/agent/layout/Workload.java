package io.lakegate.agent.layout;

import io.lakegate.agent.store.RecordedRead;
import io.lakegate.agent.store.WorkloadLog;
import io.lakegate.api.scan.ScanFilter;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The recent reads of one table.
 *
 * @param reads newest first
 */
public record Workload(List<RecordedRead> reads, Instant now) {
  private static final Duration HALF_LIFE = Duration.ofDays(7);
  private static final Duration WINDOW = HALF_LIFE.multipliedBy(4);
  private static final int READS_PER_USER = 1000;
  private static final Duration OUTLOOK = Duration.ofDays(7);

  /** Reads that came faster than this are not expected to keep up the pace. */
  private static final Duration SHORTEST_SPAN = Duration.ofHours(1);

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

  /** What a sum over the reads since a time, each by its freshness, would come to in a week. */
  double weekly(double sum, Instant first) {
    long span = Math.max(SHORTEST_SPAN.toSeconds(), Duration.between(first, now).toSeconds());
    // Decay shortens the span just as it shrinks the sum.
    double meanLife = HALF_LIFE.toSeconds() / Math.log(2);
    return sum / (meanLife * -Math.expm1(-span / meanLife)) * OUTLOOK.toSeconds();
  }

  /** The columns on which a filter can skip rows. */
  static Set<Integer> columns(ScanFilter filter) {
    return filter instanceof ScanFilter.OnColumn condition
        ? Set.of(condition.fieldId())
        : terms(filter).stream()
            .flatMap(term -> columns(term).stream())
            .collect(Collectors.toSet());
  }

  /** The terms of an AND or an OR. */
  static List<ScanFilter> terms(ScanFilter filter) {
    return filter instanceof ScanFilter.And and ? and.terms() : ((ScanFilter.Or) filter).terms();
  }
}
