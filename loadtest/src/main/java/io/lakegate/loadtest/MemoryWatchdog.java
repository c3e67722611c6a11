package io.lakegate.loadtest;

import java.io.IOException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Kills a process whose resident memory passes a ceiling, before the machine runs out. */
final class MemoryWatchdog implements AutoCloseable {
  static final long CEILING_MEGABYTES = 3 << 10;
  private static final int POLL_MILLIS = 20;

  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private final AtomicLong peak = new AtomicLong();
  private final ProcessHandle process;

  @SuppressWarnings("FutureReturnValueIgnored") // Closing the timer ends it.
  MemoryWatchdog(long pid) {
    process = ProcessHandle.of(pid).orElseThrow();
    timer.scheduleAtFixedRate(this::look, 0, POLL_MILLIS, TimeUnit.MILLISECONDS);
  }

  private void look() {
    try {
      if (peak.accumulateAndGet(ResidentMemory.of(process.pid()) >> 20, Math::max)
          > CEILING_MEGABYTES) {
        process.destroyForcibly();
      }
    } catch (IOException e) {
      // A process that cannot be watched must not run.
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
