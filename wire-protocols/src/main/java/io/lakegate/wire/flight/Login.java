package io.lakegate.wire.flight;

import io.lakegate.api.access.Identity;
import io.lakegate.api.access.Limits;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.ClientDialect;
import io.lakegate.api.session.QueryService;
import io.lakegate.api.session.QuerySession;
import io.lakegate.api.session.SessionRequest;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A user whom the server remembers between calls, with a session on each endpoint in use. */
final class Login {
  private final String secret;
  private final Identity identity;
  private final @Nullable String firstEndpoint;
  private final QueryService service;
  private final Limits limits;
  private final Map<String, FlightSession> sessions = new ConcurrentHashMap<>();
  private boolean closed;

  /**
   * Opens the first session, so that a wrong endpoint fails the login.
   *
   * @param secret the token or cookie by which the client names this login
   * @param firstEndpoint also serves later calls that name none
   */
  Login(
      String secret,
      Identity identity,
      @Nullable String firstEndpoint,
      QueryService service,
      Limits limits) {
    this.secret = secret;
    this.identity = identity;
    this.firstEndpoint = firstEndpoint;
    this.service = service;
    this.limits = limits;
    session(null);
  }

  String secret() {
    return secret;
  }

  Identity identity() {
    return identity;
  }

  synchronized FlightSession session(@Nullable String requested) {
    if (closed) {
      throw Logins.ended();
    }
    String endpoint = requested == null ? firstEndpoint : requested;
    return sessions.computeIfAbsent(
        endpoint == null ? identity.endpoints().stream().findFirst().orElse("") : endpoint,
        name -> new FlightSession(open(endpoint), limits));
  }

  private QuerySession open(@Nullable String endpoint) {
    try {
      return service.open(
          new SessionRequest(identity, endpoint, "flight", ClientDialect.FLIGHT_SQL, Map.of()));
    } catch (GatewayException e) {
      throw endpoint == null || identity.endpoints().contains(endpoint)
          ? e
          : e.withHint(
              "Give one of your endpoints in the header \"endpoint\": %s."
                  .formatted(String.join(", ", identity.endpoints())));
    }
  }

  void repeatCancels() {
    sessions.values().forEach(FlightSession::repeatCancel);
  }

  /** Refuses further calls, and ends those that are running with the reason. Does not block. */
  void stop(GatewayException reason) {
    synchronized (this) {
      closed = true;
    }
    sessions.values().forEach(session -> session.stop(reason));
  }

  void close() {
    stop(Logins.ended());
    sessions.values().forEach(FlightSession::close);
  }
}
