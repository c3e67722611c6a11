package io.lakegate.guard;

import io.lakegate.api.query.Amounts;
import java.time.Duration;

/**
 * The most that one user may use in any stretch of time: a budget, or a rate limit.
 *
 * @param perEndpoint whether each endpoint is counted apart, as for an endpoint's own guards
 */
public record Quota(Measure measure, double amount, Duration per, boolean perEndpoint) {
  public enum Measure {
    STATEMENTS,
    BYTES,
    MONEY
  }

  public Quota {
    if (per.compareTo(Duration.ofSeconds(1)) < 0 || per.compareTo(Duration.ofDays(366)) > 0) {
      throw new IllegalArgumentException("per must be from 1s to 366d");
    }
  }

  /** What a statement takes of this quota. */
  public double shareOf(long bytes, double cost) {
    return switch (measure) {
      case STATEMENTS -> 1;
      case BYTES -> (double) bytes;
      case MONEY -> cost;
    };
  }

  boolean isWithin(Quota other) {
    return measure == other.measure
        && amount <= other.amount
        && per.compareTo(other.per) >= 0
        && (other.perEndpoint || !perEndpoint);
  }

  String show(double quantity) {
    return switch (measure) {
      case STATEMENTS -> (long) quantity + (quantity == 1 ? " query" : " queries");
      case BYTES -> Amounts.size((long) quantity);
      case MONEY -> Amounts.money(quantity);
    };
  }

  @Override
  public String toString() {
    return show(amount) + " per " + Amounts.time(per);
  }
}
