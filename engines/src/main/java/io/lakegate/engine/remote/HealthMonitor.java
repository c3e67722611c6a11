package io.lakegate.engine.remote;

import io.lakegate.api.error.GatewayException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps an engine's health from probes in the background and from how statements fare. */
final class HealthMonitor implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(HealthMonitor.class);
  private static final long TICK_MILLIS = 250;

  /** An engine that is down is probed this many times as often, to have it back soon. */
  private static final int HASTE_WHEN_DOWN = 5;

  private final String engine;
  private final Duration interval;
  private final InstantSource clock;
  private final ScheduledExecutorService ticker;
  private volatile EngineHealth health = new EngineHealth(true, false, "", Instant.EPOCH);

  HealthMonitor(String engine, Duration interval, InstantSource clock, ThreadFactory threads) {
    this.engine = engine;
    this.interval = interval;
    this.clock = clock;
    this.ticker = Executors.newSingleThreadScheduledExecutor(threads);
  }

  /** The probe returns whether the engine is awake, or throws. */
  @SuppressWarnings("FutureReturnValueIgnored") // The task ends with the ticker.
  void start(BooleanSupplier probe) {
    ticker.scheduleWithFixedDelay(
        () -> {
          if (isDue()) {
            check(probe);
          }
        },
        0,
        TICK_MILLIS,
        TimeUnit.MILLISECONDS);
  }

  private boolean isDue() {
    EngineHealth last = health;
    Duration age = Duration.between(last.checkedAt(), clock.instant());
    return last.checkedAt().equals(Instant.EPOCH)
        || age.isNegative()
        || age.compareTo(last.up() ? interval : interval.dividedBy(HASTE_WHEN_DOWN)) >= 0;
  }

  private void check(BooleanSupplier probe) {
    try {
      markUp(probe.getAsBoolean());
    } catch (GatewayException e) {
      if (!ticker.isShutdown()) {
        markDown(e.getMessage());
      }
    }
  }

  EngineHealth health() {
    return health;
  }

  synchronized void markUp(boolean awake) {
    if (!health.up()) {
      LOG.info("Engine {} is up again", engine);
    }
    health = new EngineHealth(true, awake, "", clock.instant());
  }

  /** Returns whether that is news. */
  synchronized boolean markDown(String problem) {
    boolean wasUp = health.up();
    health = new EngineHealth(false, false, problem, clock.instant());
    return wasUp;
  }

  @Override
  public void close() {
    ticker.shutdownNow();
  }
}
