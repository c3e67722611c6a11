package io.lakegate.agent.work;

import io.lakegate.agent.store.MaintenanceLog;
import io.lakegate.api.engine.Cancellation;
import java.util.Optional;

/** Lets the agent's unprompted work begin, and stops what is under way. Thread-safe. */
public final class PauseSwitch {
  private static final String PAUSED = "maintenance was paused";

  private final MaintenanceLog log;
  private Cancellation current = new Cancellation();
  private boolean closed;
  private volatile boolean paused;

  public PauseSwitch(MaintenanceLog log) {
    this.log = log;
  }

  /** What cancels work that begins now; empty if none may. */
  public Optional<Cancellation> permit() {
    // Taken first, so that a pause which the log does not show yet will cancel it.
    Cancellation permit = renewed();
    followPause();
    return permit.isCancelled() ? Optional.empty() : Optional.of(permit);
  }

  /** Stops the work under way if any replica has paused the agent. */
  public void followPause() {
    boolean found = log.pause().isPresent();
    paused = found;
    if (found) {
      stop(PAUSED);
    }
  }

  /** As of the last look at the log. */
  public boolean wasPaused() {
    return paused;
  }

  public void stop(String why) {
    Cancellation running;
    synchronized (this) {
      running = current;
    }
    if (!running.isCancelled()) {
      running.cancel(why);
    }
  }

  public void close() {
    synchronized (this) {
      closed = true;
    }
    stop("the server is shutting down");
  }

  private synchronized Cancellation renewed() {
    if (current.isCancelled() && !closed) {
      current = new Cancellation();
    }
    return current;
  }
}
