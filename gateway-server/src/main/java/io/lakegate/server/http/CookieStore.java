package io.lakegate.server.http;

import io.lakegate.api.access.Identity;
import java.time.Instant;
import java.util.Optional;

/** The console's logins. A key is a hash of the cookie, so what is stored cannot be used as one. */
public interface CookieStore {
  /** Also forgets the logins that have expired. */
  void add(String key, Identity identity, Instant now, Instant expiry);

  Optional<Identity> find(String key, Instant now);

  void remove(String key);
}
