package io.lakegate.routing;

import java.time.Duration;
import java.time.Instant;

/**
 * Opens on an engine that passes its health checks but keeps failing statements. After a pause one
 * statement tries it, and a success closes the breaker. Thread-safe.
 */
final class CircuitBreaker {
  static final int FAILURES = 5;
  static final Duration PAUSE = Duration.ofSeconds(15);

  private int failures;
  private Instant pausedUntil = Instant.MIN;

  synchronized boolean isOpen(Instant now) {
    return failures >= FAILURES && now.isBefore(pausedUntil);
  }

  /** A trial begins the next pause, so that it is the only one. */
  synchronized void started(Instant now) {
    if (failures >= FAILURES && !isOpen(now)) {
      pausedUntil = now.plus(PAUSE);
    }
  }

  synchronized void failed(Instant now) {
    failures = Math.min(failures + 1, FAILURES);
    pausedUntil = now.plus(PAUSE);
  }

  synchronized void succeeded() {
    failures = 0;
  }
}
