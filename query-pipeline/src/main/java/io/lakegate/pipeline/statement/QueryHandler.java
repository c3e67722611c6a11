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
import io.lakegate.sql.RenderableSql;
import io.lakegate.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A query, which the result cache or an engine answers. */
record QueryHandler(Statement.Query query, ResultCache cache) implements StatementHandler {
  @Override
  public Renderings renderings() {
    return Renderings.of(query.query());
  }

  @Override
  public Outcome run(Execution execution) {
    Cancellation cancellation = execution.cancellation();
    Client client = execution.client();
    RenderableSql.TextSql text = inText(client);
    Supplier<ResultStream> engines = () -> uncached(execution, text);
    ResultKey key = key(client, execution.route(), execution.plans(), text).orElse(null);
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

  /** Only PostgreSQL's protocol can give each numeric its own scale. */
  private RenderableSql.@Nullable TextSql inText(Client client) {
    try {
      return client.caller().protocol().equals("postgres")
          ? query.query().inText().orElse(null)
          : null;
    } catch (GatewayException onlyForOtherEngines) {
      return null;
    }
  }

  static ResultStream uncached(Execution execution) {
    return uncached(execution, null);
  }

  private static ResultStream uncached(Execution execution, RenderableSql.@Nullable TextSql text) {
    return execution
        .engines()
        .read(
            engine -> {
              Execution narrowed = execution.narrowedFor(engine);
              return engine.query(
                  text == null || engine.isRemote()
                      ? narrowed.queryFor(engine)
                      : narrowed.query(text.sql(), text.columns()),
                  execution.cancellation());
            });
  }

  /**
   * DuckDB's SQL stands for the query whichever engine runs it, since all give the same answer. A
   * pin asks for an engine's work, and so does a changed rule, which is why that is in the key.
   */
  private Optional<ResultKey> key(
      Client client, Route route, List<ScanPlan> plans, RenderableSql.@Nullable TextSql text) {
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
      return text == null
          ? ResultKey.of(scope, sql.sql(EngineDialect.DUCKDB), sql.columns(), plans)
          : ResultKey.of(List.of(scope, "text"), text.sql(), text.columns(), plans);
    } catch (GatewayException onlyForOtherEngines) {
      return Optional.empty();
    }
  }
}
