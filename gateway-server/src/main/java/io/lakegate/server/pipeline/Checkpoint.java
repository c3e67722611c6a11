package io.lakegate.server.pipeline;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.query.QueryEvent;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.api.table.TableResolver;
import io.lakegate.guard.ApprovalRules;
import io.lakegate.guard.CostGuard;
import io.lakegate.guard.CostLimits;
import io.lakegate.guard.Footprint;
import io.lakegate.guard.Verdict;
import io.lakegate.server.approval.ApprovalNeeded;
import io.lakegate.server.state.Approval;
import io.lakegate.server.state.QuotaUse;
import io.lakegate.server.state.StoredApprovals;
import io.lakegate.sql.Analysis;
import io.lakegate.sql.Statement;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The guards that need a statement's plans: caps, then approval, then quotas. The order keeps a
 * person from being asked about what could not run anyway.
 */
final class Checkpoint {
  private static final Logger LOG = LoggerFactory.getLogger(Checkpoint.class);

  private final Oversight oversight;
  private final Client client;
  private final QueryPipeline.Request request;
  private final Analysis analysis;
  private final QueryRecord record;
  private final CostLimits limits;
  private final CostGuard caps;
  private final ApprovalRules rules;

  Checkpoint(
      Oversight oversight,
      Client client,
      QueryPipeline.Request request,
      Analysis analysis,
      QueryRecord record) {
    this.oversight = oversight;
    this.client = client;
    this.request = request;
    this.analysis = analysis;
    this.record = record;
    this.limits = client.guards().config().cost();
    this.caps = new CostGuard(limits);
    this.rules = client.guards().config().approval();
  }

  /**
   * Returns if the statement may run now, having taken from its route the engines that are too
   * dear.
   *
   * @param route null for what the gateway does itself
   * @throws ApprovalNeeded if it must wait for a person
   */
  void pass(List<ScanPlan> plans, TableResolver tables, @Nullable Route route) {
    boolean unlimited = limits.equals(CostLimits.NONE) && rules.equals(ApprovalRules.NONE);
    if (unlimited || leavesLakeAlone(plans, route)) {
      record.allow(null);
      return;
    }
    Footprint footprint =
        Footprints.of(analysis.statement(), plans, tables, record.discretion().hidesFigures());
    if (caps.judgeScan(footprint) instanceof Verdict.Deny denial) {
      throw record.deny(denial.toException());
    }
    if (route != null) {
      footprint = priced(footprint, route);
    }
    QuotaUse.Charge charge =
        new QuotaUse.Charge(
            record.caller(),
            limits.quotas(),
            record.startedAt(),
            footprint.bytes(),
            Objects.requireNonNullElse(footprint.cost(), 0.0));
    String reason = rules.reason(analysis.facts().kind(), footprint).orElse(null);
    String approval = reason == null ? null : useApproval(reason, footprint, charge);
    if (!limits.quotas().isEmpty()) {
      refuseIfShort(oversight.quotas().take(charge), footprint);
      record.whenEnded(event -> settle(charge, event));
    }
    record.allow(approval);
  }

  /** Shows in {@code EXPLAIN ROUTE} which engines are too dear. */
  void mark(Route route) {
    for (PooledEngine engine : route.engines()) {
      Footprint price =
          new Footprint(List.of(), route.costOn(engine), record.discretion().hidesFigures());
      caps.objection(price).ifPresent(why -> route.ruleOut(engine, why));
    }
  }

  /** A pool's {@code SELECT 1} must not use up a rate limit, or fail with the state database. */
  private boolean leavesLakeAlone(List<ScanPlan> plans, @Nullable Route route) {
    Statement statement = analysis.statement();
    return statement instanceof Statement.Skip
        || (statement instanceof Statement.Query
            && (route == null || route.isLocal())
            && plans.stream().allMatch(plan -> plan.scan().table().metadata() == null));
  }

  /** Adds the cost on the best engine within the cap, and keeps failover from exceeding a limit. */
  private Footprint priced(Footprint footprint, Route route) {
    Map<String, Footprint> tooDear = new HashMap<>();
    for (Optional<Route.Choice> next = route.next(); next.isPresent(); next = route.next()) {
      PooledEngine engine = next.get().engine();
      Footprint priced = footprint.withCost(route.costOn(engine));
      Optional<String> objection = caps.objection(priced);
      if (objection.isEmpty()) {
        limitFailover(route, engine, priced);
        return priced;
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
    throw record.deny(caps.tooDear(cheapest.getKey(), cheapest.getValue()).toException());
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

  /** Returns the id of the approval that it has used up. */
  private String useApproval(String reason, Footprint footprint, QuotaUse.Charge charge) {
    if (!limits.quotas().isEmpty()) {
      refuseIfShort(oversight.quotas().check(charge), footprint);
    }
    ApprovalTerms terms =
        new ApprovalTerms(record.caller(), request, record.tables(), client.settings());
    Approval approval =
        oversight
            .approvals()
            .claim(
                new Approval.Request(
                    record.caller(),
                    record.id(),
                    request.statement().sql().strip(),
                    terms.parameters(),
                    terms.tables(),
                    reason,
                    footprint.bytes(),
                    footprint.cost()),
                new StoredApprovals.Terms(
                    terms.digest(),
                    rules.lifetime(),
                    record.discretion().isSensitive() ? record.sql() : null));
    if (approval.status() != Approval.Status.USED) {
      record.hold(reason, approval.id());
      throw new ApprovalNeeded(approval);
    }
    return approval.id();
  }

  private void refuseIfShort(Optional<QuotaUse.Shortfall> shortfall, Footprint footprint) {
    if (shortfall.isPresent()) {
      QuotaUse.Shortfall lack = shortfall.get();
      // What is left would also give away the size of earlier statements.
      boolean filtered = !client.guards().config().data().rowFilters().isEmpty();
      throw record.deny(
          CostGuard.overQuota(
                  lack.quota(), filtered ? null : lack.used(), lack.retryAfter(), footprint)
              .toException());
    }
  }

  /** Puts the measured cost in place of the estimate. Failing or cancelling earns no refund. */
  private void settle(QuotaUse.Charge charge, QueryEvent event) {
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
        oversight.quotas().correct(charge, 0, 0);
      } else if (limits.budgetsMoney() && cost != charge.cost()) {
        oversight.quotas().correct(charge, charge.bytes(), cost);
      }
    } catch (GatewayException e) {
      LOG.warn("Query {} stays in its budget at its estimate: {}", event.id(), e.getMessage());
    }
  }
}
