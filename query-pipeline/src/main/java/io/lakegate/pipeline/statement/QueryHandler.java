package io.lakegate.pipeline.statement;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.result.ResultStream;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.api.session.Outcome;
import io.lakegate.pipeline.cache.ResultCache;
import io.lakegate.pipeline.cache.ResultKey;
import io.lakegate.pipeline.endpoint.Client;
import io.lakegate.pipeline.route.Renderings;
import io.lakegate.pipeline.route.Route;
import io.lakegate.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** A query, which the result cache or an engine answers. */
record QueryHandler(Statement.Query query, ResultCache cache) implements StatementHandler {
  @Override
  public Renderings renderings() {
    return Renderings.of(query.query());
  }

  @Override
  public Outcome run(Execution execution) {
    Cancellation cancellation = execution.cancellation();
    Supplier<ResultStream> engines = () -> uncached(execution);
    Client client = execution.client();
    ResultKey key = key(client, execution.route(), execution.plans()).orElse(null);
    if (key == null) {
      return new Outcome.Rows("SELECT", engines.get());
    }
    String user = client.identity().user();
    BooleanSupplier busy =
        () -> client.endpoint().pool().stream().anyMatch(engine -> engine.tracker().isUsedBy(user));
    ResultCache.Answer answer = cache.answer(key, user, busy, cancellation, engines);
    if (answer.hit()) {
      execution.log().answeredFromCache();
    }
    return new Outcome.Rows("SELECT", answer.rows());
  }

  static ResultStream uncached(Execution execution) {
    return execution
        .engines()
        .read(engine -> engine.query(execution.queryFor(engine), execution.cancellation()));
  }

  /**
   * DuckDB's SQL stands for the query whichever engine runs it, since all give the same answer. A
   * pin asks for an engine's work, and so does a changed rule, which is why that is in the key.
   */
  private Optional<ResultKey> key(Client client, Route route, List<ScanPlan> plans) {
    Renderings sql = route.renderings();
    if (!cache.isEnabled()
        || !client.usesCache()
        || client.pinnedEngine() != null
        || plans.isEmpty()
        || !sql.isRepeatable()) {
      return Optional.empty();
    }
    List<?> scope = List.of(client.endpoint().name(), Optional.ofNullable(route.rule()));
    try {
      return ResultKey.of(scope, sql.sql(EngineDialect.DUCKDB), sql.columns(), plans);
    } catch (GatewayException onlyForOtherEngines) {
      return Optional.empty();
    }
  }
}
