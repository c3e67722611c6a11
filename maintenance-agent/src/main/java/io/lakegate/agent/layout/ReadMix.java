package io.lakegate.agent.layout;

import io.lakegate.agent.layout.Samples.Sampled;
import io.lakegate.agent.store.RecordedRead;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.query.QueryEvent;
import io.lakegate.compactor.TableFiles;
import io.lakegate.lake.layout.TableLayout;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;

/**
 * The reads that are replayed: a few from each pattern, each with the weight of those it stands
 * for.
 */
final class ReadMix {
  private static final int REPLAYED = 400;
  private static final int FEWEST_OF_A_PATTERN = 8;
  private static final double HELD_OUT = 0.3;

  /** A read that keeps more of its rows than this spends its time on them, whatever is skipped. */
  private static final double SELECTIVE_SHARE = 0.25;

  // What share of a pattern's reads must follow it before it is dropped. A table with no order yet
  // can get one that serves the old pattern too, so there it takes more.
  private static final double TO_DROP = 0.25;
  private static final double TO_DROP_UNORDERED = 0.75;

  /**
   * One replayed read.
   *
   * @param count how many recorded reads it stands for
   * @param pace that count after decay
   * @param weight that pace after its user's share is capped
   * @param heldOut whether it is kept out of the choice, to confirm it
   */
  record Read(
      RecordedRead recorded,
      List<Visit> visits,
      double count,
      double pace,
      double weight,
      boolean selective,
      boolean heldOut) {
    Instant at() {
      return recorded.at();
    }
  }

  /**
   * The part of a read that one sample answers for.
   *
   * @param standIn whether that is all the partitions that were not sampled
   */
  record Visit(
      int sampleNumber, Sampled sample, PartitionScan scan, double scale, boolean standIn) {}

  private record Pick(RecordedRead read, List<Visit> visits, boolean selective) {}

  private final Workload workload;
  private final HotPartitions partitions;
  private final WorkloadDrift drift;
  private final List<Read> reads = new ArrayList<>();

  ReadMix(
      TableFiles table,
      Workload workload,
      Set<Integer> columns,
      int minReads,
      Samples samples,
      Cancellation cancellation) {
    this.workload = workload;
    List<AccessPattern> patterns = AccessPattern.of(workload, columns);
    int each = Math.max(FEWEST_OF_A_PATTERN, REPLAYED / Math.max(1, patterns.size()));
    List<RecordedRead> spread = patterns.stream().flatMap(h -> h.spread(each).stream()).toList();
    partitions =
        new HotPartitions(
            table, new Workload(spread, workload.now()), columns, samples, cancellation);

    IdentityHashMap<AccessPattern, List<Pick>> picks = new IdentityHashMap<>();
    List<AccessPattern> selective = new ArrayList<>();
    for (AccessPattern pattern : patterns) {
      List<Pick> own = pattern.spread(each).stream().map(this::pick).toList();
      picks.put(pattern, own);
      if (2 * own.stream().filter(Pick::selective).count() >= own.size()) {
        selective.add(pattern);
      }
    }
    boolean ordered = TableLayout.declaredBy(table.table()).isOrdered();
    drift =
        new WorkloadDrift(workload, selective, 2 * minReads, ordered ? TO_DROP : TO_DROP_UNORDERED);
    ToDoubleFunction<String> share =
        shares(selective.stream().filter(pattern -> !drift.isDropped(pattern)).toList(), minReads);
    for (AccessPattern pattern : patterns) {
      if (!drift.isDropped(pattern)) {
        add(pattern, picks.getOrDefault(pattern, List.of()), share.applyAsDouble(pattern.user()));
      }
    }
  }

  List<Read> reads() {
    return reads;
  }

  /** As many reads as are replayed, drawn by their weights. */
  List<QueryEvent.Read> typicalReads() {
    double step = reads.stream().mapToDouble(Read::weight).sum() / reads.size();
    List<QueryEvent.Read> typical = new ArrayList<>();
    double passed = step / 2;
    for (Read read : reads) {
      passed += read.weight();
      while (typical.size() + 1 <= passed / step) {
        typical.add(read.recorded().read());
      }
    }
    return typical;
  }

  /** The most read first. */
  List<Sampled> samples() {
    return partitions.samples();
  }

  long bytesReached() {
    return partitions.bytesReached();
  }

  WorkloadDrift drift() {
    return drift;
  }

  /** What a sum over the reads, each by its pace, would come to in a week. */
  double weekly(double sum) {
    return workload.weekly(
        sum, reads.stream().map(Read::at).min(Instant::compareTo).orElse(workload.now()));
  }

  private Pick pick(RecordedRead read) {
    List<Visit> visits = partitions.visits(read);
    double kept = 0;
    double all = 0;
    for (Visit visit : visits) {
      double rows = visit.scale() * visit.sample().partition().rows();
      kept +=
          rows * visit.sample().rows().selectivity(visit.scan().filter(), visit.scan().ignored());
      all += rows;
    }
    return new Pick(read, visits, kept <= SELECTIVE_SHARE * all);
  }

  private void add(AccessPattern pattern, List<Pick> picks, double share) {
    double count = pattern.reads().size() / (double) picks.size();
    for (int i = 0; i < picks.size(); i++) {
      Pick pick = picks.get(i);
      double pace = count * workload.freshness(pick.read());
      boolean heldOut = i + 0.5 < HELD_OUT * picks.size();
      reads.add(
          new Read(
              pick.read(), pick.visits(), count, pace, share * pace, pick.selective(), heldOut));
    }
  }

  /**
   * The share of its weight that each user keeps. The busiest is cut down to the weight of the next
   * busiest, so a looping client has one voice among the users.
   *
   * @param allowance a weight that any user may keep, so that one stray query of a second user does
   *     not count as much as the whole workload of the first
   */
  private ToDoubleFunction<String> shares(List<AccessPattern> patterns, double allowance) {
    Map<String, Double> byUser = new HashMap<>();
    for (AccessPattern pattern : patterns) {
      byUser.merge(
          pattern.user(),
          pattern.reads().stream().mapToDouble(workload::freshness).sum(),
          Double::sum);
    }
    double cap =
        byUser.values().stream()
            .sorted(Comparator.reverseOrder())
            .skip(1)
            .findFirst()
            .map(second -> Math.max(allowance, second))
            .orElse(Double.MAX_VALUE);
    return user -> Math.min(1, cap / byUser.getOrDefault(user, cap));
  }
}
