package io.lakegate.wire.trino;

import io.lakegate.api.access.Identity;
import io.lakegate.api.access.Limits;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.error.TrinoError;
import io.lakegate.api.query.Amounts;
import io.lakegate.wire.transport.SessionLimit;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The sessions that outlive a statement, because they are in a transaction. Thread-safe. */
final class Transactions {
  private final Limits limits;
  private final SessionLimit seats;
  private final InstantSource clock;
  private final Map<String, Entry> byId = new HashMap<>();

  private record Entry(SharedSession session, String user, List<Object> rights) {}

  Transactions(Limits limits, InstantSource clock) {
    this.limits = limits;
    this.seats = new SessionLimit(limits);
    this.clock = clock;
  }

  /** What must stay the same for a whole transaction. It does when a client renews its JWT. */
  private static List<Object> rights(StatementRequest request) {
    Identity who = request.identity();
    return List.of(
        who.user(),
        who.groups(),
        who.roles(),
        who.endpoints(),
        Optional.ofNullable(request.endpoint()));
  }

  /** Keeps the session, and returns the transaction's id. */
  synchronized String begin(SharedSession session, StatementRequest request) {
    String user = request.identity().user();
    if (!seats.take(user)) {
      throw new GatewayException(
              ErrorCode.TOO_MANY_CONNECTIONS,
              "The server takes %d open transactions".formatted(limits.connections()))
          .withHint("End some, or raise limits.connections.");
    }
    String id = UUID.randomUUID().toString();
    session.join();
    byId.put(id, new Entry(session, user, rights(request)));
    return id;
  }

  /** The caller must leave the session. Null if this client has no such transaction. */
  synchronized @Nullable SharedSession join(String id, StatementRequest request) {
    Entry entry = byId.get(id);
    if (entry == null || !entry.rights().equals(rights(request))) {
      return null;
    }
    entry.session().join();
    return entry.session();
  }

  GatewayException unknown(String id) {
    return TrinoError.UNKNOWN_TRANSACTION
        .error("Unknown transaction ID: " + id)
        .withHint(
            "A transaction is rolled back after %s without a statement. Send ROLLBACK, and begin again."
                .formatted(Amounts.time(Exchanges.patience(limits))));
  }

  void end(String id) {
    Entry entry;
    synchronized (this) {
      entry = byId.remove(id);
    }
    if (entry != null) {
      leave(entry);
    }
  }

  /** Rolls back those whose clients have been silent for too long. */
  void sweep() {
    Instant limit = clock.instant().minus(Exchanges.patience(limits));
    endAll(entry -> entry.session().isIdleSince(limit));
  }

  void close() {
    endAll(entry -> true);
  }

  private void endAll(Predicate<Entry> chosen) {
    List<Entry> ended = new ArrayList<>();
    synchronized (this) {
      byId.values().removeIf(entry -> chosen.test(entry) && ended.add(entry));
    }
    ended.forEach(this::leave);
  }

  private void leave(Entry entry) {
    seats.leave(entry.user());
    entry.session().leave(clock.instant());
  }
}
