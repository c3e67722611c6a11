package io.lakegate.server.offload;

import io.lakegate.api.error.GatewayException;
import io.lakegate.server.state.StoredOffloads;
import io.lakegate.server.state.StoredOffloads.Costs;
import io.lakegate.server.state.StoredOffloads.Outcome;
import io.lakegate.server.state.StoredOffloads.Use;
import java.time.Clock;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/** Sums up each day's statements in memory, and stores the sums from time to time. Thread-safe. */
final class Savings {
  private final StoredOffloads store;
  private final Clock clock;
  private final Map<List<?>, Use> waiting = new ConcurrentHashMap<>();

  Savings(StoredOffloads store, Clock clock) {
    this.store = store;
    this.clock = clock;
  }

  void add(String endpoint, Outcome outcome, Costs costs) {
    add(new Use(LocalDate.now(clock), endpoint, outcome, 1, costs));
  }

  private void add(Use use) {
    waiting.merge(List.of(use.day(), use.endpoint(), use.outcome()), use, Savings::sum);
  }

  static Use sum(Use a, Use b) {
    return new Use(
        a.day(), a.endpoint(), a.outcome(), a.queries() + b.queries(), a.costs().plus(b.costs()));
  }

  /** Less than nothing for the checks, and nothing for what was passed through. */
  static double saved(Use use) {
    return switch (use.outcome()) {
      case OFFLOADED, COULD_BE_OFFLOADED -> use.costs().trinoCost() - use.costs().engineCost();
      case PASSED_THROUGH -> 0;
      case CHECKS -> 0 - use.costs().trinoCost() - use.costs().engineCost();
    };
  }

  /** Keeps what it cannot store for the next call. */
  synchronized void store() {
    List<Use> taken =
        List.copyOf(waiting.keySet()).stream()
            .map(waiting::remove)
            .filter(Objects::nonNull)
            .toList();
    try {
      if (!taken.isEmpty()) {
        store.add(taken);
      }
    } catch (GatewayException e) {
      taken.forEach(this::add);
      throw e;
    }
  }

  /** Newest first. */
  List<Use> all() {
    store();
    return store.uses();
  }
}
