package io.lakegate.wire.transport;

import io.lakegate.api.access.Limits;
import java.util.HashMap;
import java.util.Map;

/** Counts one protocol's sessions against the limit on connections. Thread-safe. */
public final class SessionLimit {
  private final Limits limits;
  private final Map<String, Integer> byUser = new HashMap<>();
  private int taken;

  public SessionLimit(Limits limits) {
    this.limits = limits;
  }

  /** If true, {@link #leave} must follow. */
  public synchronized boolean take(String user) {
    if (!limits.admits(taken, byUser.getOrDefault(user, 0))) {
      return false;
    }
    byUser.merge(user, 1, Integer::sum);
    taken++;
    return true;
  }

  public synchronized void leave(String user) {
    byUser.computeIfPresent(user, (same, count) -> count == 1 ? null : count - 1);
    taken--;
  }

  public synchronized int taken() {
    return taken;
  }
}
