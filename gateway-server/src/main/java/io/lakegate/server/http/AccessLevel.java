package io.lakegate.server.http;

import io.lakegate.api.access.Identity;
import io.lakegate.api.access.Role;
import java.util.Locale;

/** Who may call a route. Each level may also do all that the earlier ones may. */
public enum AccessLevel {
  /** Anyone, without a credential. */
  OPEN,
  /** Any user who can log in, with or without a role. */
  USER,
  VIEWER,
  APPROVER,
  ADMIN;

  static AccessLevel of(Identity identity) {
    if (identity.isAdmin()) {
      return ADMIN;
    } else if (identity.has(Role.APPROVER)) {
      return APPROVER;
    }
    return identity.has(Role.VIEWER) ? VIEWER : USER;
  }

  boolean covers(AccessLevel needed) {
    return compareTo(needed) >= 0;
  }

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
