package io.lakegate.loadtest;

import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Follows the resident memory of a process and its children, and kills it at a ceiling, before the
 * machine runs out.
 */
final class MemoryWatchdog implements AutoCloseable {

  private static final int POLL_MILLIS = 20;

  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private final AtomicLong peak = new AtomicLong();
  private final ProcessHandle process;
  private final long ceilingMegabytes;

  @SuppressWarnings("FutureReturnValueIgnored") // Closing the timer ends it.
  MemoryWatchdog(long pid, long ceilingMegabytes) {
    this.ceilingMegabytes = ceilingMegabytes;
    process = ProcessHandle.of(pid).orElseThrow();
    timer.scheduleAtFixedRate(this::look, 0, POLL_MILLIS, TimeUnit.MILLISECONDS);
  }

  private void look() {
    if (peak.accumulateAndGet(ResidentMemory.of(process.pid()) >> 20, Math::max)
        > ceilingMegabytes) {
      process.destroyForcibly();
    }
  }

  /** The most megabytes seen since the last call. */
  long takePeak() {
    return peak.getAndSet(0);
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }
}
