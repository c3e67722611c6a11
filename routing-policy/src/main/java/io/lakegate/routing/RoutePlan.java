package io.lakegate.routing;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Every engine of the pool, best first. At most the first is chosen. */
public record RoutePlan(List<Option> options) {
  /**
   * One engine's place in the ranking.
   *
   * @param estimate null for an engine that cannot run the query
   */
  public record Option(String engine, boolean chosen, String reason, @Nullable Estimate estimate) {}

  /**
   * The engine to run on.
   *
   * @throws GatewayException with every engine's reason, when none was chosen
   */
  public Option choice() {
    Option first = options.get(0);
    if (first.chosen()) {
      return first;
    }
    String reasons =
        options.size() == 1
            ? first.reason()
            : options.stream()
                .map(option -> option.engine() + ": " + option.reason())
                .collect(joining("; ", "no engine can run this statement (", ")"));
    throw new GatewayException(ErrorCode.FEATURE_NOT_SUPPORTED, reasons);
  }
}
