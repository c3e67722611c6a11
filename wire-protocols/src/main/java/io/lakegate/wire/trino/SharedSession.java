package io.lakegate.wire.trino;

import io.lakegate.api.session.TrinoSession;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * A session, and those who use it: its statements, which take turns, and its transaction. It closes
 * when the last has left. Thread-safe.
 */
final class SharedSession {
  final TrinoSession session;

  private final ReentrantLock turn = new ReentrantLock();
  private @Nullable Object working;
  private int users = 1;
  private Instant lastLeft = Instant.MAX;

  SharedSession(TrinoSession session) {
    this.session = session;
  }

  /**
   * Waits for the turn, which {@link #endTurn} must end.
   *
   * @param check runs now and then meanwhile, and throws to give up
   */
  void beginTurn(Object statement, Runnable check) {
    try {
      while (!turn.tryLock(100, TimeUnit.MILLISECONDS)) {
        check.run();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Pages.cancelled();
    }
    synchronized (this) {
      working = statement;
    }
  }

  void endTurn() {
    synchronized (this) {
      working = null;
    }
    turn.unlock();
  }

  /** Harms no other statement of the transaction. */
  @SuppressWarnings("ReferenceEquality")
  synchronized void cancel(Object statement) {
    if (working == statement) {
      session.cancel();
    }
  }

  synchronized void join() {
    users++;
  }

  void leave(Instant now) {
    synchronized (this) {
      lastLeft = now;
      if (--users > 0) {
        return;
      }
    }
    session.close();
  }

  /** Whether nothing but its transaction has used it since then. */
  synchronized boolean isIdleSince(Instant limit) {
    return users == 1 && lastLeft.isBefore(limit);
  }
}
