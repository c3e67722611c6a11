package io.lakegate.guard;

import io.lakegate.api.query.Caller;
import io.lakegate.api.query.QueryFacts;

/** The guards of one user on one endpoint. Thread-safe. */
public final class Guards {
  private final GuardConfig config;

  public Guards(GuardConfig config) {
    this.config = config;
  }

  public GuardConfig config() {
    return config;
  }

  public boolean isEmpty() {
    return config.equals(GuardConfig.NONE);
  }

  /** Judges what analysis found, never the statement's text. */
  public Verdict authorize(Caller caller, QueryFacts facts) {
    return config.readOnly() ? ReadOnlyGuard.judge(caller, facts) : Verdict.ALLOW;
  }
}
