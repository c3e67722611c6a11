package io.lakegate.agent.layout;

import io.lakegate.agent.store.RecordedRead;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * The reads for which a candidate layout makes a clear difference from the present one.
 *
 * @param votes newest first
 * @param allowance see {@link Workload#fairWeights}
 */
record Comparison(
    Workload workload, List<Vote> votes, ToDoubleFunction<RecordedRead> weight, int allowance) {
  /** Costs closer than this differ by no more than where the block boundaries happen to fall. */
  private static final double CLEAR_RATIO = 0.6;

  private static final Duration OUTLOOK = Duration.ofDays(7);

  /** Reads that came faster than this are not expected to keep up the pace. */
  private static final Duration SHORTEST_SPAN = Duration.ofHours(1);

  /** What one read costs in bytes, as things are and with the candidate. */
  record Vote(RecordedRead read, double before, double after) {
    boolean helped() {
      return after < before;
    }
  }

  static Comparison of(
      Workload workload, Replay replay, double[] before, double[] after, int allowance) {
    List<Vote> votes = new ArrayList<>();
    for (int i = 0; i < before.length; i++) {
      Replay.Read read = replay.reads().get(i);
      boolean helped = read.selective() && after[i] < CLEAR_RATIO * before[i];
      if (helped || before[i] < CLEAR_RATIO * after[i]) {
        votes.add(new Vote(read.recorded(), before[i], after[i]));
      }
    }
    // Every candidate is weighed alike, so that their results can be ranked.
    List<RecordedRead> selective =
        replay.reads().stream().filter(Replay.Read::selective).map(Replay.Read::recorded).toList();
    return new Comparison(workload, votes, workload.fairWeights(selective, allowance), allowance);
  }

  /** Each user's newest votes: as many as {@code atLeast}, or a quarter of those against. */
  Comparison newest(int atLeast) {
    long limit = Math.max(atLeast, harmedReads() / 4);
    Map<String, Integer> taken = new HashMap<>();
    List<Vote> newest = new ArrayList<>();
    for (Vote vote : votes) {
      if (taken.merge(vote.read().caller().user(), 1, Integer::sum) <= limit) {
        newest.add(vote);
      }
    }
    List<RecordedRead> reads = newest.stream().map(Vote::read).toList();
    return new Comparison(workload, newest, workload.fairWeights(reads, allowance), allowance);
  }

  long helpedReadsAfter(Instant time) {
    return helped().filter(vote -> vote.read().at().isAfter(time)).count();
  }

  long helpedReads() {
    return helped().count();
  }

  long harmedReads() {
    return votes.size() - helpedReads();
  }

  /** Weighted bytes saved, less {@code margin} times the weighted bytes added. */
  double net(double margin) {

    double net = 0;
    for (Vote vote : votes) {
      double saved = weight.applyAsDouble(vote.read()) * (vote.before() - vote.after());
      net += vote.helped() ? saved : margin * saved;
    }
    return net;
  }

  /** The bytes that the helped reads would save in a week, if they go on as they have. */
  double weeklySaving() {
    Instant first =
        helped().map(vote -> vote.read().at()).min(Instant::compareTo).orElse(workload.now());
    double span =
        (double)
            Math.max(
                SHORTEST_SPAN.toSeconds(), Duration.between(first, workload.now()).toSeconds());
    // Decay shortens the span just as it shrinks the sum.
    double meanLife = Workload.HALF_LIFE.toSeconds() / Math.log(2);
    double decayedSpan = meanLife * (1 - Math.exp(-span / meanLife));
    double saved =
        helped()
            .mapToDouble(vote -> workload.freshness(vote.read()) * (vote.before() - vote.after()))
            .sum();
    return saved / decayedSpan * OUTLOOK.toSeconds();
  }

  /** The share of their bytes that the helped reads would still read. */
  double remainingShare() {
    return helped().mapToDouble(Vote::after).sum() / helped().mapToDouble(Vote::before).sum();
  }

  private Stream<Vote> helped() {
    return votes.stream().filter(Vote::helped);
  }
}
