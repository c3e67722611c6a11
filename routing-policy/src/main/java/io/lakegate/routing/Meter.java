package io.lakegate.routing;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One engine's bill. A query on a warehouse costs the time that it adds to the stretch for which
 * the warehouse is awake, so the charges add up to what the warehouse bills. Thread-safe.
 */
final class Meter {
  private final Price price;

  // Stretches in milliseconds since 1970: the latest, and the end of the one before it.
  private double paidFrom = Double.NEGATIVE_INFINITY;
  private double paidUntil = Double.NEGATIVE_INFINITY;
  private double earlierUntil = Double.NEGATIVE_INFINITY;

  Meter(Price price) {
    this.price = price;
  }

  /**
   * What a query would add to the bill.
   *
   * @param seenAwake when the engine was last known to be awake, if it is thought to be so now
   */
  synchronized double quote(Instant start, double millis, long bytes, @Nullable Instant seenAwake) {
    double from = (double) start.toEpochMilli();
    if (!price.billsWhileAwake() || isKeptAwakeByOthers(from, seenAwake)) {
      return price.of(millis, bytes);
    }
    double until = until(from, millis);
    if (from > paidUntil) {
      return price.of(until - from, bytes);
    }
    // A long query may have begun before the stretch that a shorter one opened.
    double before = Math.max(0, paidFrom - Math.max(from, earlierUntil));
    return price.of(before + until - paidUntil, bytes);
  }

  /** As {@link #quote}, and counts the time as paid for. */
  synchronized double charge(
      Instant start, double millis, long bytes, @Nullable Instant seenAwake) {
    double cost = quote(start, millis, bytes, seenAwake);
    double from = (double) start.toEpochMilli();
    if (price.billsWhileAwake()) {
      double until = until(from, millis);
      if (from > paidUntil) {
        earlierUntil = paidUntil;
        paidFrom = from;
      }
      paidFrom = Math.min(paidFrom, from);
      paidUntil = until;
    }
    return cost;
  }

  private boolean isKeptAwakeByOthers(double from, @Nullable Instant seenAwake) {
    return from > paidUntil && seenAwake != null && (double) seenAwake.toEpochMilli() > paidUntil;
  }

  private double until(double from, double millis) {
    double least = from > paidUntil ? from + (double) price.minimumTime().toMillis() : paidUntil;
    return Math.max(least, from + millis + (double) price.autoSuspend().toMillis());
  }
}
