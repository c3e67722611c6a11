package io.lakegate.api.session;

/** Where Trino's protocol opens sessions. Thread-safe. */
public interface TrinoService {
  /** The release whose protocol and answers the gateway follows. */
  String VERSION = "476";

  /** Opens a session for one statement or one transaction, so it must be cheap. */
  TrinoSession open(SessionRequest request);
}
