package io.lakegate.server.state;

import static io.lakegate.server.state.StoredForms.micros;

import io.lakegate.api.query.Caller;
import io.lakegate.guard.Quota;
import io.lakegate.guard.QuotaStore;
import java.time.Duration;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/**
 * What each user has used of their budgets and rate limits. Use is summed in slots, so the work of
 * a check does not grow with the number of statements. A slot counts until its end is a whole
 * period ago, which errs on the strict side.
 */
public final class QuotaUse implements QuotaStore {
  private static final int SLOTS_PER_PERIOD = 100;
  private static final String ADD =
      """
      INSERT INTO quota_use VALUES (?, ?, ?, ?, ?, ?, ?)
      ON CONFLICT (user_name, period, expires_at, endpoint) DO UPDATE SET
        query_count = quota_use.query_count + excluded.query_count,
        byte_count = quota_use.byte_count + excluded.byte_count,
        cost = quota_use.cost + excluded.cost
      """;

  private final StateDatabase database;
  private final InstantSource clock;

  private record Slot(long expiresAt, double used) {}

  QuotaUse(StateDatabase database, InstantSource clock) {
    this.database = database;
    this.clock = clock;
  }

  @Override
  public Optional<Shortfall> check(Charge charge) {
    return database.read(handle -> shortfall(handle, charge));
  }

  @Override
  public Optional<Shortfall> take(Charge charge) {
    return database.writeUnsynced(
        transaction -> {
          StateDatabase.lock(transaction, "quotas of " + charge.caller().user());
          Optional<Shortfall> shortfall = shortfall(transaction, charge);
          if (shortfall.isEmpty()) {
            add(transaction, charge, 1, charge.bytes(), charge.cost());
          }
          return shortfall;
        });
  }

  @Override
  public void correct(Charge charge, long bytes, double cost) {
    database.writeUnsynced(
        transaction -> {
          StateDatabase.lock(transaction, "quotas of " + charge.caller().user());
          add(transaction, charge, 0, bytes - charge.bytes(), cost - charge.cost());
          return true;
        });
  }

  /** Of several, the one that lasts longest. */
  private static Optional<Shortfall> shortfall(Handle handle, Charge charge) {
    return charge.quotas().stream()
        .flatMap(quota -> shortfall(handle, charge, quota).stream())
        .max(
            Comparator.comparing(
                each ->
                    Objects.requireNonNullElse(
                        each.retryAfter(), ChronoUnit.FOREVER.getDuration())));
  }

  private static Optional<Shortfall> shortfall(Handle handle, Charge charge, Quota quota) {
    double wanted = quota.shareOf(charge.bytes(), charge.cost());
    if (wanted == 0) {
      return Optional.empty();
    }
    List<Slot> slots = slots(handle, charge, quota);
    double used = slots.stream().mapToDouble(Slot::used).sum();
    double excess = used + wanted - quota.amount();
    if (excess <= 0) {
      return Optional.empty();
    }
    for (Slot slot : slots) {
      excess -= slot.used();
      if (excess <= 0) {
        Duration wait = Duration.of(slot.expiresAt() - micros(charge.at()), ChronoUnit.MICROS);
        return Optional.of(new Shortfall(quota, used, wait));
      }
    }
    return Optional.of(new Shortfall(quota, used, null));
  }

  /** Oldest first. */
  private static List<Slot> slots(Handle handle, Charge charge, Quota quota) {
    String column =
        switch (quota.measure()) {
          case STATEMENTS -> "query_count";
          case BYTES -> "byte_count";
          case MONEY -> "cost";
        };
    String sql =
        """
        SELECT expires_at, %s FROM quota_use
        WHERE user_name = ? AND period = ? AND expires_at > ? AND (endpoint = ? OR ? = 0)
        ORDER BY expires_at
        """;
    return handle
        .select(
            sql.formatted(column),
            charge.caller().user(),
            micros(quota.per()),
            micros(charge.at()),
            charge.caller().endpoint(),
            quota.perEndpoint() ? 1 : 0)
        .map((row, context) -> new Slot(row.getLong(1), row.getDouble(2)))
        .list();
  }

  private static void add(Handle transaction, Charge charge, int count, long bytes, double cost) {
    Caller caller = charge.caller();
    for (long period :
        charge.quotas().stream().map(quota -> micros(quota.per())).distinct().toList()) {
      long width = period / SLOTS_PER_PERIOD;
      long slotEnd = (micros(charge.at()) / width + 1) * width;
      transaction.execute(
          ADD, caller.user(), period, slotEnd + period, caller.endpoint(), count, bytes, cost);
    }
  }

  void trim() {
    database.useHandle(
        handle ->
            handle.execute("DELETE FROM quota_use WHERE expires_at < ?", micros(clock.instant())));
  }
}
