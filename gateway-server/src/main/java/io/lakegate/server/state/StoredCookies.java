package io.lakegate.server.state;

import static io.lakegate.server.state.StoredForms.micros;

import io.lakegate.api.access.Identity;
import io.lakegate.server.http.CookieStore;
import io.lakegate.server.http.Json;
import java.time.Instant;
import java.util.Optional;

/** The console's logins, which hold on every replica and across restarts. */
final class StoredCookies implements CookieStore {
  private final StateDatabase database;

  StoredCookies(StateDatabase database) {
    this.database = database;
  }

  @Override
  public void add(String key, Identity identity, Instant now, Instant expiry) {
    database.useTransaction(
        transaction -> {
          transaction.execute("DELETE FROM console_logins WHERE expires_at <= ?", micros(now));
          transaction.execute(
              "INSERT INTO console_logins VALUES (?, ?, ?)",
              key,
              Json.tree(identity).toString(),
              micros(expiry));
        });
  }

  @Override
  public Optional<Identity> find(String key, Instant now) {
    String sql =
        "SELECT identity_json FROM console_logins WHERE cookie_hash = ? AND expires_at > ?";
    return database
        .withHandle(handle -> handle.select(sql, key, micros(now)).mapTo(String.class).findOne())
        .map(json -> Json.parse(json, Identity.class));
  }

  @Override
  public void remove(String key) {
    database.useHandle(
        handle -> handle.execute("DELETE FROM console_logins WHERE cookie_hash = ?", key));
  }
}
