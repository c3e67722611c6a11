package io.lakegate.server.state;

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
   */
  public record Postgres(String url, @Nullable String user, @Nullable String password) {
    /** The URL without its options, which may be secret. */
    @Override
    public String toString() {
      return url.replaceFirst("(?s)\\?.*", "");
    }
  }
}
