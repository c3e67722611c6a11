package io.lakegate.api.access;

import java.util.Collection;
import java.util.function.Predicate;

/**
 * Checks every login of every protocol, and counts the failed ones. Thread-safe; calls may block.
 *
 * <p>A refusal is a {@link io.lakegate.api.error.GatewayException} that is fit to show to a
 * stranger: {@code INVALID_PASSWORD} for wrong credentials, whether or not the user exists; {@code
 * TOO_MANY_LOGINS} while the peer is throttled; {@code TLS_REQUIRED} for a peer without TLS; {@code
 * INVALID_AUTHORIZATION} for a good token whose holder has been given no access.
 */
public interface Authenticator {
  /** Checks what arrived in the clear as a password: that, a static token of the user, or a JWT. */
  Identity checkPassword(Peer peer, String user, String secret);

  /** Checks a static token or a JWT, which names its user itself. */
  Identity checkToken(Peer peer, String token);

  /** Begins a login in which the client proves that it has the password, without sending it. */
  Challenge challenge(Peer peer, String user);

  /**
   * Ends such a login.
   *
   * @param proof whether the client's answer fits a verifier; asked for each of the user's secrets
   */
  Identity checkProof(Peer peer, String user, Predicate<PasswordVerifier> proof);

  /**
   * False once the user has been removed, or has other secrets or rights than at that login.
   * Whatever remembers a login asks before each use, and looks at {@link Identity#expires} too.
   */
  boolean isCurrent(Identity identity);

  /**
   * Refuses a token's holder who may be in one of these groups without the identity showing it. A
   * login does this for the groups that have guards.
   */
  default void requireKnownGroups(Identity identity, Collection<String> groups) {}

  /**
   * How to ask a user for credentials.
   *
   * @param verifier gives SCRAM's salt; for an unknown user, one that looks real and fits nothing
   * @param wantsToken the user can only have a JWT: ask for the password in the clear, and give it
   *     to {@link #checkPassword}. Never set for a peer whose bytes others could read.
   */
  record Challenge(PasswordVerifier verifier, boolean wantsToken) {}
}
