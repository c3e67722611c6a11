package io.lakegate.routing;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.routing.Goal.Optimize;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RouterTest {
  private static final Goal FIVE_SECONDS = new Goal(Optimize.COST, Duration.ofSeconds(5));
  private static final Candidate CLUSTER = engine("cluster", 900, 0.01);

  @Test
  void takesTheCheapestThatMeetsTheTarget() {
    assertThat(route(FIVE_SECONDS, null, null, CLUSTER, engine("local", 4000, 0)))
        .containsExactly("*local: the cheapest eligible engine", "cluster: costs more than local");
    assertThat(route(FIVE_SECONDS, null, null, engine("local", 6000, 0), CLUSTER))
        .containsExactly(
            "*cluster: the only engine that would meet the latency target of 5s",
            "local: would miss the latency target of 5s");
  }

  @Test
  void takesTheFastestWhenNoneMeetsTheTarget() {
    assertThat(
            route(FIVE_SECONDS, null, null, engine("local", 90_000, 0), engine("cluster", 6000, 1)))
        .containsExactly(
            "*cluster: the fastest engine, since none would meet the latency target of 5s",
            "local: slower than cluster");
  }

  @Test
  void breaksTiesByTimeAndThenByOrder() {
    assertThat(
            route(
                FIVE_SECONDS, null, null, engine("a", 9, 0), engine("b", 5, 0), engine("c", 5, 0)))
        .containsExactly(
            "*b: listed first among equal engines", "c: listed after b", "a: slower than b");
  }

  @Test
  void latencyIgnoresThePrice() {
    assertThat(
            route(
                new Goal(Optimize.LATENCY, Duration.ZERO),
                null,
                null,
                engine("local", 1000, 0),
                CLUSTER))
        .containsExactly("*cluster: the fastest eligible engine", "local: slower than cluster");
  }

  @Test
  void throughputLeavesABusyEngine() {
    Candidate busy = new Candidate("local", new Estimate(300, 0, 0.9), null, null);

    assertThat(route(new Goal(Optimize.THROUGHPUT, Duration.ZERO), null, null, busy, CLUSTER))
        .containsExactly(
            "*cluster: the engine with the most capacity to spare",
            "local: has less capacity to spare than cluster");
  }

  @Test
  void aDoubtedEngineIsTheLastResort() {
    Candidate doubted = new Candidate("local", new Estimate(1, 0, 0), null, "it failed");

    assertThat(route(FIVE_SECONDS, null, null, doubted, CLUSTER).get(1))
        .isEqualTo("local: a last resort: it failed");
    assertThat(route(FIVE_SECONDS, null, null, doubted))
        .containsExactly("*local: the only eligible engine");
  }

  @Test
  void aRuleComesBeforeThePriceAndDecidesOnFallback() {
    Candidate local = engine("local", 1, 0);
    Candidate down = new Candidate("cluster", CLUSTER.estimate(), "down", null);

    assertThat(route(FIVE_SECONDS, toCluster(true), null, local, CLUSTER))
        .containsExactly(
            "*cluster: named by rule \"big\"", "local: only a fallback under rule \"big\"");
    assertThat(route(FIVE_SECONDS, toCluster(true), null, local, down))
        .containsExactly("*local: the fallback of rule \"big\"", "cluster: down");
    assertThat(route(FIVE_SECONDS, toCluster(false), null, local, down))
        .containsExactly("local: rule \"big\" allows only cluster", "cluster: down");
  }

  @Test
  void aPinOverridesAPreferenceButNoProhibition() {
    Candidate local = engine("local", 1, 0);

    assertThat(route(FIVE_SECONDS, toCluster(true), "local", local, CLUSTER))
        .containsExactly(
            "*local: pinned by lakegate.engine", "cluster: the session is pinned to local");
    assertThat(route(FIVE_SECONDS, toCluster(false), "local", local, CLUSTER))
        .noneMatch(line -> line.startsWith("*"));
  }

  @ParameterizedTest
  @CsvSource({
    "prod.hr.*,PROD.hr.pay,true",
    "prod.hr.*,prod.hrx.pay,false",
    "*.hr.*,a.hr.b,true",
    "a*a,a,false",
    "*,'',true",
    "a.b,a.bc,false",
    "a?,ab,false",
    "*b*b,ab,false"
  })
  void aStarIsTheOnlyWildcard(String pattern, String text, boolean matches) {
    assertThat(new Glob(pattern).matches(text)).isEqualTo(matches);
  }

  private static Rule toCluster(boolean fallback) {
    Match all =
        new Match(
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            -1,
            Long.MAX_VALUE);
    return new Rule("big", all, null, List.of("cluster"), fallback, null);
  }

  private static Candidate engine(String name, double millis, double cost) {
    return new Candidate(name, new Estimate(millis, cost, 0.03), null, null);
  }

  private static List<String> route(Goal goal, Rule rule, String pinned, Candidate... pool) {
    return new Router(goal, rule, pinned)
        .route(List.of(pool)).options().stream()
            .map(option -> (option.chosen() ? "*" : "") + option.engine() + ": " + option.reason())
            .toList();
  }
}
