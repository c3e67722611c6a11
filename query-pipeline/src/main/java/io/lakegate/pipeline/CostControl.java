package io.lakegate.pipeline;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.query.QueryEvent;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.api.table.TableResolver;
import io.lakegate.guard.ApprovalRules;
import io.lakegate.guard.CostGuard;
import io.lakegate.guard.CostLimits;
import io.lakegate.guard.Footprint;
import io.lakegate.guard.QuotaStore;
import io.lakegate.guard.Verdict;
import io.lakegate.guard.approval.Approval;
import io.lakegate.guard.approval.ApprovalStore;
import io.lakegate.guard.privacy.Redaction;
import io.lakegate.pipeline.endpoint.Client;
import io.lakegate.pipeline.endpoint.PooledEngine;
import io.lakegate.pipeline.route.Route;
import io.lakegate.sql.Analysis;
import io.lakegate.sql.Statement;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The guards that need a statement's plans: caps, then approval, then quotas. The order keeps a
 * person from being asked about what could not run anyway.
 */
final class CostControl {
  private static final Logger LOG = LoggerFactory.getLogger(CostControl.class);
  private static final Admitted FREE = new Admitted(null, event -> {});

  private final GuardStores stores;
  private final Client client;
  private final QueryPipeline.Request request;
  private final Analysis analysis;
  private final Redaction redaction;
  private final String id;
  private final Instant startedAt;
  private final CostLimits limits;
  private final CostGuard caps;
  private final ApprovalRules rules;

  sealed interface Decision {}

  /**
   * @param approvalId of the grant that the statement has used up
   * @param settlement takes the statement's event, and corrects what its quotas were charged
   */
  record Admitted(@Nullable String approvalId, Consumer<QueryEvent> settlement)
      implements Decision {}

  /** The statement must wait for a person. */
  record Held(String reason, Approval approval) implements Decision {}

  record Denied(Verdict.Deny verdict) implements Decision {}

  CostControl(
      GuardStores stores,
      Client client,
      QueryPipeline.Request request,
      Analysis analysis,
      Redaction redaction,
      String id,
      Instant startedAt) {
    this.stores = stores;
    this.client = client;
    this.request = request;
    this.analysis = analysis;
    this.redaction = redaction;
    this.id = id;
    this.startedAt = startedAt;
    this.limits = client.guards().config().cost();
    this.caps = new CostGuard(limits);
    this.rules = client.guards().config().approval();
  }

  /** Also takes from the route the engines that are too dear. */
  Decision admit(List<ScanPlan> plans, TableResolver tables, Route route) {
    boolean unlimited = limits.equals(CostLimits.NONE) && rules.equals(ApprovalRules.NONE);
    if (unlimited || leavesLakeAlone(plans, route)) {
      return FREE;
    }
    Footprint footprint =
        Footprints.of(analysis.statement(), plans, tables, redaction.hidesFigures());
    if (caps.judgeScan(footprint) instanceof Verdict.Deny denial) {
      return new Denied(denial);
    }
    return route.renderings().needsEngine()
        ? admitOnBestEngine(footprint, route)
        : approveAndCharge(footprint);
  }

  private Decision approveAndCharge(Footprint footprint) {
    QuotaStore.Charge charge =
        new QuotaStore.Charge(
            client.caller(),
            limits.quotas(),
            startedAt,
            footprint.bytes(),
            Objects.requireNonNullElse(footprint.cost(), 0.0));
    boolean metered = !limits.quotas().isEmpty();
    String reason = rules.reason(analysis.facts().kind(), footprint).orElse(null);
    String approvalId = null;
    if (reason != null) {
      Optional<QuotaStore.Shortfall> lack =
          metered ? stores.quotas().check(charge) : Optional.empty();
      if (lack.isPresent()) {
        return overQuota(lack.get(), footprint);
      }
      Approval approval = claim(reason, footprint);
      if (approval.status() != Approval.Status.USED) {
        return new Held(reason, approval);
      }
      approvalId = approval.id();
    }
    if (!metered) {
      return new Admitted(approvalId, FREE.settlement());
    }
    Optional<QuotaStore.Shortfall> lack = stores.quotas().take(charge);
    return lack.isPresent()
        ? overQuota(lack.get(), footprint)
        : new Admitted(approvalId, event -> settle(charge, event));
  }

  /** Shows in {@code EXPLAIN ROUTE} which engines are too dear. */
  void mark(Route route) {
    for (PooledEngine engine : route.engines()) {
      Footprint price = new Footprint(List.of(), route.costOn(engine), redaction.hidesFigures());
      caps.objection(price).ifPresent(why -> route.ruleOut(engine, why));
    }
  }

  /** A pool's {@code SELECT 1} must not use up a rate limit, or fail with the state database. */
  private boolean leavesLakeAlone(List<ScanPlan> plans, Route route) {
    Statement statement = analysis.statement();
    return statement instanceof Statement.Skip
        || (statement instanceof Statement.Query
            && route.isLocal()
            && plans.stream().allMatch(plan -> plan.scan().table().metadata() == null));
  }

  /** Adds the cost on the best engine within the cap, and keeps failover from exceeding a limit. */
  private Decision admitOnBestEngine(Footprint footprint, Route route) {
    Map<String, Footprint> tooDear = new HashMap<>();
    for (Optional<Route.Choice> next = route.next(); next.isPresent(); next = route.next()) {
      PooledEngine engine = next.get().engine();
      Footprint priced = footprint.withCost(route.costOn(engine));
      Optional<String> objection = caps.objection(priced);
      if (objection.isEmpty()) {
        limitFailover(route, engine, priced);
        return approveAndCharge(priced);
      }
      tooDear.put(engine.name(), priced);
      route.ruleOut(engine, objection.get());
    }
    Map.Entry<String, Footprint> cheapest =
        tooDear.entrySet().stream()
            .min(
                Comparator.comparingDouble(
                    each -> Objects.requireNonNullElse(each.getValue().cost(), Double.MAX_VALUE)))
            .orElseThrow(route::refusal);
    return new Denied(caps.tooDear(cheapest.getKey(), cheapest.getValue()));
  }

  private void limitFailover(Route route, PooledEngine chosen, Footprint footprint) {
    for (PooledEngine other : route.engines()) {
      if (!other.equals(chosen)) {
        Double cost = route.costOn(other);
        Optional<String> objection = caps.objection(footprint.withCost(cost));
        if (objection.isPresent()) {
          route.ruleOut(other, objection.get());
        } else if (rules.needsApprovalAt(cost) && !rules.needsApprovalAt(footprint.cost())) {
          route.ruleOut(other, "its cost would need approval");
        }
      }
    }
  }

  private Approval claim(String reason, Footprint footprint) {
    String sql = request.statement().sql();
    ApprovalTerms terms =
        new ApprovalTerms(
            client.caller(), request, analysis.facts().tableNames(), client.settings());
    Approval.Request asked =
        new Approval.Request(
            client.caller(),
            id,
            sql.strip(),
            terms.parameters(),
            terms.tables(),
            reason,
            footprint.bytes(),
            footprint.cost());
    String keptSql = redaction.isSensitive() ? redaction.storable(sql) : null;
    return stores
        .approvals()
        .claim(asked, new ApprovalStore.Terms(terms.digest(), rules.lifetime(), keptSql));
  }

  private Denied overQuota(QuotaStore.Shortfall lack, Footprint footprint) {
    // What is left would also give away the size of earlier statements.
    boolean filtered = !client.guards().config().data().rowFilters().isEmpty();
    return new Denied(
        CostGuard.overQuota(
            lack.quota(), filtered ? null : lack.used(), lack.retryAfter(), footprint));
  }

  /** Puts the measured cost in place of the estimate. Failing or cancelling earns no refund. */
  private void settle(QuotaStore.Charge charge, QueryEvent event) {
    boolean neverRan =
        event.cost() == 0
            && event.rows() == 0
            && (event.error() == ErrorCode.ENGINE_UNAVAILABLE
                || event.error() == ErrorCode.TOO_MANY_CONNECTIONS);
    double cost =
        event.status() == QueryEvent.Status.OK
            ? event.cost()
            : Math.max(event.cost(), charge.cost());
    try {
      if (neverRan) {
        stores.quotas().correct(charge, 0, 0);
      } else if (limits.budgetsMoney() && cost != charge.cost()) {
        stores.quotas().correct(charge, charge.bytes(), cost);
      }
    } catch (GatewayException e) {
      LOG.warn("Query {} stays in its budget at its estimate: {}", event.id(), e.getMessage());
    }
  }
}
