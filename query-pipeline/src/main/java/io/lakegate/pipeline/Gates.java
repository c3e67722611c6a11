package io.lakegate.pipeline;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.query.Caller;
import io.lakegate.api.query.QueryEvent;
import io.lakegate.api.query.QueryFacts;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.session.ClientDialect;
import io.lakegate.api.table.TableResolver;
import io.lakegate.guard.AuditLog;
import io.lakegate.guard.DataPolicy;
import io.lakegate.guard.privacy.DataGuards;
import io.lakegate.guard.privacy.GuardedLake;
import io.lakegate.guard.privacy.Redaction;
import io.lakegate.lake.Lakehouse;
import io.lakegate.pipeline.endpoint.Client;
import io.lakegate.pipeline.endpoint.Endpoint;
import io.lakegate.pipeline.endpoint.Gate;
import io.lakegate.pipeline.endpoint.PassThrough;
import io.lakegate.pipeline.endpoint.PooledEngine;
import io.lakegate.pipeline.route.Route;
import io.lakegate.routing.Goal;
import io.lakegate.sql.Analysis;
import io.lakegate.sql.AnalysisContext;
import io.lakegate.sql.verbatim.NativeEffects;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The two ways on a {@code pass-through} endpoint: to the cluster, or past a {@link Gate} to our
 * engines. Thread-safe.
 */
public final class Gates {
  private final Lakehouse lakehouse;
  private final DataGuards dataGuards;
  private final Consumer<QueryEvent> events;
  private final ActiveQueries active;
  private final AuditLog audit;
  private final Clock clock;

  Gates(
      Lakehouse lakehouse,
      DataGuards dataGuards,
      Consumer<QueryEvent> events,
      ActiveQueries active,
      AuditLog audit,
      Clock clock) {
    this.lakehouse = lakehouse;
    this.dataGuards = dataGuards;
    this.events = events;
    this.active = active;
    this.audit = audit;
    this.clock = clock;
  }

  /**
   * Judges and records a statement that its caller then sends to the endpoint's cluster.
   *
   * @param facts null unless it has been analyzed
   * @param why the reason that the gateway does not answer it
   */
  public PassedStatement passThrough(
      Endpoint endpoint,
      Caller caller,
      List<String> groups,
      String sql,
      @Nullable QueryFacts facts,
      String why) {
    Redaction redaction =
        new Redaction(dataGuards.view(DataPolicy.NONE, lakehouse.view()), ClientDialect.TRINO);
    QueryRecord record =
        new QueryRecord(clock.instant(), caller, sql, redaction, events, active::remove, audit);
    if (facts != null) {
      record.analyzed(facts);
    }
    record.enforce(Authorization.judgePassThrough(endpoint, caller, groups));
    record.allowUnanalyzed(
        "passed through", new NativeEffects(EngineDialect.TRINO).of(sql).mayWrite());
    record.routed(requireNonNull(endpoint.passThrough()).engine().name(), "passed through: " + why);
    Cancellation cancellation = new Cancellation();
    active.add(record, cancellation);
    return new PassedStatement(record, cancellation);
  }

  AnalysisContext context(Client client, TableResolver tables, Instant start) {
    Gate gate = client.gate();
    PassThrough cluster = client.endpoint().passThrough();
    return gate == null || cluster == null
        ? client.analysisContext(tables, start)
        : client.analysisContext(new ClusterTables(tables, cluster, lakehouse), gate.now(start));
  }

  /** The scans to plan. */
  static List<TableScan> admit(Client client, Analysis analysis, GuardedLake lake) {
    Gate gate = client.gate();
    if (gate != null) {
      return gate.admit(analysis, lake);
    } else if (client.endpoint().passThrough() != null) {
      throw new GatewayException(
              ErrorCode.SESSION_REVOKED, "the endpoint has begun to pass statements through")
          .withHint("Send the statement again.");
    }
    return analysis.facts().scans();
  }

  /** What the router would send to the cluster is better passed through, as the client's user. */
  static void narrow(Client client, Route route) {
    Gate gate = client.gate();
    PassThrough cluster = client.endpoint().passThrough();
    if (gate == null || cluster == null || route.isLocal() || !client.guards().isEmpty()) {
      return;
    }
    for (PooledEngine engine : route.engines()) {
      if (!engine.equals(cluster.engine()) && !gate.trusts(engine.name())) {
        route.ruleOut(engine, "its answer has not been compared with the cluster's");
      }
    }
    Route.Choice best = route.next().orElseThrow(route::refusal);
    if (route.engines().contains(cluster.engine())) {
      route.ruleOut(cluster.engine(), "it takes the statement unchanged if no other engine can");
    }
    if (best.engine().equals(cluster.engine())
        && !wonForLackOfPrice(client, route, best.engine())) {
      throw new GatewayException(
          ErrorCode.FEATURE_NOT_SUPPORTED, "the router chose the cluster: " + best.reason());
    }
  }

  /** A cluster without a price is not free, so any engine that meets the target is cheaper. */
  private static boolean wonForLackOfPrice(Client client, Route route, PooledEngine cluster) {
    Goal goal = client.endpoint().policy().goal();
    return route.rule() == null
        && client.pinnedEngine() == null
        && goal.optimize() == Goal.Optimize.COST
        && route.costOn(cluster) == null
        && route
            .next()
            .filter(
                other ->
                    route.estimateOn(other.engine()).millis() <= goal.latencyTarget().toMillis())
            .isPresent();
  }
}
