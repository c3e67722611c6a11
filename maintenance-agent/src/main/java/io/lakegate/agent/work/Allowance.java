package io.lakegate.agent.work;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;

/**
 * An amount for each hour, which builds up evenly to at most an hour's worth and may be overdrawn.
 */
final class Allowance {
  private final double perHour;
  private final InstantSource clock;
  private double balance;
  private Instant countedAt;

  Allowance(long perHour, InstantSource clock) {
    this.perHour = (double) perHour;
    this.clock = clock;
    this.balance = this.perHour;
    this.countedAt = clock.instant();
  }

  synchronized long available() {
    Instant now = clock.instant();
    double hours = Math.max(0, Duration.between(countedAt, now).toMillis()) / 3_600_000.0;
    balance = Math.min(perHour, balance + hours * perHour);
    countedAt = countedAt.plusMillis(Duration.between(countedAt, now).toMillis());
    return (long) balance;
  }

  synchronized void spend(long amount) {
    balance -= (double) amount;
  }
}
