package io.lakegate.routing;

import java.time.Duration;
import java.util.Comparator;

/**
 * What an endpoint's routes are chosen for.
 *
 * @param latencyTarget only counts for {@link Optimize#COST}
 */
public record Goal(Optimize optimize, Duration latencyTarget) {
  public static final Goal DEFAULT = new Goal(Optimize.COST, Duration.ofSeconds(30));

  public enum Optimize {
    /** The cheapest engine that meets the latency target, or else the fastest. */
    COST,
    LATENCY,
    /** The engine with the least time and the most free slots, which spreads the load. */
    THROUGHPUT
  }

  boolean isMissedBy(Estimate estimate) {
    return optimize == Optimize.COST && estimate.millis() > (double) latencyTarget.toMillis();
  }

  /** The better estimate comes first. */
  Comparator<Estimate> ranking() {
    Comparator<Estimate> first =
        switch (optimize) {
          case COST ->
              Comparator.comparing(this::isMissedBy)
                  .thenComparingDouble(
                      estimate -> isMissedBy(estimate) ? estimate.millis() : estimate.cost());
          case LATENCY -> Comparator.comparingDouble(Estimate::millis);
          case THROUGHPUT ->
              Comparator.comparingDouble(estimate -> estimate.millis() * estimate.occupancy());
        };
    return first.thenComparingDouble(Estimate::millis).thenComparingDouble(Estimate::cost);
  }

  String whyBest(Estimate best, Estimate next) {
    if (ranking().compare(best, next) == 0) {
      return "listed first among equal engines";
    } else if (optimize == Optimize.THROUGHPUT) {
      return "the engine with the most capacity to spare";
    } else if (optimize == Optimize.LATENCY) {
      return "the fastest eligible engine";
    } else if (isMissedBy(best)) {
      return "the fastest engine, since none would meet " + target();
    } else if (isMissedBy(next)) {
      return "the only engine that would meet " + target();
    }
    return best.cost() < next.cost()
        ? "the cheapest eligible engine"
        : "the fastest of the cheapest engines";
  }

  String whyBehind(Estimate estimate, String bestName, Estimate best) {
    if (ranking().compare(estimate, best) == 0) {
      return "listed after " + bestName;
    } else if (optimize == Optimize.THROUGHPUT) {
      return "has less capacity to spare than " + bestName;
    } else if (isMissedBy(estimate) && !isMissedBy(best)) {
      return "would miss " + target();
    }
    boolean byCost =
        (optimize == Optimize.COST && !isMissedBy(best)) || estimate.millis() <= best.millis();
    return (byCost && estimate.cost() > best.cost() ? "costs more than " : "slower than ")
        + bestName;
  }

  private String target() {
    long millis = latencyTarget.toMillis();
    return "the latency target of " + (millis % 1000 == 0 ? millis / 1000 + "s" : millis + "ms");
  }
}
