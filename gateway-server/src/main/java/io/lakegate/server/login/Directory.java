package io.lakegate.server.login;

import io.lakegate.api.access.Identity;
import io.lakegate.api.access.PasswordVerifier;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One state of the users, and the ways from a secret to an identity. Thread-safe. */
final class Directory {
  private static final String DECOY_SEED = UUID.randomUUID().toString();

  private final Users users;
  private final InstantSource clock;
  private final @Nullable JwtVerifier jwts;
  private final Map<String, String> usersByToken = new HashMap<>();
  private final Set<String> foldedNames = new HashSet<>();
  private final Map<String, Identity> locals = new ConcurrentHashMap<>();

  Directory(Users users, InstantSource clock) {
    this(users, clock, users.oidc() == null ? null : new JwtVerifier(users.oidc(), clock));
  }

  private Directory(Users users, InstantSource clock, @Nullable JwtVerifier jwts) {
    this.users = users;
    this.clock = clock;
    this.jwts = jwts;
    for (Account account : users.accounts().values()) {
      if (account.guarded() || !account.groups().isEmpty()) {
        foldedNames.add(TokenGroups.folded(account.name()));
      }
      if (account.token() != null) {
        usersByToken.put(account.token().fingerprint(), account.name());
      }
    }
  }

  /** Keeps the provider's keys if it is the same provider. */
  Directory replacedBy(Users read) {
    Map<String, Account> accounts = new LinkedHashMap<>(read.accounts());
    accounts.replaceAll((name, account) -> withOldSalts(account));
    Users next = new Users(accounts, read.groups(), read.guarded(), read.oidc(), read.endpoints());
    return Objects.equals(next.oidc(), users.oidc())
        ? new Directory(next, clock, jwts)
        : new Directory(next, clock);
  }

  /** Each reading of the file salts anew, which would fail a SCRAM login that is under way. */
  private Account withOldSalts(Account next) {
    return users
        .account(next.name())
        .filter(old -> prints(old).equals(prints(next)))
        .map(
            old ->
                new Account(
                    next.name(),
                    old.password(),
                    old.token(),
                    next.grants(),
                    next.groups(),
                    next.guarded()))
        .orElse(next);
  }

  private static List<String> prints(Account account) {
    return Stream.of(account.password(), account.token())
        .map(secret -> secret == null ? "" : secret.fingerprint())
        .toList();
  }

  boolean has(String user) {
    return users.account(user).isPresent();
  }

  boolean takesJwts() {
    return jwts != null;
  }

  boolean needsJwt(String user) {
    return takesJwts() && secrets(user).isEmpty();
  }

  /** Never empty, so that an unknown user's login looks like any other. */
  List<PasswordVerifier> verifiers(String user) {
    PasswordVerifier decoy = decoy(user);
    return secrets(user).isEmpty() ? List.of(decoy) : secrets(user);
  }

  Optional<Identity> byProof(String user, Predicate<PasswordVerifier> proof) {
    return verifiers(user).stream().anyMatch(proof) && !secrets(user).isEmpty()
        ? Optional.of(local(user))
        : Optional.empty();
  }

  Optional<Identity> byStaticToken(String token) {
    return Optional.ofNullable(usersByToken.get(PasswordVerifier.fingerprintOf(token)))
        .map(this::local);
  }

  /** Empty for text that is no JWT. One that is, and is not valid, is refused with the reason. */
  Optional<Identity> byJwt(String token) {
    return jwts == null ? Optional.empty() : jwts.verify(token).map(this::identity);
  }

  private Identity identity(JwtVerifier.Holder holder) {
    String user = holder.user();
    TokenGroups groups = holder.groups();
    Identity identity =
        users.identity(user, groups.names(), holder.expires(), jwtRevision(user, groups.form()));
    requireKnownGroups(identity, users.guarded());
    if (hasLookAlike(user)) {
      throw new GatewayException(
              ErrorCode.INVALID_AUTHORIZATION,
              "the token's user \"%s\" is spelt otherwise under users, so that entry's guards would not hold"
                  .formatted(user))
          .withHint("An admin can name the entry as the provider does.");
    }
    return identity;
  }

  private boolean hasLookAlike(String user) {
    return !has(user) && foldedNames.contains(TokenGroups.folded(user));
  }

  void requireKnownGroups(Identity identity, Collection<String> guarded) {
    Optional<String> doubt = doubt(identity, guarded);
    if (doubt.isPresent()) {
      throw new GatewayException(
          ErrorCode.INVALID_AUTHORIZATION,
          "the token does not tell which guards hold: " + doubt.get());
    }
  }

  private Optional<String> doubt(Identity identity, Collection<String> guarded) {
    if (identity.expires() == null || !takesJwts()) {
      return Optional.empty();
    }
    List<String> entry = users.account(identity.user()).map(Account::groups).orElse(List.of());
    return new TokenGroups(form(identity), identity.groups()).doubt(guarded, entry, users);
  }

  private static TokenGroups.Form form(Identity identity) {
    return Stream.of(TokenGroups.Form.values())
        .filter(form -> identity.revision().startsWith(form + ":"))
        .findFirst()
        .orElse(TokenGroups.Form.MALFORMED);
  }

  boolean isCurrent(Identity identity) {
    String user = identity.user();
    if (identity.expires() == null) {
      return !secrets(user).isEmpty() && identity.equals(local(user));
    }
    return takesJwts()
        && identity.equals(
            users.identity(
                user, identity.groups(), identity.expires(), jwtRevision(user, form(identity))))
        && doubt(identity, users.guarded()).isEmpty()
        && !hasLookAlike(user);
  }

  private Identity local(String user) {
    return locals.computeIfAbsent(
        user, name -> users.identity(name, List.of(), null, revision(name)));
  }

  /** The same on every replica, since cookies store it, and for that reason a slow hash. */
  private String revision(String user) {
    List<String> prints = secrets(user).stream().map(PasswordVerifier::fingerprint).toList();
    PasswordVerifier hashed = PasswordVerifier.unmatchable(salt(user)).sibling(prints.toString());
    return Base64.getEncoder().encodeToString(hashed.scram().serverSignature("revision"));
  }

  /**
   * An identity's groups mix the token's with the entry's, so the entry's are noted here. So is the
   * form of the token's, which a reload may make matter.
   */
  private String jwtRevision(String user, TokenGroups.Form form) {
    OidcConfig oidc = Objects.requireNonNull(users.oidc());
    List<?> terms =
        List.of(
            oidc.issuer(),
            oidc.audiences(),
            oidc.userClaim(),
            oidc.groupsClaim(),
            users.account(user).map(Account::groups));
    return form + ":" + PasswordVerifier.fingerprintOf(terms.toString());
  }

  private List<PasswordVerifier> secrets(String user) {
    return users.account(user).map(Account::secrets).orElse(List.of());
  }

  /** Its salt is the same at every attempt, as a real user's is. */
  private static PasswordVerifier decoy(String user) {
    return PasswordVerifier.unmatchable(salt(DECOY_SEED + user));
  }

  private static byte[] salt(String seed) {
    return Arrays.copyOf(Base64.getDecoder().decode(PasswordVerifier.fingerprintOf(seed)), 16);
  }
}
