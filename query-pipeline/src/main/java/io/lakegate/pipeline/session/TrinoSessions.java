package io.lakegate.pipeline.session;

import io.lakegate.api.access.Identity;
import io.lakegate.api.error.TrinoError;
import io.lakegate.api.session.SessionRequest;
import io.lakegate.api.session.TrinoService;
import io.lakegate.api.session.TrinoSession;

/** Opens the sessions of Trino's clients. Thread-safe. */
public final class TrinoSessions implements TrinoService {
  private final SessionService sessions;

  public TrinoSessions(SessionService sessions) {
    this.sessions = sessions;
  }

  @Override
  public TrinoSession open(SessionRequest request) {
    Identity identity = request.identity();
    if (request.endpoint() != null && !identity.endpoints().contains(request.endpoint())) {
      throw TrinoError.PERMISSION_DENIED
          .error(
              "Access Denied: User %s cannot use endpoint %s"
                  .formatted(identity.user(), request.endpoint()))
          .withHint(
              "Log in as user#endpoint, with one of yours: %s."
                  .formatted(String.join(", ", identity.endpoints())));
    }
    Admission admission = sessions.admit(request);
    // The engine's session would end with each statement.
    if (admission.endpoint().policy().nativeSql()) {
      throw TrinoError.NOT_SUPPORTED
          .error("Endpoint %s takes native SQL".formatted(admission.endpoint().name()))
          .withHint(
              "Connect to it by the Postgres protocol, or log in as user#endpoint with another.");
    }
    return new TrinoGatewaySession(admission);
  }
}
