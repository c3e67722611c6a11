package io.lakegate.routing;

import java.time.Duration;

/**
 * What an engine charges, in any one currency.
 *
 * @param perHour for the time that a query runs or, for a warehouse, that it is awake
 * @param perTerabyte for the bytes that a query scans
 * @param minimumBytes the least that one query counts as scanning
 * @param minimumTime the least that a warehouse bills once it has woken
 * @param autoSuspend how long a warehouse stays awake, and bills, after its last query
 */
public record Price(
    double perHour,
    double perTerabyte,
    long minimumBytes,
    Duration minimumTime,
    Duration autoSuspend) {
  public static final Price FREE = new Price(0, 0, 0, Duration.ZERO, Duration.ZERO);

  private static final double MILLIS_PER_HOUR = 3_600_000;
  private static final double BYTES_PER_TERABYTE = 1L << 40;

  public Price {
    if (!Double.isFinite(perHour + perTerabyte) || perHour < 0 || perTerabyte < 0) {
      throw new IllegalArgumentException("a price must be a number, zero or more");
    } else if (perHour == 0 && !(minimumTime.isZero() && autoSuspend.isZero())) {
      throw new IllegalArgumentException(
          "auto-suspend, and a time as minimum-billed, need per-hour");
    } else if (perTerabyte == 0 && minimumBytes > 0) {
      throw new IllegalArgumentException("a size as minimum-billed needs per-tb");
    }
  }

  boolean billsWhileAwake() {
    return !minimumTime.isZero() || !autoSuspend.isZero();
  }

  public double of(double billedMillis, long bytes) {
    return perHour * billedMillis / MILLIS_PER_HOUR
        + perTerabyte * Math.max(bytes, minimumBytes) / BYTES_PER_TERABYTE;
  }
}
