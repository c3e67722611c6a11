package io.lakegate.routing;

import io.lakegate.api.query.StatementKind;
import java.time.Duration;
import java.util.List;

/**
 * How one endpoint routes.
 *
 * @param priority the higher goes first in an engine's queue
 * @param statements the kinds that it takes, besides session commands
 * @param statementTimeout the most that a session can allow itself; zero for no limit
 * @param nativeSql whether statements go to its one engine unchanged and unanalyzed
 */
public record EndpointPolicy(
    Goal goal,
    int priority,
    List<StatementKind> statements,
    Duration statementTimeout,
    boolean nativeSql) {
  public boolean allows(StatementKind kind) {
    return kind == StatementKind.SESSION || statements.contains(kind);
  }

  /** The shorter of this endpoint's limit and a session's own, where 0 is none. */
  public long timeoutMillis(long sessionMillis) {
    long own = statementTimeout.toMillis();
    return own == 0 || sessionMillis == 0 ? own + sessionMillis : Math.min(own, sessionMillis);
  }
}
