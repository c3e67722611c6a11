package io.lakegate.guard;

import io.lakegate.api.query.Caller;
import io.lakegate.api.query.QueryFacts;
import java.util.List;

/** The guards of one user on one endpoint: the first refusal stands. Thread-safe. */
public final class Guards {
  private final List<Guard> guards;

  private final GuardConfig config;

  public Guards(GuardConfig config) {
    this.config = config;
    this.guards = config.readOnly() ? List.of(new ReadOnlyGuard()) : List.of();
  }

  public GuardConfig config() {
    return config;
  }

  public boolean isEmpty() {
    return config.equals(GuardConfig.NONE);
  }

  public Verdict authorize(Caller caller, QueryFacts facts) {
    for (Guard guard : guards) {
      if (guard.judge(caller, facts) instanceof Verdict.Deny denial) {
        return denial;
      }
    }
    return Verdict.ALLOW;
  }
}
