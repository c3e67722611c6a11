package io.lakegate.compactor;

/**
 * The {@code maintenance.compactor} section: what a rewrite may take from the machine. The
 * constructor throws {@link IllegalArgumentException} with a message that names the key.
 *
 * @param memory in bytes; a larger sort spills to disk
 * @param maxSpill the most that a sort may spill, in bytes
 */
public record CompactorLimits(long memory, int threads, long maxSpill) {
  private static final long MIN_MEMORY = 128L << 20;
  private static final int MAX_THREADS = 1024;

  public static final CompactorLimits DEFAULT =
      new CompactorLimits(
          1L << 30, Math.max(2, Runtime.getRuntime().availableProcessors() / 2), 100L << 30);

  public CompactorLimits {
    if (memory < MIN_MEMORY) {
      throw new IllegalArgumentException("memory must be at least 128 MiB");
    }
    if (threads < 1 || threads > MAX_THREADS) {
      throw new IllegalArgumentException(
          "threads must be from 1 to " + MAX_THREADS + ", not " + threads);
    }
    if (maxSpill < 0) {
      throw new IllegalArgumentException("max-spill must not be negative");
    }
  }
}
