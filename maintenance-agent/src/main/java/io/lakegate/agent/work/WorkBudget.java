package io.lakegate.agent.work;

import io.lakegate.agent.config.Budget;
import io.lakegate.lake.catalog.Waits;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** What the work on all tables may still use. Thread-safe. */
public final class WorkBudget {
  /** Spreads the first listings of a large lake over several passes. */
  private static final int SWEEPS_PER_PASS = 20;

  private final AtomicInteger sweepsLeft = new AtomicInteger();
  private final Semaphore calls;
  private final double bytesPerHour;
  private final InstantSource clock;
  private double bytes;
  private Instant countedAt;

  public WorkBudget(Budget budget, InstantSource clock) {
    this.calls = new Semaphore(budget.concurrency(), true);
    this.bytesPerHour = (double) Objects.requireNonNullElse(budget.bytesPerHour(), Long.MAX_VALUE);
    this.clock = clock;
    this.bytes = bytesPerHour;
    this.countedAt = clock.instant();
  }

  public void beginPass() {
    sweepsLeft.set(SWEEPS_PER_PASS);
  }

  boolean takeSweep() {
    return sweepsLeft.getAndDecrement() > 0;
  }

  /** They build up evenly to at most an hour's worth, and may be overdrawn. */
  synchronized long bytesLeft() {
    long millis = Duration.between(countedAt, clock.instant()).toMillis();
    bytes = Math.min(bytesPerHour, bytes + Math.max(0, millis) / 3_600_000.0 * bytesPerHour);
    countedAt = countedAt.plusMillis(millis);
    return (long) bytes;
  }

  /** The most that one commit of a job should take on. */
  long bytesPerCommit(Job job) {
    return (long) Math.min(Proposal.BYTES_PER_COMMIT, job.isCall() ? Long.MAX_VALUE : bytesPerHour);
  }

  /** Only unasked work counts. */
  synchronized void spend(Job job, long read) {
    bytes -= job.isCall() ? 0 : (double) read;
  }

  /** Runs a caller's rewrite once there is room for one more. */
  <T> T forCall(Job job, Supplier<T> rewrite) {
    return Waits.holding(calls, job.cancellation, rewrite);
  }
}
