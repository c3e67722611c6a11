package io.lakegate.routing;

/**
 * What an engine charges, in any one currency.
 *
 * @param perHour for the time that a query runs
 * @param perTerabyte for the bytes that it scans
 */
public record Price(double perHour, double perTerabyte) {
  public static final Price FREE = new Price(0, 0);

  private static final double MILLIS_PER_HOUR = 3_600_000;
  private static final double BYTES_PER_TERABYTE = 1L << 40;

  public Price {
    if (!Double.isFinite(perHour + perTerabyte) || perHour < 0 || perTerabyte < 0) {
      throw new IllegalArgumentException("a price must be a number, zero or more");
    }
  }

  double of(double millis, long bytes) {
    return perHour * millis / MILLIS_PER_HOUR + perTerabyte * bytes / BYTES_PER_TERABYTE;
  }
}
