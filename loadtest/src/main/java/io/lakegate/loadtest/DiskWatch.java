package io.lakegate.loadtest;

import java.io.File;
import java.nio.file.Path;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** Follows the size of all the files under a folder. */
final class DiskWatch implements AutoCloseable {
  private static final int POLL_MILLIS = 20;

  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private final AtomicLong peak = new AtomicLong();

  @SuppressWarnings("FutureReturnValueIgnored") // Closing the timer ends it.
  DiskWatch(Path folder) {
    timer.scheduleWithFixedDelay(
        () -> peak.accumulateAndGet(size(folder.toFile()), Math::max),
        0,
        POLL_MILLIS,
        TimeUnit.MILLISECONDS);
  }

  /** A file that has gone meanwhile counts as empty. */
  private static long size(File file) {
    File[] children = file.listFiles();
    return children == null ? file.length() : Stream.of(children).mapToLong(DiskWatch::size).sum();
  }

  long peak() {
    return peak.get();
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }
}
