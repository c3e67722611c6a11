package io.lakegate.routing;

import io.lakegate.api.engine.Cancellation;
import java.time.Instant;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/**
 * One engine's load, bill and record: it predicts runs, admits them, and learns from them.
 * Thread-safe.
 */
public final class EngineTracker {
  private final EngineProfile profile;
  private final Timings timings;
  private final InstantSource clock;
  private final Admission admission;
  private final CircuitBreaker breaker = new CircuitBreaker();
  private final Meter bill;

  /** The bill had every statement of its endpoints run here. */
  private final Meter billForAll;

  public record Status(int running, int queued, boolean draining, boolean breakerOpen) {}

  public EngineTracker(EngineProfile profile, Timings timings, InstantSource clock) {
    this.profile = profile;
    this.timings = timings;
    this.clock = clock;
    this.admission = new Admission(profile.name(), profile.limits(), clock);
    this.bill = new Meter(profile.price());
    this.billForAll = new Meter(profile.price());
  }

  public EngineProfile profile() {
    return profile;
  }

  public Status status() {
    Admission.Load load = admission.load("", 0, 0);
    return new Status(
        load.running(), load.queued(), admission.isDraining(), breaker.isOpen(clock.instant()));
  }

  /** Whether any of the user's statements has a slot, or waits for one. */
  public boolean isUsedBy(String user) {
    return admission.isUsedBy(user);
  }

  public void drain() {
    admission.setDraining(true);
  }

  public void resume() {
    admission.setDraining(false);
  }

  /**
   * Predicts a run.
   *
   * @param seenAwake when a warehouse last said that it was awake; null if it has slept since
   */
  public Estimate estimate(Work work, String user, int priority, @Nullable Instant seenAwake) {
    double alone = millisAlone(work);
    Admission.Load load = load(user, priority, alone);
    double millis = alone + load.sharingMillis();
    Instant now = clock.instant();
    return new Estimate(
        millis + load.waitMillis(),
        bill.quote(now, millis, work.size().bytes(), load.running() > 0 ? now : seenAwake),
        (load.running() + load.queued() + 1.0) / profile.limits().maxConcurrent());
  }

  /** Why the engine should be the last resort, or null. */
  public @Nullable String doubt(Work work) {
    return breaker.isOpen(clock.instant())
        ? "its circuit breaker is open after " + CircuitBreaker.FAILURES + " failures in a row"
        : timings.doubt(profile.name(), work);
  }

  /** Waits for a slot, and starts a run that the caller must end. */
  public Run admit(
      Work work,
      String user,
      int priority,
      @Nullable Instant seenAwake,
      Cancellation cancellation) {
    double alone = millisAlone(work);
    double slowdown = 1 + load(user, priority, alone).sharingMillis() / alone;
    Admission.Ticket ticket = admission.admit(user, priority, alone, cancellation);
    breaker.started(clock.instant());
    return new Run(work, ticket, alone, slowdown, seenAwake);
  }

  /** Starts a run that takes no slot. */
  public Run admitAtOnce(Work work, @Nullable Instant seenAwake) {
    return new Run(work, null, millisAlone(work), 1, seenAwake);
  }

  /**
   * What this engine would have charged for a statement, had it run all the others as well.
   *
   * @param measuredMillis null unless it did run this one
   */
  public double chargeAsOnlyEngine(Work work, Instant start, @Nullable Double measuredMillis) {
    double millis = measuredMillis == null ? millisAlone(work) : measuredMillis;
    return billForAll.charge(start, millis, work.size().bytes(), null);
  }

  /** The time that a run would take with the engine to itself. */
  public double millisAlone(Work work) {
    return timings.correct(profile.name(), work, profile.speed().millis(work));
  }

  private Admission.Load load(String user, int priority, double alone) {
    return admission.load(user, priority, Math.max(0, alone - profile.speed().startMillis()));
  }

  /** One statement's time on the engine. */
  public final class Run {
    private final Instant start = clock.instant();
    private final Work work;
    private final Admission.@Nullable Ticket ticket;
    private final double expectedMillis;
    private final double slowdown;
    private final @Nullable Instant seenAwake;

    private Run(
        Work work,
        Admission.@Nullable Ticket ticket,
        double expectedMillis,
        double slowdown,
        @Nullable Instant seenAwake) {
      this.work = work;
      this.ticket = ticket;
      this.expectedMillis = expectedMillis;
      this.slowdown = slowdown;
      this.seenAwake = seenAwake;
    }

    /** Gives up the slot before the end. */
    public void release() {
      if (ticket != null) {
        ticket.close();
      }
    }

    /**
     * Ends the run, once, and returns its cost.
     *
     * @param millis spent on the engine, without the queue and without waiting for the client
     */
    public double end(double millis, Ending ending) {
      release();
      if (ending == Ending.UNAVAILABLE) {
        breaker.failed(clock.instant());
        return 0;
      } else if (ending == Ending.FINISHED) {
        breaker.succeeded();
      }
      double alone = millis / slowdown;
      // A query that always times out must still teach that it is slow here.
      Ending lesson = ending == Ending.STOPPED && alone > expectedMillis ? Ending.FINISHED : ending;
      if (lesson != Ending.STOPPED && lesson != Ending.INVALID) {
        timings.record(profile.name(), work, profile.speed().millis(work), alone, lesson);
      }
      return bill.charge(start, millis, work.size().bytes(), seenAwake);
    }
  }
}
