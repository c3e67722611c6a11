package io.lakegate.api.access;

import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Someone whose login has been checked.
 *
 * @param endpoints those that the user may connect to; the first is the default
 * @param expires when the token that proved it runs out; null for other credentials
 * @param revision means something to {@link Authenticator#isCurrent} alone
 */
public record Identity(
    String user,
    List<String> groups,
    Set<Role> roles,
    List<String> endpoints,
    @Nullable Instant expires,
    String revision) {

  public Identity {
    groups = List.copyOf(groups);
    roles = Set.copyOf(roles);
    endpoints = List.copyOf(endpoints);
  }

  /** An admin has every role. */
  public boolean has(Role role) {
    return roles.contains(role) || isAdmin();
  }

  public boolean isAdmin() {
    return roles.contains(Role.ADMIN);
  }
}
