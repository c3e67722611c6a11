package io.lakegate.api.access;

import java.time.Duration;

/**
 * What clients may use.
 *
 * @param connections sessions open at once, for each protocol, so that none can crowd out another
 * @param messageBytes one message after login: a statement, its parameters, a request's body
 * @param loginMessageBytes one message before login, which may hold a JWT
 * @param loginTimeout from connecting to being logged in
 * @param idleTimeout how long a client may send nothing, or leave its result unread
 * @param preparedStatements of one session
 * @param cursors open results of one session
 */
public record Limits(
    int connections,
    int messageBytes,
    int loginMessageBytes,
    Duration loginTimeout,
    Duration idleTimeout,
    int preparedStatements,
    int cursors) {
  public static final Limits DEFAULT =
      new Limits(
          2_000, 64 << 20, 32 << 10, Duration.ofSeconds(60), Duration.ofHours(8), 10_000, 1_000);

  public Limits {
    requirePositive("connections", connections);
    requirePositive("message-size", messageBytes);
    requirePositive("login-message-size", loginMessageBytes);
    requirePositive("login-timeout", loginTimeout.toMillis());
    requirePositive("idle-timeout", idleTimeout.toMillis());
    requirePositive("prepared-statements", preparedStatements);
    requirePositive("cursors", cursors);
  }

  /**
   * Whether a user gets one more connection. Beyond the limit there is a twentieth more for those
   * who have few, so that one user's connections cannot lock the others out.
   *
   * @param open those of all users, on one protocol
   * @param own the user's among them
   */
  public boolean admits(int open, long own) {
    return open < connections || own < (long) connections + spareConnections() - open;
  }

  public int spareConnections() {
    return Math.min(connections / 20, 500);
  }

  private static void requirePositive(String name, long value) {
    if (value <= 0) {
      throw new IllegalArgumentException(name + " must be above 0");
    }
  }
}
