package io.lakegate.server.login;

import io.lakegate.api.access.Identity;
import io.lakegate.api.access.Role;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Everyone who may log in, and what each may then use.
 *
 * @param accounts by name
 * @param groups those that give their members something
 * @param guarded the groups that have guards
 * @param endpoints all that there are
 */
public record Users(
    Map<String, Account> accounts,
    Map<String, Grants> groups,
    List<String> guarded,
    @Nullable OidcConfig oidc,
    List<String> endpoints) {

  /** Whether the configuration lets nobody in, so that the generated admin is needed. */
  public boolean isEmpty() {
    return accounts.isEmpty() && oidc == null;
  }

  /** The groups that the configuration names. A JWT may bring others. */
  public List<String> groupNames() {
    return List.copyOf(groups.keySet());
  }

  public Users with(Account account) {
    Map<String, Account> more = new LinkedHashMap<>(accounts);
    more.put(account.name(), account);
    return new Users(more, groups, guarded, oidc, endpoints);
  }

  /** Those that a user may connect to, leaving aside what the groups in a JWT add. */
  public List<String> endpointsOf(Account account) {
    return identity(account.name(), List.of(), null, "").endpoints();
  }

  Optional<Account> account(String name) {
    return Optional.ofNullable(accounts.get(name));
  }

  /** Adds up what the user's own entry and each of the user's groups give. */
  Identity identity(
      String user, List<String> claimedGroups, @Nullable Instant expires, String revision) {
    Account account = accounts.get(user);
    Set<String> memberships = new LinkedHashSet<>();
    List<Grants> grants = new ArrayList<>();
    if (account != null) {
      memberships.addAll(account.groups());
      grants.add(account.grants());
    }
    memberships.addAll(claimedGroups);
    memberships.stream().filter(groups::containsKey).map(groups::get).forEach(grants::add);

    Set<Role> roles = EnumSet.noneOf(Role.class);
    Set<String> allowed = new LinkedHashSet<>();
    for (Grants each : grants) {
      roles.addAll(each.roles());
      allowed.addAll(each.endpoints());
    }
    if (roles.contains(Role.ADMIN)) {
      allowed.addAll(endpoints);
    } else if (allowed.isEmpty()) {
      boolean onlyByJwt = account == null || account.secrets().isEmpty();
      allowed.addAll(onlyByJwt && oidc != null ? oidc.endpoints() : endpoints);
    }
    return new Identity(
        user, List.copyOf(memberships), roles, List.copyOf(allowed), expires, revision);
  }
}
