package io.lakegate.server.pipeline;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.engine.Engine;
import io.lakegate.engine.remote.EngineHealth;
import io.lakegate.engine.remote.RemoteEngine;
import io.lakegate.routing.EngineTracker;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A running engine, with what the router knows about it. */
public record PooledEngine(Engine engine, EngineTracker tracker) {
  public enum State {
    UP,
    /** Its circuit breaker is open. */
    FAILING,
    DOWN,
    DRAINING,
    DRAINED
  }

  public State state() {
    EngineTracker.Status status = tracker.status();
    if (status.draining()) {
      return status.running() > 0 ? State.DRAINING : State.DRAINED;
    } else if (problem() != null) {
      return State.DOWN;
    }
    return status.breakerOpen() ? State.FAILING : State.UP;
  }

  public String name() {
    return engine.name();
  }

  boolean isRemote() {
    return engine instanceof RemoteEngine;
  }

  /** What its health checks have against it, or null. */
  public @Nullable String problem() {
    if (engine instanceof RemoteEngine remote) {
      EngineHealth health = remote.health();
      return health.up() ? null : health.problem();
    }
    return null;
  }

  /** Only Snowflake can tell; a Trino that answers may still have to scale up. */
  @Nullable Instant seenAwake() {
    if (engine instanceof RemoteEngine remote && remote.dialect() == EngineDialect.SNOWFLAKE) {
      EngineHealth health = remote.health();
      return health.awake() ? health.checkedAt() : null;
    }
    return null;
  }
}
