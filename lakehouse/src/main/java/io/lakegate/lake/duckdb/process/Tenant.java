package io.lakegate.lake.duckdb.process;

import java.util.concurrent.atomic.AtomicLong;

/**
 * Whose work goes to one worker, so that a runaway takes only its owner's other work with it.
 *
 * @param group 0, but for a statement that is run again apart from the user's others
 */
public record Tenant(String user, long group) {
  private static final AtomicLong LAST_GROUP = new AtomicLong();

  public Tenant(String user) {
    this(user, 0);
  }

  Tenant apart() {
    return new Tenant(user, LAST_GROUP.incrementAndGet());
  }
}
