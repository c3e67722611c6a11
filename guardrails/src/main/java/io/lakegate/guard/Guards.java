package io.lakegate.guard;

import io.lakegate.api.query.Caller;
import io.lakegate.api.query.QueryFacts;
import java.util.List;

/** The guards of one endpoint, judged together: the first refusal stands. Thread-safe. */
public final class Guards {
  private final List<Guard> guards;

  public Guards(GuardConfig config) {
    this.guards = config.readOnly() ? List.of(new ReadOnlyGuard()) : List.of();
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
