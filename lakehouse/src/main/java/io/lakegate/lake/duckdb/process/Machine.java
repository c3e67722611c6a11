package io.lakegate.lake.duckdb.process;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;

/**
 * The memory and processors that this process may use, which are a container's where it has limits,
 * and the defaults that fit them.
 *
 * @param heap the most that the JVM's heap may take
 */
public record Machine(long memory, long heap, int processors) {
  public static final Machine THIS =
      new Machine(
          ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize(),
          Runtime.getRuntime().maxMemory(),
          Runtime.getRuntime().availableProcessors());

  private static final long UNIT = 64L << 20;

  /** With less than this to a thread, DuckDB fails large queries instead of spilling them. */
  private static final long MEMORY_PER_THREAD = 128L << 20;

  /** What the engines and the compactor can have together. */
  public long free() {
    return memory - heap - MemoryBudget.OVERHEAD;
  }

  /** For each of that many DuckDB engines. Together they take a quarter, as the heap does. */
  public long engineMemory(int engines) {
    return rounded(Math.min(memory / 4, free() * 2 / 3) / engines, UNIT);
  }

  public long compactorMemory() {
    return rounded(Math.min(memory / 8, free() / 3), 2 * UNIT);
  }

  public int threads(long engineMemory) {
    return (int) Math.max(1, Math.min(processors, engineMemory / MEMORY_PER_THREAD));
  }

  /** To a size that can be printed exactly. */
  private static long rounded(long bytes, long least) {
    long unit = bytes < 16 * UNIT ? UNIT : 8 * UNIT;
    return Math.max(least, bytes / unit * unit);
  }
}
