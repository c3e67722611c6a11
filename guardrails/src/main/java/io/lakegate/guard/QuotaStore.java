package io.lakegate.guard;

import io.lakegate.api.query.Caller;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What each user has used of their budgets and rate limits. Thread-safe. */
public interface QuotaStore {
  /** One statement's claim on its user's quotas. */
  record Charge(Caller caller, Set<Quota> quotas, Instant at, long bytes, double cost) {}

  /**
   * A quota with no room for a charge.
   *
   * @param retryAfter null if it never will have
   */
  record Shortfall(Quota quota, double used, @Nullable Duration retryAfter) {}

  /** Takes nothing. */
  Optional<Shortfall> check(Charge charge);

  /** Takes the charge from every quota, or from none. Racing statements cannot overdraw one. */
  Optional<Shortfall> take(Charge charge);

  /** Replaces the figures of a charge that was taken. */
  void correct(Charge charge, long bytes, double cost);
}
