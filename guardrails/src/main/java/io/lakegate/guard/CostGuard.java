package io.lakegate.guard;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.query.Amounts;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Holds a planned statement against the cost limits. */
public final class CostGuard {
  private final CostLimits limits;

  public CostGuard(CostLimits limits) {
    this.limits = limits;
  }

  public Verdict judgeScan(Footprint footprint) {
    return footprint.bytes() <= limits.maxScan()
        ? Verdict.ALLOW
        : deny(
            "this statement would scan " + footprint.bytesAgainst(limits.maxScan(), "the cap"),
            footprint.advice());
  }

  /** Why an engine is too dear; empty if it is not. No limit on money admits an unknown cost. */
  public Optional<String> objection(Footprint footprint) {
    Double cost = footprint.cost();
    if (cost == null) {
      return Double.isFinite(limits.maxCost()) || limits.budgetsMoney()
          ? Optional.of("the cost is unknown, because the engine has no price")
          : Optional.empty();
    }
    return cost <= limits.maxCost()
        ? Optional.empty()
        : Optional.of("it would cost " + footprint.costAgainst(limits.maxCost(), "the cap"));
  }

  /** The refusal of a statement that is too dear even on the cheapest engine that can run it. */
  public Verdict.Deny tooDear(String engine, Footprint footprint) {
    return deny(
        "no engine can run this statement within the limit on cost (%s: %s)"
            .formatted(engine, objection(footprint).orElseThrow()),
        footprint.cost() == null
            ? "An admin can set engines." + engine + ".price."
            : footprint.advice());
  }

  /**
   * The refusal of a statement that a quota has no room for.
   *
   * @param used null if the user may not know
   * @param wait until there will be room; null if the statement is larger than the whole quota
   */
  public static Verdict.Deny overQuota(
      Quota quota, @Nullable Double used, @Nullable Duration wait, Footprint footprint) {
    String retry = wait == null ? "" : "Try again in " + Amounts.time(roundedUp(wait)) + ".";
    if (quota.measure() == Quota.Measure.STATEMENTS) {
      return deny("the rate limit of " + quota + " has been reached", retry);
    }
    String remedy = (footprint.advice() + " " + retry).strip();
    if (used == null) {
      return deny("this statement needs more than is left of the budget of " + quota, remedy);
    }
    Double cost = footprint.cost();
    return deny(
        "this statement would %s about %s, and only %s is left of the budget of %s"
            .formatted(
                quota.measure() == Quota.Measure.BYTES ? "scan" : "cost",
                quota.show(quota.shareOf(footprint.bytes(), cost == null ? 0 : cost)),
                quota.show(Math.max(0, quota.amount() - used)),
                quota),
        remedy);
  }

  private static Duration roundedUp(Duration wait) {
    long seconds = wait.toSeconds() + 1;
    long unit = seconds > 7200 ? 3600 : seconds > 120 ? 60 : 1;
    return Duration.ofSeconds((seconds + unit - 1) / unit * unit);
  }

  private static Verdict.Deny deny(String reason, String remedy) {
    return new Verdict.Deny(ErrorCode.COST_LIMIT_EXCEEDED, reason, remedy);
  }
}
