package io.lakegate.pipeline.route;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.result.ResultStream;
import io.lakegate.engine.Engine;
import io.lakegate.pipeline.endpoint.PooledEngine;
import io.lakegate.routing.Ending;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes a statement to the engines of its route, one after another while that is safe. */
public final class Failover {
  private static final Logger LOG = LoggerFactory.getLogger(Failover.class);

  private final Route route;
  private final ExecutionLog log;
  private final Cancellation cancellation;
  private final Map<String, GatewayException> failures = new LinkedHashMap<>();
  private boolean writeBegun;

  public Failover(Route route, ExecutionLog log, Cancellation cancellation) {
    this.route = route;
    this.log = log;
    this.cancellation = cancellation;
  }

  /** Moves on from an engine that fails, for reasons of its own, before its first row. */
  public ResultStream read(Function<Engine, ResultStream> query) {
    return run((engine, attempt) -> AttemptRows.open(attempt, () -> query.apply(engine)));
  }

  /** Moves on only from an engine whose queue does not take the write. */
  public long write(ToLongFunction<Engine> change) {
    return run(
        (engine, attempt) -> {
          writeBegun = true;
          long rows = attempt.time(() -> change.applyAsLong(engine));
          attempt.end(Ending.FINISHED);
          return rows;
        });
  }

  private <T> T run(BiFunction<Engine, Attempt, T> work) {
    while (true) {
      Optional<Route.Choice> next = route.next();
      log.ranked(route.ranking());
      Route.Choice choice = next.orElseThrow(this::exhausted);
      PooledEngine engine = choice.engine();
      if (!failures.isEmpty()) {
        LOG.debug("Query {} moves to {}: {}", log.id(), engine.name(), choice.reason());
      }
      log.routed(engine.name(), choice.reason());
      try {
        return work.apply(engine.engine(), route.attempt(engine, log, cancellation));
      } catch (GatewayException e) {
        if (writeBegun || !Ending.of(e.code()).anotherEngineMayDo()) {
          throw e;
        }
        cancellation.throwIfCancelled();
        failures.put(engine.name(), e);
        route.ruleOut(engine, e.getMessage());
      }
    }
  }

  /** The first failure is that of the engine that was meant to run the statement. */
  private GatewayException exhausted() {
    if (failures.isEmpty()) {
      return route.refusal();
    }
    GatewayException first = failures.values().iterator().next();
    return failures.size() == 1
        ? first
        : new GatewayException(
            first.code(),
            failures.entrySet().stream()
                .map(failure -> failure.getKey() + ": " + failure.getValue().getMessage())
                .collect(joining("; ", "every engine failed (", ")")),
            first.getCause());
  }
}
