package io.lakegate.wire.postgres;

import java.time.Duration;

/**
 * What clients of a {@link PostgresServer} may use.
 *
 * @param connections sessions open at once
 * @param messageBytes the size of one message after login: a statement's text, or its parameters
 * @param loginTimeout from connecting to being logged in
 * @param preparedStatements named statements of one session
 * @param portals named portals of one session
 */
public record PostgresLimits(
    int connections, int messageBytes, Duration loginTimeout, int preparedStatements, int portals) {
  public static final PostgresLimits DEFAULT =
      new PostgresLimits(2_000, 64 * 1024 * 1024, Duration.ofSeconds(60), 10_000, 1_000);

  public PostgresLimits {
    requirePositive("connections", connections);
    requirePositive("messageBytes", messageBytes);
    requirePositive("loginTimeout", loginTimeout.toMillis());
    requirePositive("preparedStatements", preparedStatements);
    requirePositive("portals", portals);
  }

  private static void requirePositive(String name, long value) {
    if (value <= 0) {
      throw new IllegalArgumentException(name + " must be positive, but is " + value);
    }
  }
}
