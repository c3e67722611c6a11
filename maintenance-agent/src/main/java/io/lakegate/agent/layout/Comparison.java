package io.lakegate.agent.layout;

import io.lakegate.agent.layout.ReadMix.Read;
import io.lakegate.agent.layout.Replay.Costs;
import java.time.Instant;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** How the reads fare under one layout beside another. */
record Comparison(ReadMix mix, Costs before, Costs after) {
  /** Costs closer than this differ by no more than where the block boundaries happen to fall. */
  private static final double CLEAR_RATIO = 0.75;

  /** Users notice a query that slows down more than one that speeds up. */
  private static final double HARM = 1.25;

  /** The share of their bytes that the reads which choose a layout would be left with. */
  double score() {
    return score(read -> !read.heldOut());
  }

  /** Likewise for the reads that had no say; 0 if there are none. */
  double heldOutScore() {
    return score(Read::heldOut);
  }

  /** A read that is not selective can count against a layout, but not for it. */
  private double score(Predicate<Read> part) {
    double base = 0;
    double left = 0;
    for (int i = 0; i < mix.reads().size(); i++) {
      Read read = read(i);
      if (part.test(read)) {
        double added = after.of(i) - before.of(i);
        if (read.selective()) {
          base += read.weight() * before.of(i);
          left += read.weight() * (before.of(i) + (added > 0 ? HARM * added : added));
        } else if (isHarmed(i)) {
          left += read.weight() * added;
        }
      }
    }
    return left == 0 ? 0 : left / Math.max(1, base);
  }

  /** Recorded reads since a time that would clearly gain. */
  long helpedAfter(Instant time) {
    return Math.round(sum(i -> isHelped(i) && read(i).at().isAfter(time), i -> read(i).count()));
  }

  long helped() {
    return helpedAfter(Instant.MIN);
  }

  long harmed() {
    return Math.round(sum(this::isHarmed, i -> read(i).count()));
  }

  /** The share of their bytes that the helped reads would still read. */
  double remainingShare() {
    return sum(this::isHelped, after::of) / Math.max(1, sum(this::isHelped, before::of));
  }

  /** The bytes that the reads would save in a week, if they go on as they have. */
  double weeklySaving() {
    return mix.weekly(
        sum(i -> isHelped(i) || isHarmed(i), i -> read(i).pace() * (before.of(i) - after.of(i))));
  }

  /** The weighted mean of all the replayed reads. */
  double bytesPerRead() {
    return mean(after);
  }

  /** How many times fewer bytes they would read. */
  double gain() {
    return Math.max(1, mean(before)) / Math.max(1, mean(after));
  }

  private double mean(Costs costs) {
    double weight = sum(i -> true, i -> read(i).weight());
    return weight == 0 ? 0 : sum(i -> true, i -> read(i).weight() * costs.of(i)) / weight;
  }

  private boolean isHelped(int i) {
    return read(i).selective() && after.of(i) < CLEAR_RATIO * before.of(i);
  }

  private boolean isHarmed(int i) {
    return before.of(i) < CLEAR_RATIO * after.of(i);
  }

  private double sum(IntPredicate which, IntToDoubleFunction term) {
    return IntStream.range(0, mix.reads().size()).filter(which).mapToDouble(term).sum();
  }

  private Read read(int i) {
    return mix.reads().get(i);
  }
}
