package io.lakegate.compactor;

import com.google.common.math.LongMath;
import io.lakegate.lake.duckdb.process.Machine;

/**
 * The {@code maintenance.compactor} section: what a rewrite may take from the machine. The
 * constructor throws {@link IllegalArgumentException} with a message that names the key.
 *
 * @param memory in bytes; a larger sort spills to disk
 * @param maxSpill the most that a sort may spill, in bytes
 * @param checksum whether the new files' values are verified, beyond their count of rows
 */
public record CompactorLimits(long memory, int threads, long maxSpill, boolean checksum) {
  private static final long MIN_MEMORY = 128_000_000;
  private static final long MIN_SPILL = 1_000_000;
  private static final int MAX_THREADS = 1024;

  public static final CompactorLimits DEFAULT =
      new CompactorLimits(
          Machine.THIS.compactorMemory(),
          Math.min(MAX_THREADS, Machine.THIS.processors()),
          100L << 30);

  public CompactorLimits(long memory, int threads, long maxSpill) {
    this(memory, threads, maxSpill, true);
  }

  public CompactorLimits {
    if (memory < MIN_MEMORY) {
      throw new IllegalArgumentException("memory must be at least 128 MB");
    }
    if (threads < 1 || threads > MAX_THREADS) {
      throw new IllegalArgumentException(
          "threads must be from 1 to " + MAX_THREADS + ", not " + threads);
    }
    if (maxSpill < MIN_SPILL) {
      throw new IllegalArgumentException("max-spill must be at least 1 MB");
    }
  }

  /** The bytes that a sort can hold, in memory and on disk. */
  public long sortRoom() {
    return LongMath.saturatedAdd(maxSpill, memory / 2);
  }
}
