package io.lakegate.pipeline.route;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.GatewayException;
import io.lakegate.pipeline.endpoint.Endpoint;
import io.lakegate.pipeline.endpoint.PooledEngine;
import io.lakegate.routing.Ending;
import io.lakegate.routing.EngineTracker;
import io.lakegate.routing.Work;
import java.util.function.Supplier;

/** One statement on one engine, from getting a slot to paying for it. */
public final class Attempt {
  private final Endpoint endpoint;
  private final Work work;
  private final boolean local;
  private final PooledEngine engine;
  private final ExecutionLog log;
  private final EngineTracker.Run run;
  private long nanos;
  private boolean ended;

  /**
   * Waits for a slot. What reads no lake table needs none, so that a driver's or a connection
   * pool's housekeeping never waits behind analytics.
   */
  public Attempt(
      Endpoint endpoint,
      Work work,
      boolean local,
      PooledEngine engine,
      ExecutionLog log,
      Cancellation cancellation) {
    this.endpoint = endpoint;
    this.work = work;
    this.local = local;
    this.engine = engine;
    this.log = log;
    this.run =
        local
            ? engine.tracker().admitAtOnce(work, engine.seenAwake())
            : engine
                .tracker()
                .admit(
                    work,
                    log.caller().user(),
                    endpoint.policy().priority(),
                    engine.seenAwake(),
                    cancellation);
  }

  /** Does a piece of the engine's work on the clock. A failure ends the attempt. */
  public <T> T time(Supplier<T> piece) {
    long start = System.nanoTime();
    Ending failure = Ending.INVALID;
    try {
      T result = piece.get();
      failure = null;
      return result;
    } catch (GatewayException e) {
      failure = Ending.of(e.code());
      throw e;
    } finally {
      nanos += System.nanoTime() - start;
      if (failure != null) {
        end(failure);
      }
    }
  }

  /**
   * From its first rows on, DuckDB only works when the client asks for more, so an open cursor need
   * not keep others waiting. A remote query holds its connection to the end.
   */
  void beganToAnswer() {
    if (!engine.isRemote()) {
      run.release();
    }
  }

  /** Only the first call counts. */
  public void end(Ending ending) {
    if (ended) {
      return;
    }
    ended = true;
    double millis = nanos / 1e6;
    log.charge(run.end(millis, ending));
    if (!local && (ending == Ending.FINISHED || ending == Ending.STOPPED)) {
      double costliest = 0;
      for (PooledEngine other : endpoint.pool()) {
        Double measured = other.equals(engine) ? millis : null;
        costliest =
            Math.max(
                costliest, other.tracker().chargeAsOnlyEngine(work, log.startedAt(), measured));
      }
      log.baseline(costliest);
    }
  }
}
