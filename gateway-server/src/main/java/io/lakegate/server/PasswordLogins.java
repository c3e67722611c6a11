package io.lakegate.server;

import io.lakegate.api.access.Authenticator;
import io.lakegate.api.access.Identity;
import io.lakegate.api.access.PasswordVerifier;
import io.lakegate.api.access.Peer;
import io.lakegate.api.access.Role;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.server.session.Account;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Logins to the admin port, by password alone. */
record PasswordLogins(List<Account> accounts) implements Authenticator {
  @Override
  public Identity checkPassword(Peer peer, String user, String secret) {
    return accounts.stream()
        .filter(account -> account.name().equals(user) && account.verifier().matches(secret))
        .map(PasswordLogins::identity)
        .findFirst()
        .orElseThrow(PasswordLogins::wrong);
  }

  @Override
  public Identity checkToken(Peer peer, String token) {
    throw wrong();
  }

  @Override
  public Challenge challenge(Peer peer, String user) {
    throw wrong();
  }

  @Override
  public Identity checkProof(Peer peer, String user, Predicate<PasswordVerifier> proof) {
    throw wrong();
  }

  @Override
  public boolean isCurrent(Identity identity) {
    return accounts.stream().map(PasswordLogins::identity).anyMatch(identity::equals);
  }

  private static Identity identity(Account account) {
    Set<Role> roles = account.admin() ? Set.of(Role.ADMIN) : Set.of();
    return new Identity(account.name(), account.groups(), roles, account.endpoints(), null, "");
  }

  private static GatewayException wrong() {
    return new GatewayException(ErrorCode.INVALID_PASSWORD, "wrong user or password");
  }
}
