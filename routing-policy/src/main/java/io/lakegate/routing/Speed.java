package io.lakegate.routing;

import io.lakegate.api.query.Shape;
import io.lakegate.api.scan.ScanPlan;

/**
 * A linear model of how long an engine takes.
 *
 * @param startMillis paid by every query
 * @param fileMillis for opening one file
 * @param bytesPerMilli stored bytes that one thread decodes
 */
public record Speed(double startMillis, double fileMillis, double bytesPerMilli, int threads) {
  /** DuckDB on local Parquet files. */
  public static Speed embedded(int threads) {
    return new Speed(2, 0.3, 100_000, threads);
  }

  /** A cluster behind a JDBC driver. */
  public static Speed remote(int threads) {
    return new Speed(150, 5, 25_000, threads);
  }

  double millis(Shape shape, ScanPlan.Size size) {
    double opening = fileMillis * (size.files() + size.deleteFiles());
    return startMillis + (opening + effort(shape) * size.bytes() / bytesPerMilli) / threads;
  }

  /** The work done on each byte, with a plain scan as 1. */
  private static double effort(Shape shape) {
    return switch (shape) {
      case DDL, LOOKUP, SCAN -> 1;
      case AGGREGATE -> 1.5;
      case JOIN -> 3;
      case WRITE -> 5;
    };
  }
}
