package io.lakegate.pipeline.statement;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.query.QueryFacts;
import io.lakegate.api.session.Outcome;
import io.lakegate.api.type.Column;
import io.lakegate.pipeline.endpoint.Endpoint;
import io.lakegate.pipeline.endpoint.PooledEngine;
import io.lakegate.sql.Statement;
import java.util.List;
import java.util.Optional;

/** {@code CALL system.drain_engine} and {@code resume_engine}. */
record EngineCallHandler(Statement.Call call) implements StatementHandler {
  private static final String DRAIN = "drain_engine";
  private static final String RESUME = "resume_engine";

  static boolean handles(Statement.Call call) {
    return call.procedure().equals(DRAIN) || call.procedure().equals(RESUME);
  }

  @Override
  public Optional<List<Column>> columns(QueryFacts facts) {
    return Optional.of(List.of());
  }

  @Override
  public Outcome run(Execution execution) {
    Endpoint endpoint = execution.client().endpoint();
    Object name =
        call.positional().isEmpty() ? call.named().get("engine") : call.positional().get(0);
    boolean oneArgument = call.positional().size() + call.named().size() == 1;
    for (PooledEngine engine : endpoint.pool()) {
      if (oneArgument && engine.name().equals(name)) {
        if (call.procedure().equals(DRAIN)) {
          engine.tracker().drain();
        } else {
          engine.tracker().resume();
        }
        return Outcome.Done.of("CALL");
      }
    }
    throw new GatewayException(
        ErrorCode.INVALID_PARAMETER_VALUE,
        "%s takes one argument, engine, which must be one of: %s"
            .formatted(call.procedure(), String.join(", ", endpoint.engineNames())));
  }
}
