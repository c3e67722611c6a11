package io.lakegate.routing;

import io.lakegate.api.query.Shape;
import io.lakegate.api.scan.ScanPlan;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Ranks engines: the cheapest first, then the fastest, then in the order of the pool. */
public final class Router {
  private static final Comparator<Eligible> RANKING =
      Comparator.<Eligible>comparingDouble(engine -> engine.estimate().cost())
          .thenComparingDouble(engine -> engine.estimate().millis());

  private Router() {}

  private record Eligible(String name, Estimate estimate) {}

  /**
   * Ranks a pool that is not empty.
   *
   * @param pinned the only engine that may be chosen, or null for any
   */
  public static RoutePlan route(
      Shape shape, ScanPlan.Size size, List<Candidate> pool, @Nullable String pinned) {
    List<Eligible> eligible = new ArrayList<>();
    List<RoutePlan.Option> excluded = new ArrayList<>();
    for (Candidate candidate : pool) {
      String name = candidate.engine().name();
      if (candidate.objection() != null) {
        excluded.add(new RoutePlan.Option(name, false, candidate.objection(), null));
        continue;
      }
      Estimate estimate = candidate.engine().estimate(shape, size);
      if (pinned == null || pinned.equals(name)) {
        eligible.add(new Eligible(name, estimate));
      } else {
        excluded.add(
            new RoutePlan.Option(name, false, "the session is pinned to " + pinned, estimate));
      }
    }
    eligible.sort(RANKING);

    List<RoutePlan.Option> options = new ArrayList<>();
    for (Eligible engine : eligible) {
      boolean chosen = options.isEmpty();
      String reason = chosen ? whyChosen(eligible, pinned) : whyBehind(engine, eligible.get(0));
      options.add(new RoutePlan.Option(engine.name(), chosen, reason, engine.estimate()));
    }
    options.addAll(excluded);
    return new RoutePlan(List.copyOf(options));
  }

  private static String whyChosen(List<Eligible> ranked, @Nullable String pinned) {
    if (pinned != null) {
      return "pinned by lakegate.engine";
    }
    if (ranked.size() == 1) {
      return "the only eligible engine";
    }
    Estimate best = ranked.get(0).estimate();
    Estimate next = ranked.get(1).estimate();
    if (best.cost() < next.cost()) {
      return "the cheapest eligible engine";
    }
    return best.millis() < next.millis()
        ? "the fastest of the cheapest engines"
        : "listed first among equal engines";
  }

  private static String whyBehind(Eligible engine, Eligible best) {
    if (engine.estimate().cost() > best.estimate().cost()) {
      return "costs more than " + best.name();
    }
    return engine.estimate().millis() > best.estimate().millis()
        ? "slower than " + best.name()
        : "listed after " + best.name();
  }
}
