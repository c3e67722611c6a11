package io.lakegate.lake.duckdb.process;

import java.util.stream.LongStream;

/**
 * The arithmetic behind the promise that the gateway and its workers stay within the heap, the
 * configured memory and {@link #OVERHEAD}. All in bytes.
 *
 * @param configured the memory of all open pools
 * @param workers their number, over all pools
 * @param ownOverhead what the gateway's process holds beyond its largest heap
 */
public record MemoryBudget(long configured, int workers, long ownOverhead) {
  public static final long OVERHEAD = 600L << 20;

  /** About what a worker holds before it has any work. */
  static final long EMPTY_WORKER = 110L << 20;

  /** What a worker can take between two inspections, and while it is being ended. */
  private static final long REACTION = 100L << 20;

  /** Only so much of the gateway's own overhead is taken from the workers. */
  private static final long MAX_OWN_OVERHEAD = 450L << 20;

  /** DuckDB does not count all that it allocates, and its allocator is slow to give memory back. */
  private static final double COUNTED = 0.85;

  /** A pool keeps this part of its memory, however large the overhead is. */
  static final double LEAST_SHARE = 0.5;

  /** Limits move in steps of this part of the whole, and a lesser use is ignored. */
  private static final int STEPS = 16;

  /** What all workers together may hold. */
  long ceiling() {
    return configured + OVERHEAD - REACTION - Math.min(MAX_OWN_OVERHEAD, Math.max(0, ownOverhead));
  }

  /** Where a worker is ended. A larger pool has room to allow for a slower reaction. */
  long alarm() {
    return ceiling() - configured / 32;
  }

  /** The most that one pool's work may add to its workers, however idle the other pools are. */
  static long ceilingOf(long memory) {
    return memory + OVERHEAD - REACTION - EMPTY_WORKER;
  }

  /** Empty workers may cost a quarter of the configured memory. */
  boolean hasRoomForAnotherWorker() {
    return (workers + 1) * EMPTY_WORKER <= ceiling() - configured + configured / 4;
  }

  /** What DuckDB may plan on in a pool with this memory. */
  long usable(long memory) {
    double share = COUNTED * (ceiling() - workers * EMPTY_WORKER) / configured;
    return memory * (long) (STEPS * Math.max(LEAST_SHARE, Math.min(1, share))) / STEPS;
  }

  /** One worker's part: what the others leave, and never less than an equal share. */
  static long limit(long usable, long... others) {
    long step = usable / STEPS;
    long left = usable - LongStream.of(others).map(use -> use / step * step).sum();
    return Math.max(left, usable / (1 + heavy(usable, others)));
  }

  /** How many of the uses are large enough to count. */
  static int heavy(long usable, long... uses) {
    return (int) LongStream.of(uses).filter(use -> use >= usable / STEPS).count();
  }
}
