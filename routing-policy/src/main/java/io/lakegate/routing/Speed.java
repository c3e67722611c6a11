package io.lakegate.routing;

import io.lakegate.api.query.Shape;
import io.lakegate.api.scan.ScanPlan;

/**
 * A first guess at how long an idle engine takes, which {@link Timings} corrects.
 *
 * @param startMillis paid by every query
 * @param fileMillis for opening one file
 * @param bytesPerMilli stored bytes that one thread decodes
 * @param fetchMillisPerByte for bytes that are not yet in the gateway's file cache
 * @param memory beyond which joins and groupings spill to disk
 */
public record Speed(
    double startMillis,
    double fileMillis,
    double bytesPerMilli,
    int threads,
    double fetchMillisPerByte,
    long memory) {
  /** A delete file must be read and then applied to each data file that it covers. */
  private static final int FILES_PER_DELETE_FILE = 4;

  private static final int DECODED_PER_STORED_BYTE = 4;
  private static final double SPILL_SLOWDOWN = 2;
  private static final double ROUND_TRIP_MILLIS = 25;

  /** A file takes several requests to a store, and many are in flight. */
  private static final int FILES_PER_ROUND_TRIP = 16;

  /** DuckDB, whose column chunks arrive from object storage at 400 MB a second. */
  public static Speed embedded(int threads, long memory) {
    return new Speed(2, 0.3, 100_000, threads, 2.5e-6, memory);
  }

  /** A cluster that reads object storage itself. */
  public static Speed remote(int threads) {
    return new Speed(150, 5, 25_000, threads, 0, Long.MAX_VALUE);
  }

  double millis(Work work) {
    ScanPlan.Size size = work.size();
    double opening = fileMillis * (size.files() + FILES_PER_DELETE_FILE * size.deleteFiles());
    double computing = effort(work.shape()) * size.bytes() / bytesPerMilli;
    boolean holdsRows = work.shape() == Shape.JOIN || work.shape() == Shape.AGGREGATE;
    if (holdsRows && size.bytes() > memory / DECODED_PER_STORED_BYTE) {
      computing *= SPILL_SLOWDOWN;
    }
    return startMillis + fetching(size) + (opening + computing) / threads;
  }

  private double fetching(ScanPlan.Size size) {
    if (fetchMillisPerByte == 0 || size.uncachedBytes() == 0) {
      return 0;
    }
    double coldShare = size.uncachedBytes() / (double) Math.max(size.uncachedBytes(), size.bytes());
    return ROUND_TRIP_MILLIS * (1 + coldShare * size.files() / FILES_PER_ROUND_TRIP)
        + fetchMillisPerByte * size.uncachedBytes();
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
