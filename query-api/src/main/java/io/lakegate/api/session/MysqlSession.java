package io.lakegate.api.session;

/**
 * A session in MySQL's dialect. A prepared statement keeps the database that was current when it
 * was prepared, and its result may have other columns than were described.
 */
public interface MysqlSession extends QuerySession {
  /** What every reply tells the client about its session. */
  record Status(boolean autocommit, boolean backslashEscapes, int warnings) {}

  Status status();

  /** Changes the current database. */
  void use(String database);

  /** Ends the transaction, and returns all but the current database to its state at login. */
  void reset();

  /** Keeps an error that was sent to the client, for {@code SHOW ERRORS}. */
  void failed(int number, String message);

  /** The reply to a command is complete, so the session counts as idle. */
  void answered();
}
