package io.lakegate.api.session;

import java.util.Optional;

/** Where protocols check logins and open sessions. Thread-safe. */
public interface QueryService {
  /** The user's stored password, or empty when there is no such user. */
  Optional<ScramVerifier> verifier(String user);

  /** Opens a session for a user whose login the protocol has checked. */
  QuerySession open(SessionRequest request);
}
