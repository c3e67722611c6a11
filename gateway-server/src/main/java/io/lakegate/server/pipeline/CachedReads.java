package io.lakegate.server.pipeline;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.result.ResultStream;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.routing.Rule;
import io.lakegate.server.cache.ResultCache;
import io.lakegate.server.cache.ResultKey;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Puts the result cache between a query that has passed every guard and the engines. */
record CachedReads(
    ResultCache cache, Client client, QueryRecord record, Cancellation cancellation) {

  ResultStream read(
      Renderings query, List<ScanPlan> plans, @Nullable Rule rule, Supplier<ResultStream> engines) {
    ResultKey key = key(query, plans, rule).orElse(null);
    if (key == null) {
      return engines.get();
    }
    ResultCache.Answer answer = cache.answer(key, cancellation, engines);
    if (answer.hit()) {
      record.answeredFromCache();
    }
    return answer.rows();
  }

  /**
   * DuckDB's SQL stands for the query whichever engine runs it, since all give the same answer. A
   * pin asks for an engine's work, and so does a changed rule, which is why that is in the key.
   */
  private Optional<ResultKey> key(Renderings query, List<ScanPlan> plans, @Nullable Rule rule) {
    if (!cache.isEnabled()
        || !client.usesCache()
        || client.pinnedEngine() != null
        || plans.isEmpty()
        || !query.isRepeatable()) {
      return Optional.empty();
    }
    List<?> scope = List.of(client.endpoint().name(), Optional.ofNullable(rule));
    try {
      return ResultKey.of(scope, query.sql(EngineDialect.DUCKDB), query.columns(), plans);
    } catch (GatewayException onlyForOtherEngines) {
      return Optional.empty();
    }
  }
}
