package io.lakegate.server.state;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Where the gateway keeps its state, and for how long.
 *
 * @param postgres null for SQLite under the data directory
 */
public record StateConfig(@Nullable Postgres postgres, Retention queries, AuditRetention audit) {
  /**
   * A database that replicas can share.
   *
   * @param url may itself hold the user and the password
   * @param lease how long a replica keeps a table after it was last heard from
   */
  public record Postgres(
      String url, @Nullable String user, @Nullable String password, Duration lease) {
    public static final Duration DEFAULT_LEASE = Duration.ofSeconds(15);

    public Postgres {
      if (lease.compareTo(Duration.ofSeconds(2)) < 0
          || lease.compareTo(Duration.ofMinutes(10)) > 0) {
        throw new IllegalArgumentException("lease must be from 2s to 10m");
      }
    }

    /** The URL without its options, which may be secret. */
    @Override
    public String toString() {
      return url.replaceFirst("(?s)\\?.*", "");
    }
  }
}
