package io.lakegate.wire.flight;

import io.lakegate.api.access.Identity;
import io.lakegate.api.access.Limits;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.QueryService;
import java.security.SecureRandom;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The logins that are open. Flight clients seldom log out, so a login ends when it has been idle
 * for too long, or when its connection has gone and a new login needs its place.
 *
 * <p>Each method that returns a login counts a call as begun, which {@link #leave} must end.
 */
final class Logins {
  private static final Logger LOG = LoggerFactory.getLogger(Logins.class);
  private static final SecureRandom RANDOM = new SecureRandom();
  private static final String TOKEN_PREFIX = "flight-session-";

  private final QueryService service;
  private final Limits limits;
  private final InstantSource clock;
  private final Map<String, Entry> bySecret = new HashMap<>();
  private final Map<List<Object>, Entry> byConnection = new HashMap<>();
  private final List<Login> toClose = new ArrayList<>();
  private boolean closed;

  private static final class Entry {
    final Login login;
    final List<Object> connectionKey;
    SocketNegotiator.Link link;
    Instant lastUsed = Instant.MIN;
    int calls;

    Entry(Login login, List<Object> connectionKey, SocketNegotiator.Link link) {
      this.login = login;
      this.connectionKey = connectionKey;
      this.link = link;
    }
  }

  Logins(QueryService service, Limits limits, InstantSource clock) {
    this.service = service;
    this.limits = limits;
    this.clock = clock;
  }

  static boolean isToken(String bearer) {
    return bearer.startsWith(TOKEN_PREFIX);
  }

  static GatewayException ended() {
    return new GatewayException(
            ErrorCode.INVALID_AUTHORIZATION, "the session has expired or been closed")
        .withHint("Connect again.");
  }

  synchronized Login withNewToken(
      Identity identity, SocketNegotiator.Link link, @Nullable String endpoint) {
    return enter(open(TOKEN_PREFIX, identity, endpoint, List.of(), link), link);
  }

  synchronized Login byToken(String token, SocketNegotiator.Link link, Predicate<Identity> valid) {
    Entry entry = bySecret.get(token);
    if (entry == null || !valid.test(entry.login.identity())) {
      throw ended();
    }
    return enter(entry, link);
  }

  synchronized Login ofConnection(
      Identity identity, SocketNegotiator.Link link, @Nullable String endpoint) {
    // Clients that share a proxy's connection must not inherit each other's endpoint.
    List<Object> key = List.of(link.id(), rights(identity), Optional.ofNullable(endpoint));
    Entry entry = byConnection.get(key);
    if (entry == null) {
      entry = open("", identity, endpoint, key, link);
      byConnection.put(key, entry);
    }
    return enter(entry, link);
  }

  synchronized Login byCookie(String cookie, Identity identity, SocketNegotiator.Link link) {
    Entry entry = bySecret.get(cookie);
    if (entry == null || !rights(entry.login.identity()).equals(rights(identity))) {
      throw ended();
    }
    return enter(entry, link);
  }

  /** What stays the same when a client renews its JWT. */
  private static List<Object> rights(Identity identity) {
    return List.of(
        identity.user(),
        identity.groups(),
        identity.roles(),
        identity.endpoints(),
        identity.revision());
  }

  private Entry open(
      String prefix,
      Identity identity,
      @Nullable String endpoint,
      List<Object> connectionKey,
      SocketNegotiator.Link link) {
    if (closed) {
      throw shuttingDown();
    }
    byte[] random = new byte[24];
    RANDOM.nextBytes(random);
    String secret = prefix + HexFormat.of().formatHex(random);
    if (bySecret.size() >= limits.connections()) {
      makeRoomFor(identity.user());
    }
    Entry entry =
        new Entry(new Login(secret, identity, endpoint, service, limits), connectionKey, link);
    bySecret.put(secret, entry);
    return entry;
  }

  private void makeRoomFor(String user) {
    Optional<Entry> abandoned =
        bySecret.values().stream()
            .filter(entry -> entry.calls == 0 && !entry.link.isOpen())
            .min(Comparator.comparing(entry -> entry.lastUsed));
    long own =
        bySecret.values().stream()
            .filter(entry -> entry.login.identity().user().equals(user))
            .count();
    if (abandoned.isEmpty() && !limits.admits(bySecret.size(), own)) {
      throw new GatewayException(
              ErrorCode.TOO_MANY_CONNECTIONS,
              "all " + limits.connections() + " Flight sessions are in use")
          .withHint("Close a connection, or raise limits.connections.");
    }
    abandoned.ifPresent(this::remove);
  }

  private Login enter(Entry entry, SocketNegotiator.Link link) {
    link.markLoggedIn();
    entry.link = link;
    entry.calls++;
    return entry.login;
  }

  synchronized void leave(Login login) {
    Entry entry = bySecret.get(login.secret());
    if (entry != null) {
      entry.calls--;
      entry.lastUsed = clock.instant();
    }
  }

  synchronized void logOut(Login login) {
    Entry entry = bySecret.get(login.secret());
    if (entry != null) {
      remove(entry);
    }
  }

  private void remove(Entry entry) {
    bySecret.remove(entry.login.secret());
    byConnection.remove(entry.connectionKey);
    toClose.add(entry.login);
  }

  /** Ends idle logins, and closes the sessions of all that have ended. */
  void sweep() {
    List<Login> open;
    List<Login> ended;
    synchronized (this) {
      Instant limit = clock.instant().minus(limits.idleTimeout());
      bySecret.values().stream()
          .filter(entry -> entry.calls == 0 && entry.lastUsed.isBefore(limit))
          .toList()
          .forEach(this::remove);
      open = bySecret.values().stream().map(entry -> entry.login).toList();
      ended = List.copyOf(toClose);
      toClose.clear();
    }
    open.forEach(Login::repeatCancels);
    for (Login login : ended) {
      try {
        login.close();
      } catch (RuntimeException e) {
        LOG.warn("A Flight session did not close cleanly", e);
      }
    }
  }

  void close() {
    List<Login> all;
    synchronized (this) {
      closed = true;
      List.copyOf(bySecret.values()).forEach(this::remove);
      all = List.copyOf(toClose);
    }
    all.forEach(login -> login.stop(shuttingDown()));
    sweep();
  }

  private static GatewayException shuttingDown() {
    return new GatewayException(ErrorCode.SHUTTING_DOWN, "the server is shutting down");
  }
}
