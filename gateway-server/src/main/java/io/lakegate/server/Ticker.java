package io.lakegate.server;

import io.lakegate.api.Threads;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jdbi.v3.core.JdbiException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Repeats chores. Each has a thread, so that one that waits for the network holds up no other. */
public final class Ticker implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Ticker.class);
  private static final long STOP_SECONDS = 2;

  private final ScheduledThreadPoolExecutor threads =
      new ScheduledThreadPoolExecutor(0, Threads.daemons("lakegate-chores"));

  /**
   * Begins after one pause. A failure is logged once, until the chore has succeeded again.
   *
   * @param doing completes "Could not ..."
   */
  @SuppressWarnings("FutureReturnValueIgnored") // The chore reports its own failures.
  public void every(Duration pause, String doing, Runnable chore) {
    AtomicBoolean failing = new AtomicBoolean();
    threads.setCorePoolSize(threads.getCorePoolSize() + 1);
    threads.scheduleWithFixedDelay(
        () -> attempt(doing, chore, failing),
        pause.toMillis(),
        pause.toMillis(),
        TimeUnit.MILLISECONDS);
  }

  private void attempt(String doing, Runnable chore, AtomicBoolean failing) {
    try {
      chore.run();
      failing.set(false);
    } catch (RuntimeException | Error e) { // Anything thrown would end the schedule in silence.
      if (!failing.getAndSet(true) && !threads.isShutdown()) {
        // Jdbi's own message lists the statement's arguments.
        Object cause = e instanceof JdbiException ? Objects.requireNonNullElse(e.getCause(), e) : e;
        LOG.warn("Could not {}: {}", doing, cause.toString());
      }
    }
  }

  @Override
  public void close() {
    threads.shutdown();
    try {
      if (!threads.awaitTermination(STOP_SECONDS, TimeUnit.SECONDS)) {
        threads.shutdownNow();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
