package io.lakegate.routing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.lakegate.api.error.GatewayException;
import io.lakegate.api.query.Shape;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.routing.RoutePlan.Option;
import java.util.List;
import org.junit.jupiter.api.Test;

class RouterTest {
  private static final ScanPlan.Size SIZE = new ScanPlan.Size(100, 0, 1_000_000, 1L << 30, 0);
  private static final EngineProfile SMALL =
      new EngineProfile("small", Speed.embedded(1), Price.FREE);
  private static final EngineProfile LARGE =
      new EngineProfile("large", Speed.embedded(8), Price.FREE);
  private static final EngineProfile RENTED =
      new EngineProfile("rented", Speed.embedded(64), new Price(0, 1024));

  @Test
  void ranksByCostThenTime() {
    RoutePlan plan = route(null, able(RENTED), able(SMALL), able(LARGE));

    assertThat(plan.options())
        .extracting(Option::engine, Option::chosen, Option::reason)
        .containsExactly(
            tuple("large", true, "the fastest of the cheapest engines"),
            tuple("small", false, "slower than large"),
            tuple("rented", false, "costs more than large"));
    assertThat(plan.options().get(2).estimate().cost()).isEqualTo(1.0);
  }

  @Test
  void keepsThePoolsOrderAmongEquals() {
    EngineProfile twin = new EngineProfile("twin", SMALL.speed(), Price.FREE);

    assertThat(route(null, able(twin), able(SMALL)).choice().engine()).isEqualTo("twin");
  }

  @Test
  void passesOverAnEngineThatObjects() {
    RoutePlan plan = route(null, new Candidate(LARGE, "no such function"), able(RENTED));

    assertThat(plan.choice().engine()).isEqualTo("rented");
    assertThat(plan.options().get(1))
        .isEqualTo(new Option("large", false, "no such function", null));
  }

  @Test
  void aPinBeatsThePrice() {
    assertThat(route("rented", able(SMALL), able(RENTED)).choice().engine()).isEqualTo("rented");
  }

  @Test
  void aPinnedEngineThatObjectsHasNoFallback() {
    RoutePlan plan = route("large", able(SMALL), new Candidate(LARGE, "no such function"));

    assertThatThrownBy(plan::choice)
        .isInstanceOf(GatewayException.class)
        .hasMessageContainingAll("large: no such function", "pinned to large");
  }

  @Test
  void fewerFilesMeanLessTime() {
    ScanPlan.Size oneFile = new ScanPlan.Size(1, 0, SIZE.rows(), SIZE.bytes(), 0);

    assertThat(SMALL.estimate(Shape.LOOKUP, oneFile).millis())
        .isLessThan(SMALL.estimate(Shape.LOOKUP, SIZE).millis());
  }

  private static Candidate able(EngineProfile engine) {
    return new Candidate(engine, null);
  }

  private static RoutePlan route(String pinned, Candidate... pool) {
    return Router.route(Shape.SCAN, SIZE, List.of(pool), pinned);
  }
}
