package io.lakegate.server.login;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.net.InetAddress;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Bounds how fast passwords can be guessed. Failures count for an address and a user together, so
 * that a stranger elsewhere cannot lock a user out. They also count for the address alone, which
 * stops one password being tried on many users; that spares those who have logged in from there,
 * who may share a proxy with the guesser.
 */
final class LoginThrottle {
  private static final Duration WINDOW = Duration.ofMinutes(1);
  private static final int USERS_PER_ADDRESS = 10;
  private static final int REMEMBERED = 50_000;

  /** Each failure adds to a debt of time, which the clock pays off. */
  private static final class Failures {
    private final Duration cost;
    private Instant paidAt = Instant.EPOCH;
    private boolean hasLoggedIn;

    Failures(long perWindow) {
      cost = WINDOW.dividedBy(perWindow);
    }

    void add(Instant now) {
      paidAt = (paidAt.isAfter(now) ? paidAt : now).plus(cost);
    }

    void refuseIfTooMany(Instant now) {
      Instant next = paidAt.plus(cost).minus(WINDOW);
      if (next.isAfter(now)) {
        throw new GatewayException(
            ErrorCode.TOO_MANY_LOGINS,
            "too many failed logins; try again in %d s"
                .formatted(Duration.between(now, next).toSeconds() + 1));
      }
    }
  }

  private final int perWindow;
  private final InstantSource clock;
  private final Map<String, Failures> recent = new LinkedHashMap<>(16, 0.75f, true);

  LoginThrottle(int failuresPerMinute, InstantSource clock) {
    this.perWindow = failuresPerMinute;
    this.clock = clock;
  }

  /** Refuses an attempt that comes too soon. The subject is short, and stands for a user. */
  synchronized void admit(InetAddress address, String subject) {
    Instant now = clock.instant();
    Failures own = recent.get(network(address) + subject);
    if (own != null) {
      own.refuseIfTooMany(now);
    }
    Failures shared = recent.get(network(address));
    if (shared != null && (own == null || !own.hasLoggedIn)) {
      shared.refuseIfTooMany(now);
    }
  }

  /** Asks again first, or guesses that were sent all at once would each get an answer. */
  synchronized void failed(InetAddress address, String subject) {
    admit(address, subject);
    entry(network(address) + subject, perWindow).add(clock.instant());
    entry(network(address), (long) perWindow * USERS_PER_ADDRESS).add(clock.instant());
  }

  /** Forgives nothing: a busy client would otherwise wipe the slate for a guesser beside it. */
  synchronized void succeeded(InetAddress address, String subject) {
    admit(address, subject);
    entry(network(address) + subject, perWindow).hasLoggedIn = true;
  }

  private Failures entry(String key, long allowed) {
    Failures entry = recent.computeIfAbsent(key, unused -> new Failures(allowed));
    if (recent.size() > REMEMBERED) {
      recent.remove(recent.keySet().iterator().next());
    }
    return entry;
  }

  /** One IPv6 host commonly has a whole /64 to choose from. */
  private static String network(InetAddress address) {
    byte[] bytes = address.getAddress();
    return HexFormat.of().formatHex(bytes, 0, Math.min(bytes.length, 8)) + "/";
  }
}
