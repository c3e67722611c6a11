package io.lakegate.wire.flight;

import io.grpc.Context;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.QuerySession;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What one call does in a session. One thread does it, and any thread may stop it. */
final class SessionCall implements AutoCloseable {
  private final FlightSession session;
  private final Semaphore wakeUps = new Semaphore(0);
  private final AtomicReference<@Nullable GatewayException> stopped = new AtomicReference<>();
  private volatile boolean closed;

  SessionCall(FlightSession session) {
    this.session = session;
  }

  static GatewayException cancelled() {
    return new GatewayException(
        ErrorCode.QUERY_CANCELED, "canceling statement due to user request");
  }

  void follow(Context call) {
    call.addListener(ended -> stop(cancelled()), Runnable::run);
  }

  /** Uses the session to run a statement, or to read a batch of its rows. */
  <T> T run(Function<QuerySession, T> action) {
    return session.take(this, true, action);
  }

  void stop(GatewayException reason) {
    if (!closed && stopped.compareAndSet(null, reason)) {
      session.interrupt(this);
      wake();
    }
  }

  boolean isStopped() {
    return stopped.get() != null;
  }

  void check() {
    GatewayException reason = stopped.get();
    if (reason != null) {
      throw reason;
    }
  }

  /** The session knows only that it was cancelled; this throws the reason, if there is one. */
  void explain(RuntimeException failure) {
    if (failure instanceof GatewayException known && known.code() == ErrorCode.QUERY_CANCELED) {
      check();
    }
  }

  /** Has {@link #awaitReader} look again. */
  void wake() {
    wakeUps.release();
  }

  void awaitReader(BooleanSupplier ready, Duration patience) {
    wakeUps.drainPermits();
    try {
      while (!isStopped() && !ready.getAsBoolean()) {
        if (!wakeUps.tryAcquire(patience.toMillis(), TimeUnit.MILLISECONDS)) {
          stop(
              new GatewayException(
                  ErrorCode.IDLE_TIMEOUT, "the result was left unread for too long"));
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      stop(cancelled());
    }
    check();
  }

  @Override
  public void close() {
    closed = true;
    session.end(this);
  }
}
