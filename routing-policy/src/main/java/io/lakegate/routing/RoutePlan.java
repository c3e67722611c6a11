package io.lakegate.routing;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Every engine of the pool, best first. At most the first is chosen. */
public record RoutePlan(List<Option> options) {
  /**
   * One engine's place in the ranking.
   *
   * @param estimate null for an engine that cannot run the query
   */
  public record Option(String engine, boolean chosen, String reason, @Nullable Estimate estimate) {}

  public Optional<Option> choice() {
    return options.stream().filter(Option::chosen).findFirst();
  }
}
