package io.lakegate.pipeline.route;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.query.QueryFacts;
import io.lakegate.api.query.QueryTrace;
import io.lakegate.api.scan.RowScan;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.api.table.TableRef;
import io.lakegate.lake.scan.FileScan;
import io.lakegate.pipeline.endpoint.Client;
import io.lakegate.pipeline.endpoint.Endpoint;
import io.lakegate.pipeline.endpoint.PooledEngine;
import io.lakegate.routing.Candidate;
import io.lakegate.routing.Estimate;
import io.lakegate.routing.Price;
import io.lakegate.routing.RoutePlan;
import io.lakegate.routing.Router;
import io.lakegate.routing.Rule;
import io.lakegate.routing.Work;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One statement's way through its endpoint's engines. Whether an engine can run it is only found
 * out when its turn comes, since that takes a rendering, and for Snowflake a round trip.
 */
public final class Route {
  private final Endpoint endpoint;
  private final String user;
  private final Work work;
  private final List<ScanPlan> plans;
  private final Renderings renderings;
  private final List<PooledEngine> pool;

  /** Whether the statement reads no lake table, and stays in this process. */
  private final boolean local;

  /** Whether it reads or makes changes that only this session's transaction may see. */
  private final boolean ours;

  private final @Nullable String pinned;
  private final @Nullable Rule rule;
  private final Router router;
  private final Map<String, String> objections = new LinkedHashMap<>();
  private boolean metOutage;
  private RoutePlan latest = new RoutePlan(List.of());

  /** An engine to try, and why. */
  public record Choice(PooledEngine engine, String reason) {}

  public Route(
      Client client,
      QueryFacts facts,
      List<ScanPlan> plans,
      @Nullable Rule rule,
      Renderings renderings) {
    this.endpoint = client.endpoint();
    this.work = new Work(facts.fingerprint(), facts.shape(), ScanPlan.total(plans));
    this.user = client.identity().user();
    this.plans = plans;
    this.rule = rule;
    this.renderings = renderings;
    String pin = client.pinnedEngine();
    boolean pinnedToRemote =
        endpoint.pool().stream().anyMatch(engine -> engine.isRemote() && engine.name().equals(pin));
    // No remote engine can read the gateway's own rows, so there a pin to one cannot be meant.
    this.local =
        renderings.needsEngine()
            && !renderings.changesRows()
            && plans.stream().allMatch(RowScan.class::isInstance)
            && !(pinnedToRemote && plans.isEmpty());
    this.ours =
        renderings.needsEngine()
            && ((client.transaction().isOpen() && renderings.changesRows())
                || plans.stream()
                    .anyMatch(plan -> plan instanceof FileScan files && !files.table().isShared()));
    this.pinned = local && pinnedToRemote ? null : pin;
    this.router = new Router(endpoint.policy().goal(), local || ours ? null : rule, pinned);
    this.pool = new ArrayList<>(endpoint.pool());
    if ((local || (ours && !renderings.changesRows()))
        && pool.stream().allMatch(PooledEngine::isRemote)) {
      pool.add(endpoint.embedded());
    }
  }

  Attempt attempt(PooledEngine engine, ExecutionLog log, Cancellation cancellation) {
    // A bulk load reads no lake table either, but it is no housekeeping, and so waits for a slot.
    boolean light =
        local && plans.stream().noneMatch(plan -> plan.scan().table().equals(TableRef.UPLOAD));
    return new Attempt(endpoint, work, light, engine, log, cancellation);
  }

  public RoutePlan explain() {
    pool.forEach(this::examine);
    return rank();
  }

  /** The best engine that has not been ruled out. */
  public Optional<Choice> next() {
    while (true) {
      RoutePlan.Option best = rank().choice().orElse(null);
      if (best == null) {
        return Optional.empty();
      }
      PooledEngine engine =
          pool.stream().filter(each -> each.name().equals(best.engine())).findFirst().orElseThrow();
      if (examine(engine)) {
        StringBuilder reason = new StringBuilder(best.reason());
        objections.forEach(
            (name, why) -> reason.append("; not ").append(name).append(": ").append(why));
        return Optional.of(new Choice(engine, reason.toString()));
      }
    }
  }

  public List<PooledEngine> engines() {
    return pool;
  }

  public Renderings renderings() {
    return renderings;
  }

  /** The rule that has named the engines, if one has. */
  public @Nullable Rule rule() {
    return rule;
  }

  public boolean isLocal() {
    return local;
  }

  /** Null for a remote engine that has no price, which does not make it free. */
  public @Nullable Double costOn(PooledEngine engine) {
    Price price = engine.tracker().profile().price();
    if (engine.isRemote() && price.perHour() == 0 && price.perTerabyte() == 0) {
      return null;
    }
    return estimateOn(engine).cost();
  }

  public Estimate estimateOn(PooledEngine engine) {
    return engine.tracker().estimate(work, user, endpoint.policy().priority(), engine.seenAwake());
  }

  public void ruleOut(PooledEngine engine, String why) {
    objections.put(engine.name(), why);
  }

  /** The error for a statement that no engine was fit to try. */
  public GatewayException refusal() {
    List<RoutePlan.Option> options =
        rank().options().stream()
            .filter(option -> pinned == null || pinned.equals(option.engine()))
            .toList();
    String reasons =
        options.stream().map(RoutePlan.Option::reason).distinct().count() == 1
            ? options.get(0).reason()
            : options.stream()
                .map(option -> option.engine() + ": " + option.reason())
                .collect(joining("; ", "no engine can run this statement (", ")"));
    GatewayException error =
        new GatewayException(
            metOutage ? ErrorCode.ENGINE_UNAVAILABLE : ErrorCode.FEATURE_NOT_SUPPORTED, reasons);
    return pinned == null
        ? error
        : error.withHint(
            "The session is pinned to "
                + pinned
                + ". RESET lakegate.engine lets another engine run it.");
  }

  private RoutePlan rank() {
    List<Candidate> candidates = new ArrayList<>(pool.size());
    for (PooledEngine engine : pool) {
      candidates.add(
          new Candidate(
              engine.name(),
              estimateOn(engine),
              objections.get(engine.name()),
              engine.tracker().doubt(work)));
    }
    latest = router.route(candidates);
    return latest;
  }

  /** The ranking behind the latest choice, for the history. */
  QueryTrace.Ranking ranking() {
    return new QueryTrace.Ranking(
        local, pinned, latest.options().stream().map(Route::traced).toList());
  }

  private static QueryTrace.Option traced(RoutePlan.Option option) {
    Estimate estimate = option.estimate();
    return new QueryTrace.Option(
        option.engine(),
        option.chosen(),
        option.reason(),
        estimate == null ? null : estimate.millis(),
        estimate == null ? null : estimate.cost());
  }

  /** Returns whether the engine can run the statement now, and rules it out if not. */
  private boolean examine(PooledEngine engine) {
    String objection;
    String outage =
        engine.tracker().status().draining() && !local
            ? "engine \"" + engine.name() + "\" is drained"
            : engine.outage();
    if (local && engine.isRemote()) {
      objection = "the statement reads no lake table, so it needs no remote engine";
    } else if (ours && engine.isRemote()) {
      objection =
          renderings.changesRows()
              ? "a remote engine would commit this at once, so it cannot run inside a transaction block"
              : "a remote engine cannot read a temporary table, nor a table as this transaction sees it";
    } else if (outage != null) {
      metOutage = true;
      objection = outage;
    } else {
      objection = renderings.objection(engine.engine(), plans);
    }
    if (objection != null) {
      ruleOut(engine, objection);
    }
    return objection == null;
  }
}
