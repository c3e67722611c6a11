package io.lakegate.server.state;

import java.time.Duration;

/**
 * How much query history is kept. A query goes as soon as either limit says so.
 *
 * @param queries the most to keep
 */
public record Retention(Duration age, int queries) {
  public static final Retention DEFAULT = new Retention(Duration.ofDays(30), 100_000);

  public Retention {
    if (age.compareTo(Duration.ofMinutes(1)) < 0) {
      throw new IllegalArgumentException("keep-queries-for must be at least 1m");
    }
  }
}
