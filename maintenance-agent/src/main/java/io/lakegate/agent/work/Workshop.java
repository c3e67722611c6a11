package io.lakegate.agent.work;

import io.lakegate.agent.MaintenanceListener;
import io.lakegate.agent.RewriteCluster;
import io.lakegate.agent.cleanup.Neighbours;
import io.lakegate.agent.config.MaintenanceConfig;
import io.lakegate.agent.config.Policy;
import io.lakegate.agent.store.MaintenanceLog;
import io.lakegate.agent.store.Peers;
import io.lakegate.agent.store.WorkloadLog;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.compactor.Compactor;
import io.lakegate.lake.Lakehouse;
import io.lakegate.lake.catalog.Waits;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** What the work on all tables shares. */
public final class Workshop {
  /** Spreads the first listings of a large lake over several passes. */
  private static final int SWEEPS_PER_PASS = 20;

  volatile MaintenanceConfig config;
  final Lakehouse lake;
  final Compactor compactor;
  final WorkloadLog workload;
  final MaintenanceLog log;
  final MaintenanceListener listener;
  final Peers peers;
  final InstantSource clock;
  final RunningQueries queries;
  volatile RewriteCluster cluster = RewriteCluster.NONE;
  final Neighbours neighbours;
  final Allowance bytes;
  final Semaphore calledRewrites;

  /** Each recommendation may take as much memory as a rewrite. */
  final Semaphore calledAdvice = new Semaphore(1, true);

  final AtomicInteger sweepsLeft = new AtomicInteger();

  public Workshop(
      MaintenanceConfig config,
      Lakehouse lake,
      WorkloadLog workload,
      MaintenanceLog log,
      Path spillFolder,
      InstantSource clock,
      MaintenanceListener listener,
      Peers peers) {
    this.config = config;
    this.lake = lake;
    this.compactor = new Compactor(lake, config.compactor(), spillFolder);
    this.workload = workload;
    this.log = log;
    this.listener = listener;
    this.peers = peers;
    this.clock = clock;
    this.queries = new RunningQueries(clock);
    this.neighbours = new Neighbours(lake);
    this.bytes =
        new Allowance(
            Objects.requireNonNullElse(config.budget().bytesPerHour(), Long.MAX_VALUE), clock);
    this.calledRewrites = new Semaphore(config.budget().concurrency(), true);
  }

  public Peers peers() {
    return peers;
  }

  public RunningQueries queries() {
    return queries;
  }

  public MaintenanceConfig config() {
    return config;
  }

  public synchronized void setPolicies(Map<String, Policy> policies) {
    config = config.withPolicies(policies);
  }

  public void handOffTo(RewriteCluster engines) {
    cluster = engines;
  }

  public void beginPass() {
    sweepsLeft.set(SWEEPS_PER_PASS);
  }

  /** Waits for a permit, unless cancelled first. */
  static void acquire(Semaphore permits, Cancellation cancellation) {
    try {
      while (!permits.tryAcquire(50, TimeUnit.MILLISECONDS)) {
        cancellation.throwIfCancelled();
      }
    } catch (InterruptedException e) {
      throw Waits.interrupted(e);
    }
  }

  /** Waits for some time, unless cancelled first. */
  static void pause(Duration time, Cancellation cancellation) {
    CountDownLatch cancelled = new CountDownLatch(1);
    Cancellation.Registration registration = cancellation.onCancel(cancelled::countDown);
    try (registration) {
      if (cancelled.await(time.toMillis(), TimeUnit.MILLISECONDS)) {
        cancellation.throwIfCancelled();
      }
    } catch (InterruptedException e) {
      throw Waits.interrupted(e);
    }
  }
}
