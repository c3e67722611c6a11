package io.lakegate.server.pipeline;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.GatewayException;
import io.lakegate.routing.Ending;
import io.lakegate.routing.EngineTracker;
import io.lakegate.routing.Work;
import java.util.function.Supplier;

/** One statement on one engine, from getting a slot to paying for it. */
final class Attempt {
  private final Endpoint endpoint;
  private final Work work;
  private final boolean local;
  private final PooledEngine engine;
  private final QueryRecord record;
  private final EngineTracker.Run run;
  private long nanos;
  private boolean ended;

  /**
   * Waits for a slot. What reads no lake table needs none, so that a driver's or a connection
   * pool's housekeeping never waits behind analytics.
   */
  Attempt(
      Endpoint endpoint,
      Work work,
      boolean local,
      PooledEngine engine,
      QueryRecord record,
      Cancellation cancellation) {
    this.endpoint = endpoint;
    this.work = work;
    this.local = local;
    this.engine = engine;
    this.record = record;
    this.run =
        local
            ? engine.tracker().admitAtOnce(work, engine.seenAwake())
            : engine
                .tracker()
                .admit(work, endpoint.policy().priority(), engine.seenAwake(), cancellation);
  }

  /** Does a piece of the engine's work on the clock. A failure ends the attempt. */
  <T> T time(Supplier<T> piece) {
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
  void end(Ending ending) {
    if (ended) {
      return;
    }
    ended = true;
    double millis = nanos / 1e6;
    record.charge(run.end(millis, ending));
    if (!local && (ending == Ending.FINISHED || ending == Ending.STOPPED)) {
      double costliest = 0;
      for (PooledEngine other : endpoint.pool()) {
        Double measured = other.equals(engine) ? millis : null;
        costliest =
            Math.max(
                costliest, other.tracker().chargeAsOnlyEngine(work, record.startedAt(), measured));
      }
      record.baseline(costliest);
    }
  }
}
