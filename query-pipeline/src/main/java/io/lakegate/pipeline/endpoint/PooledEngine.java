package io.lakegate.pipeline.endpoint;

import io.lakegate.engine.Engine;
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

  public boolean isRemote() {
    return engine.isRemote();
  }

  /** What its health checks have against it, or null. */
  public @Nullable String problem() {
    return engine.problem().orElse(null);
  }

  /**
   * Why not to try it. A DuckDB that is down is back in a moment, and a statement waits for that.
   */
  public @Nullable String outage() {
    return isRemote() ? problem() : null;
  }

  public @Nullable Instant seenAwake() {
    return engine.seenAwake().orElse(null);
  }
}
