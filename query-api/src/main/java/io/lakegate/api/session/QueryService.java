package io.lakegate.api.session;

/** Where protocols open sessions. Thread-safe. */
public interface QueryService {
  /** Opens a session for a user whose login the protocol has checked. */
  QuerySession open(SessionRequest request);
}
