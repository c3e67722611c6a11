package io.lakegate.pipeline.cache;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A query on an engine, as those who wait for its result see it. They wait for the engine however
 * long it takes, and for its client only briefly. Thread-safe.
 */
final class SharedRun {
  private final long patienceNanos;
  private final @Nullable String onlyFor;
  private long clientNanos;
  private long clientSince;
  private boolean withClient;
  private boolean ended;
  private boolean cancelled;
  private @Nullable StoredResult result;

  /**
   * Begins a run.
   *
   * @param patience for all the time that the client takes between batches
   * @param onlyFor the one user who may wait for it, or null
   */
  SharedRun(Duration patience, @Nullable String onlyFor) {
    this.onlyFor = onlyFor;
    this.patienceNanos = patience.toNanos();
  }

  boolean serves(String user) {
    return onlyFor == null || onlyFor.equals(user);
  }

  synchronized void waitsForClient() {
    withClient = true;
    clientSince = System.nanoTime();
  }

  synchronized void waitsForEngine() {
    clientNanos = timeWithClient();
    withClient = false;
  }

  private long timeWithClient() {
    return clientNanos + (withClient ? System.nanoTime() - clientSince : 0);
  }

  synchronized void end(@Nullable StoredResult whole, boolean byCancellation) {
    ended = true;
    result = whole;
    cancelled = byCancellation;
    notifyAll();
  }

  synchronized boolean wasCancelled() {
    return cancelled;
  }

  /** Whether it is still worth waiting for. */
  synchronized boolean isPromising() {
    return !ended && timeWithClient() < patienceNanos;
  }

  /** Empty if the run ends without a whole result, or its client is too slow. */
  synchronized Optional<StoredResult> await(Cancellation cancellation) {
    Cancellation.Registration waking = cancellation.onCancel(this::wake);
    try (waking) {
      while (isPromising()) {
        cancellation.throwIfCancelled();
        TimeUnit.NANOSECONDS.timedWait(this, patienceNanos - timeWithClient());
      }
      return Optional.ofNullable(result);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new GatewayException(ErrorCode.SHUTTING_DOWN, "the server is shutting down", e);
    }
  }

  private synchronized void wake() {
    notifyAll();
  }
}
