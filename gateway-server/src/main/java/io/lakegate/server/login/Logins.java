package io.lakegate.server.login;

import io.lakegate.api.access.Authenticator;
import io.lakegate.api.access.Identity;
import io.lakegate.api.access.PasswordVerifier;
import io.lakegate.api.access.Peer;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.time.InstantSource;
import java.util.Collection;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Checks logins against a set of users that can be replaced while clients are connected. */
public final class Logins implements Authenticator {
  /** The user name with which any token serves as the password, unless a user has that name. */
  private static final String ANY_TOKEN = "token";

  private static final Logger LOG = LoggerFactory.getLogger(Logins.class);

  private final boolean tlsRequired;
  private final LoginThrottle throttle;
  private volatile Directory directory;

  public Logins(Users users, boolean tlsRequired, int failuresPerMinute, InstantSource clock) {
    this.tlsRequired = tlsRequired;
    this.throttle = new LoginThrottle(failuresPerMinute, clock);
    this.directory = new Directory(users, clock);
  }

  /** Applies to the next login, and ends those of users whose secrets or rights it changes. */
  public synchronized void replace(Users users) {
    directory = directory.replacedBy(users);
  }

  @Override
  public Identity checkPassword(Peer peer, String user, String secret) {
    Directory current = directory;
    if (takesAnyToken(current, user)) {
      return checkToken(peer, secret);
    }
    return attempt(
        peer,
        subject(user),
        describe(current, user),
        () ->
            current
                .byProof(user, verifier -> verifier.matches(secret))
                .or(() -> current.byJwt(secret).map(holder -> requireSameUser(holder, user)))
                .orElseThrow(() -> wrongPassword(user)));
  }

  @Override
  public Identity checkToken(Peer peer, String token) {
    Directory current = directory;
    return attempt(
        peer,
        "token " + PasswordVerifier.fingerprintOf(token),
        "a bearer token",
        () ->
            current
                .byStaticToken(token)
                .or(() -> current.byJwt(token))
                .orElseThrow(
                    () ->
                        new GatewayException(
                            ErrorCode.INVALID_PASSWORD, "the token is not valid")));
  }

  @Override
  public Challenge challenge(Peer peer, String user) {
    admit(peer, subject(user));
    Directory current = directory;
    boolean wantsToken = takesAnyToken(current, user) || current.needsJwt(user);
    return new Challenge(current.verifiers(user).get(0), wantsToken && peer.isConfidential());
  }

  @Override
  public Identity checkProof(Peer peer, String user, Predicate<PasswordVerifier> proof) {
    Directory current = directory;
    return attempt(
        peer,
        subject(user),
        describe(current, user),
        () -> current.byProof(user, proof).orElseThrow(() -> wrongProof(current, peer, user)));
  }

  @Override
  public boolean isCurrent(Identity identity) {
    return directory.isCurrent(identity);
  }

  @Override
  public void requireKnownGroups(Identity identity, Collection<String> groups) {
    directory.requireKnownGroups(identity, groups);
  }

  private void admit(Peer peer, String subject) {
    if (tlsRequired && !peer.encrypted()) {
      throw new GatewayException(ErrorCode.TLS_REQUIRED, "this server requires TLS")
          .withHint("Turn TLS on in the client, for instance with sslmode=verify-full.");
    }
    throttle.admit(peer.address(), subject);
  }

  private Identity attempt(Peer peer, String subject, String shown, Supplier<Identity> check) {
    admit(peer, subject);
    Identity identity;
    try {
      identity = check.get();
    } catch (GatewayException e) {
      if (e.code() == ErrorCode.INVALID_PASSWORD) {
        throttle.failed(peer.address(), subject);
        LOG.warn("Failed login from {} with {}", peer.address().getHostAddress(), shown);
      } else if (e.code() == ErrorCode.INVALID_AUTHORIZATION) {
        LOG.warn("Refused a login from {}: {}", peer.address().getHostAddress(), e.getMessage());
      }
      throw e;
    }
    throttle.succeeded(peer.address(), subject);
    if (identity.endpoints().isEmpty() && identity.roles().isEmpty()) {
      throw new GatewayException(
              ErrorCode.INVALID_AUTHORIZATION,
              "user \"" + identity.user() + "\" has been given no endpoint")
          .withHint("An admin can give one to the user, or to one of the token's groups.");
    }
    return identity;
  }

  private static boolean takesAnyToken(Directory current, String user) {
    return user.equals(ANY_TOKEN) && !current.has(user);
  }

  /** Of a fixed length, however long a name a stranger sends. */
  private static String subject(String user) {
    return "user " + PasswordVerifier.fingerprintOf(user);
  }

  /** An unknown name is not logged: it is often a password typed into the wrong field. */
  private static String describe(Directory current, String user) {
    return current.has(user) ? "the user name " + user : "an unknown user name";
  }

  private static Identity requireSameUser(Identity holder, String user) {
    if (!holder.user().equalsIgnoreCase(user)) {
      throw new GatewayException(
          ErrorCode.INVALID_PASSWORD,
          "the token is for user \"%s\"; give that or \"%s\" as the user name"
              .formatted(holder.user(), ANY_TOKEN));
    }
    return holder;
  }

  private static GatewayException wrongProof(Directory current, Peer peer, String user) {
    return current.takesJwts() && !peer.isConfidential()
        ? wrongPassword(user).withHint("To give a JWT as the password, connect with TLS.")
        : wrongPassword(user);
  }

  private static GatewayException wrongPassword(String user) {
    return new GatewayException(
        ErrorCode.INVALID_PASSWORD, "password authentication failed for user \"" + user + "\"");
  }
}
