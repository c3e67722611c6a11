package io.lakegate.pipeline.session;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Lets the work that has begun end before the server stops, and admits no more. Thread-safe. */
public final class Drain {
  private static final long POLL_MILLIS = 20;

  /** A statement ends a little before its protocol has told the client so. */
  private static final Duration LAST_REPLIES = Duration.ofMillis(300);

  private final Set<Object> work = ConcurrentHashMap.newKeySet();
  private volatile boolean begun;

  void refuseIfBegun() {
    if (begun) {
      throw new GatewayException(ErrorCode.SHUTTING_DOWN, "the server is shutting down")
          .withHint("Nothing was run. Connect again, and send it there.");
    }
  }

  /** Makes the drain wait for something, until {@link #remove}. */
  void add(Object unfinished) {
    work.add(unfinished);
  }

  void remove(Object finished) {
    work.remove(finished);
  }

  public void begin() {
    begun = true;
  }

  /** Returns how much is still unfinished when it stops waiting. */
  public int await(Duration patience) throws InterruptedException {
    long start = System.nanoTime();
    long lastBusy = start;
    for (long now = start;
        now - start < patience.toNanos() && now - lastBusy < LAST_REPLIES.toNanos();
        now = System.nanoTime()) {
      Thread.sleep(POLL_MILLIS);
      lastBusy = work.isEmpty() ? lastBusy : System.nanoTime();
    }
    return work.size();
  }
}
