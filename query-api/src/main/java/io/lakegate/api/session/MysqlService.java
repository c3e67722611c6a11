package io.lakegate.api.session;

/** Where the MySQL protocol opens sessions. Thread-safe. */
public interface MysqlService {
  /** What the greeting announces. Drivers choose the names of variables by it. */
  String serverVersion();

  /** Opens a session for a user whose login the protocol has checked. */
  MysqlSession open(SessionRequest request, Link link);

  /**
   * The connection that a session belongs to.
   *
   * @param id as the greeting announced it, and as {@code KILL} names it
   * @param cancel stops the running command, if there is one; does not block
   * @param disconnect closes the socket; does not block
   */
  record Link(long id, String address, Runnable cancel, Runnable disconnect) {}
}
