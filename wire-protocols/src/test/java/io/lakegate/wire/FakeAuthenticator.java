package io.lakegate.wire;

import io.lakegate.api.access.Authenticator;
import io.lakegate.api.access.Identity;
import io.lakegate.api.access.PasswordVerifier;
import io.lakegate.api.access.Peer;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Knows one user, whose password also serves as a token. */
public final class FakeAuthenticator implements Authenticator {
  public static final String USER = "ana";
  public static final String PASSWORD = "sécret";
  public static final Identity IDENTITY =
      new Identity(USER, List.of(), Set.of(), List.of("lake"), null, "");

  private static final PasswordVerifier VERIFIER = PasswordVerifier.of(PASSWORD);

  @Override
  public Identity checkPassword(Peer peer, String user, String secret) {
    return checkProof(peer, user, verifier -> verifier.matches(secret));
  }

  @Override
  public Identity checkToken(Peer peer, String token) {
    return checkPassword(peer, USER, token);
  }

  @Override
  public Challenge challenge(Peer peer, String user) {
    return new Challenge(
        user.equals(USER) ? VERIFIER : PasswordVerifier.unmatchable(new byte[16]), false);
  }

  @Override
  public Identity checkProof(Peer peer, String user, Predicate<PasswordVerifier> proof) {
    if (!proof.test(challenge(peer, user).verifier())) {
      throw new GatewayException(
          ErrorCode.INVALID_PASSWORD, "password authentication failed for user \"" + user + "\"");
    }
    return IDENTITY;
  }

  @Override
  public boolean isCurrent(Identity identity) {
    return identity.equals(IDENTITY);
  }
}
