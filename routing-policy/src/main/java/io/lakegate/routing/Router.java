package io.lakegate.routing;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Ranks engines: those without a doubt first, then those that a rule names, then by the endpoint's
 * goal, then in the order of the pool.
 */
public final class Router {
  private final Goal goal;
  private final @Nullable Rule rule;
  private final @Nullable String pinned;

  /**
   * A router for one statement.
   *
   * @param rule the one that names engines for it, if any
   * @param pinned the only engine that may be chosen, or null for any
   */
  public Router(Goal goal, @Nullable Rule rule, @Nullable String pinned) {
    this.goal = goal;
    this.rule = rule;
    this.pinned = pinned;
  }

  public RoutePlan route(List<Candidate> pool) {
    List<Candidate> eligible = new ArrayList<>();
    List<RoutePlan.Option> excluded = new ArrayList<>();
    for (Candidate candidate : pool) {
      String bar = bar(candidate.name());
      if (candidate.objection() != null) {
        excluded.add(new RoutePlan.Option(candidate.name(), false, candidate.objection(), null));
      } else if (bar != null) {
        excluded.add(new RoutePlan.Option(candidate.name(), false, bar, candidate.estimate()));
      } else {
        eligible.add(candidate);
      }
    }
    eligible.sort(
        Comparator.<Candidate, Boolean>comparing(candidate -> candidate.doubt() != null)
            .thenComparing(this::isPassedOver)
            .thenComparing(Candidate::estimate, goal.ranking()));

    List<RoutePlan.Option> options = new ArrayList<>();
    for (Candidate engine : eligible) {
      boolean chosen = options.isEmpty();
      String reason = chosen ? whyChosen(eligible) : whyBehind(engine, eligible.get(0));
      options.add(new RoutePlan.Option(engine.name(), chosen, reason, engine.estimate()));
    }
    options.addAll(excluded);
    return new RoutePlan(List.copyOf(options));
  }

  private @Nullable String bar(String engine) {
    if (rule != null && !rule.fallback() && !rule.engines().contains(engine)) {
      return rule + " allows only " + String.join(", ", rule.engines());
    }
    return pinned == null || pinned.equals(engine) ? null : "the session is pinned to " + pinned;
  }

  private boolean isPassedOver(Candidate candidate) {
    return rule != null && !rule.engines().contains(candidate.name());
  }

  private String whyChosen(List<Candidate> ranked) {
    Candidate best = ranked.get(0);
    if (pinned != null) {
      return "pinned by lakegate.engine";
    } else if (rule != null) {
      return (isPassedOver(best) ? "the fallback of " : "named by ") + rule;
    } else if (ranked.size() == 1) {
      return "the only eligible engine";
    }
    Candidate next = ranked.get(1);
    return best.doubt() == null && next.doubt() != null
        ? "the only engine that has not failed lately"
        : goal.whyBest(best.estimate(), next.estimate());
  }

  private String whyBehind(Candidate engine, Candidate best) {
    if (engine.doubt() != null) {
      return "a last resort: " + engine.doubt();
    }
    return isPassedOver(engine) && !isPassedOver(best)
        ? "only a fallback under " + rule
        : goal.whyBehind(engine.estimate(), best.name(), best.estimate());
  }
}
