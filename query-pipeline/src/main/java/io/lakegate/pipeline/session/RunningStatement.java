package io.lakegate.pipeline.session;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.lake.catalog.Waits;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * The means to stop one statement: by request, or when it has worked for too long. Time in which
 * the client is not asking for rows does not count.
 */
final class RunningStatement {
  private final Cancellation cancellation;
  private final ScheduledExecutorService timer;
  private final boolean limited;
  private long nanosLeft;

  RunningStatement(ScheduledExecutorService timer, long timeoutMillis) {
    this(new Cancellation(), timer, timeoutMillis);
  }

  RunningStatement(Cancellation cancellation, ScheduledExecutorService timer, long timeoutMillis) {
    this.cancellation = cancellation;
    this.timer = timer;
    this.limited = timeoutMillis > 0;
    this.nanosLeft = TimeUnit.MILLISECONDS.toNanos(timeoutMillis);
  }

  Cancellation cancellation() {
    return cancellation;
  }

  /** Does a piece of the statement's work against its time limit. */
  <T> T work(Supplier<T> piece) {
    if (!limited) {
      return Waits.during(cancellation, piece);
    }
    long start = System.nanoTime();
    ScheduledFuture<?> alarm = timer.schedule(this::timeOut, nanosLeft, TimeUnit.NANOSECONDS);
    try {
      return Waits.during(cancellation, piece);
    } finally {
      alarm.cancel(false);
      nanosLeft -= System.nanoTime() - start;
    }
  }

  private void timeOut() {
    cancellation.cancel("canceling statement due to statement timeout");
  }
}
