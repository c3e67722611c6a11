package io.lakegate.routing;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Routes past statements again under some rules, oldest first. It keeps a bill of its own, so a
 * warehouse that the rules wake is paid for once and not by every statement.
 */
public final class RouteReplay {
  private final List<Rule> rules;
  private final Map<String, Meter> bills = new HashMap<>();

  /** The pool is empty for a statement whose engine no rule can choose. */
  public record Past(
      Instant start, Match.Subject subject, Goal goal, @Nullable String pinned, List<Run> pool) {}

  /** How long the statement would take on an engine, or why it cannot run there. */
  public record Run(EngineProfile engine, double millis, @Nullable String objection) {}

  /** A statement with neither an engine nor a refusal needs no engine. */
  public record Result(
      @Nullable String engine,
      boolean refused,
      @Nullable String rule,
      double millis,
      double cost) {}

  public RouteReplay(List<Rule> rules) {
    this.rules = rules;
  }

  public Result route(Past past) {
    Rule rule = Rule.deciding(rules, past.subject()).orElse(null);
    String name = rule == null ? null : rule.name();
    boolean denied = rule != null && rule.deny() != null;
    if (denied || past.pool().isEmpty()) {
      return new Result(null, denied, name, 0, 0);
    }
    List<Candidate> candidates = past.pool().stream().map(run -> candidate(past, run)).toList();
    String chosen =
        new Router(past.goal(), rule, past.pinned())
            .route(candidates)
            .choice()
            .map(RoutePlan.Option::engine)
            .orElse(null);
    for (Run run : past.pool()) {
      if (run.engine().name().equals(chosen)) {
        double cost = bill(run).charge(past.start(), run.millis(), past.subject().bytes(), null);
        return new Result(chosen, false, name, run.millis(), cost);
      }
    }
    return new Result(null, true, name, 0, 0);
  }

  private Candidate candidate(Past past, Run run) {
    double cost = bill(run).quote(past.start(), run.millis(), past.subject().bytes(), null);
    Estimate idle = new Estimate(run.millis(), cost, 1.0 / run.engine().limits().maxConcurrent());
    return new Candidate(run.engine().name(), idle, run.objection(), null);
  }

  private Meter bill(Run run) {
    return bills.computeIfAbsent(run.engine().name(), name -> new Meter(run.engine().price()));
  }
}
