package io.lakegate.guard;

import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What statements may cost. A limit that is not set has the largest value of its type.
 *
 * @param maxScan estimated bytes of one statement
 * @param maxCost estimated money for one statement
 * @param maxRows rows of one result, beyond which it is cut
 */
public record CostLimits(long maxScan, double maxCost, long maxRows, Set<Quota> quotas) {
  public static final CostLimits NONE =
      new CostLimits(Long.MAX_VALUE, Double.POSITIVE_INFINITY, Long.MAX_VALUE, Set.of());

  public CostLimits {
    quotas = Set.copyOf(quotas);
  }

  /** Both at once: the lower of each cap, and every quota. */
  public CostLimits and(CostLimits other) {
    return new CostLimits(
        Math.min(maxScan, other.maxScan),
        Math.min(maxCost, other.maxCost),
        Math.min(maxRows, other.maxRows),
        Stream.concat(quotas.stream(), other.quotas.stream()).collect(Collectors.toSet()));
  }

  /** Whether no cap or quota of the other is lower. */
  boolean isWithin(CostLimits other) {
    return maxScan <= other.maxScan
        && maxCost <= other.maxCost
        && maxRows <= other.maxRows
        && other.quotas.stream()
            .allMatch(theirs -> quotas.stream().anyMatch(ours -> ours.isWithin(theirs)));
  }

  public boolean budgetsMoney() {
    return quotas.stream().anyMatch(quota -> quota.measure() == Quota.Measure.MONEY);
  }
}
