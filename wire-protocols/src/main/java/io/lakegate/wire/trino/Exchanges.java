package io.lakegate.wire.trino;

import io.lakegate.api.access.Lease;
import io.lakegate.api.access.Limits;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.wire.transport.SessionLimit;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** The statements that are open, and the newest that have ended. Thread-safe. */
final class Exchanges {
  /** As long as Trino waits. HTTP has no other way to notice that a client has gone. */
  private static final Duration LONGEST_SILENCE = Duration.ofMinutes(5);

  private static final long ENDED_BYTES = 16 << 20;
  private static final SecureRandom RANDOM = new SecureRandom();
  private static final DateTimeFormatter STAMP =
      DateTimeFormatter.ofPattern("uuuuMMdd_HHmmss_").withZone(ZoneOffset.UTC);

  private final String suffix = "_" + secret().substring(0, 5);
  private final AtomicInteger count = new AtomicInteger();
  private final Limits limits;
  private final SessionLimit seats;
  private final InstantSource clock;
  private final Map<String, Exchange> open = new HashMap<>();
  private final Map<String, Ended> ended = new LinkedHashMap<>();
  private long endedBytes;

  private record Ended(Exchange exchange, long weight) {}

  Exchanges(Limits limits, InstantSource clock) {
    this.limits = limits;
    this.seats = new SessionLimit(limits);
    this.clock = clock;
  }

  /** How long a statement or a transaction waits for its client. */
  static Duration patience(Limits limits) {
    return limits.idleTimeout().compareTo(LONGEST_SILENCE) < 0
        ? limits.idleTimeout()
        : LONGEST_SILENCE;
  }

  private static String secret() {
    byte[] bytes = new byte[20];
    RANDOM.nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }

  /** Starts a statement. {@code text} counts its text against the user's share until it ends. */
  Exchange begin(StatementRequest request, Lease text, Statements statements) {
    String user = request.identity().user();
    boolean seated = seats.take(user);
    AtomicBoolean left = new AtomicBoolean();
    Lease place =
        () -> {
          if (!left.getAndSet(true)) {
            text.close();
            if (seated) {
              seats.leave(user);
            }
          }
        };
    String serial = String.valueOf(100_000 + Math.floorMod(count.getAndIncrement(), 100_000));
    Exchange exchange =
        new Exchange(
            STAMP.format(clock.instant()) + serial.substring(1) + suffix,
            secret(),
            user,
            place,
            clock);
    exchange.begin(
        () -> {
          if (!seated) {
            throw new GatewayException(
                    ErrorCode.TOO_MANY_CONNECTIONS,
                    "The server takes %d open queries".formatted(limits.connections()))
                .withHint("Read results to their end or close them, or raise limits.connections.");
          }
          return statements.start(request);
        });
    synchronized (this) {
      open.put(exchange.secret(), exchange);
    }
    return exchange;
  }

  /** Another user's statement cannot be told from one that never was. */
  synchronized Exchange bySecret(String secret, String user) {
    Ended old = ended.get(secret);
    Exchange found = old == null ? open.get(secret) : old.exchange();
    if (found == null || !found.owner().equals(user)) {
      throw notFound();
    }
    return found;
  }

  synchronized Exchange byId(String id, String user) {
    return Stream.concat(open.values().stream(), ended.values().stream().map(Ended::exchange))
        .filter(each -> each.id().equals(id) && each.owner().equals(user))
        .findAny()
        .orElseThrow(Exchanges::notFound);
  }

  private static Refusal notFound() {
    return new Refusal(
        404, "Query not found. It has expired, is another user's, or was sent to another replica.");
  }

  /** Keeps a statement that has ended for as long as there is room. */
  synchronized void settle(Exchange exchange) {
    if (exchange.hasEnded() && open.remove(exchange.secret()) != null) {
      Ended entry = new Ended(exchange, exchange.weight());
      ended.put(exchange.secret(), entry);
      endedBytes += entry.weight();
      forgetOldest();
    }
  }

  private synchronized void forgetOldest() {
    Instant limit = clock.instant().minus(LONGEST_SILENCE);
    for (Iterator<Ended> all = ended.values().iterator(); all.hasNext(); ) {
      Ended oldest = all.next();
      if (endedBytes <= ENDED_BYTES && oldest.exchange().lastHeard().isAfter(limit)) {
        return;
      }
      endedBytes -= oldest.weight();
      all.remove();
    }
  }

  void sweep() {
    for (Exchange exchange : allOpen()) {
      exchange.expire(patience(limits));
      settle(exchange);
    }
    forgetOldest();
  }

  void stopAll() {
    allOpen()
        .forEach(
            each ->
                each.stop(
                    new GatewayException(ErrorCode.SHUTTING_DOWN, "The server is shutting down")));
  }

  private synchronized List<Exchange> allOpen() {
    return List.copyOf(open.values());
  }
}
