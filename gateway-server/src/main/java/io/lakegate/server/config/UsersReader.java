package io.lakegate.server.config;

import io.lakegate.api.access.PasswordVerifier;
import io.lakegate.api.access.Role;
import io.lakegate.server.login.Account;
import io.lakegate.server.login.Grants;
import io.lakegate.server.login.OidcConfig;
import io.lakegate.server.login.Users;
import java.net.URI;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The {@code users}, {@code groups} and {@code oidc} sections. A password or token becomes a
 * verifier here, and goes no further.
 */
final class UsersReader {
  private static final String VERIFIER_PREFIX = "SCRAM-SHA-256$";

  private UsersReader() {}

  static Users read(Section root, List<String> endpoints) {
    Map<String, Grants> groups = new LinkedHashMap<>();
    List<String> guarded = new ArrayList<>();
    Section groupsSection = root.section("groups");
    for (String name : groupsSection.keys()) {
      Section group = groupsSection.section(name).only("admin", "roles", "endpoints", "guards");
      groups.put(name, grants(group, endpoints));
      if (group.has("guards")) {
        guarded.add(name);
      }
    }
    // Once a group is what opens an endpoint, a token with no such group must not open them all.
    boolean byGroup = groups.values().stream().anyMatch(group -> !group.endpoints().isEmpty());
    OidcConfig oidc =
        root.has("oidc")
            ? oidc(root.section("oidc"), endpoints, byGroup ? List.of() : endpoints)
            : null;

    Section users = root.section("users");
    Map<String, Account> accounts = new LinkedHashMap<>();
    Map<String, String> tokenOwners = new HashMap<>();
    for (String name : users.keys()) {
      Account account = user(users, name, endpoints);
      if (account.password() == null && account.token() == null && oidc == null) {
        throw users.error(name, "a user needs a password or a token");
      }
      if (account.token() != null) {
        String other = tokenOwners.put(account.token().fingerprint(), name);
        if (other != null) {
          throw users.error(name, "the token is also that of " + other + "; give each their own");
        }
      }
      accounts.put(name, account);
    }
    return new Users(accounts, groups, guarded, oidc, endpoints);
  }

  private static Account user(Section users, String name, List<String> endpoints) {
    Section section =
        users
            .section(name)
            .only("password", "token", "admin", "roles", "endpoints", "groups", "guards");
    PasswordVerifier password = secret(section, "password", null);
    PasswordVerifier token = secret(section, "token", password);
    if (token != null && !token.servesMysql()) {
      throw section.error("token", "give the whole output of lakegate hash-password");
    }
    return new Account(
        name,
        password,
        token,
        grants(section, endpoints),
        section.list("groups", String::strip, group -> group),
        section.has("guards"));
  }

  private static @Nullable PasswordVerifier secret(
      Section section, String key, @Nullable PasswordVerifier first) {
    return section.optional(key, text -> verifier(text, first), hidden -> "(hidden)").orElse(null);
  }

  private static PasswordVerifier verifier(String secret, @Nullable PasswordVerifier first) {
    if (secret.isEmpty()) {
      throw new IllegalArgumentException("the value is empty");
    }
    if (!secret.startsWith(VERIFIER_PREFIX)) {
      return first == null ? PasswordVerifier.of(secret) : first.sibling(secret);
    }
    return PasswordVerifier.decode(secret.strip())
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "the verifier is damaged; make a new one with lakegate hash-password"));
  }

  private static Grants grants(Section section, List<String> endpoints) {
    Set<Role> roles = EnumSet.noneOf(Role.class);
    if (section.flag("admin", false)) {
      roles.add(Role.ADMIN);
    }
    roles.addAll(section.list("roles", text -> Values.constant(Role.class, text), Values::label));
    return new Grants(roles, listed(section, endpoints));
  }

  private static List<String> listed(Section section, List<String> endpoints) {
    if (section.isEmptyList("endpoints")) {
      throw section.error("endpoints", "list at least one, or remove the key");
    }
    return section.list(
        "endpoints", name -> Values.definedName(name, "endpoint", endpoints), name -> name);
  }

  private static @Nullable OidcConfig oidc(
      Section section, List<String> endpoints, List<String> byDefault) {
    section.only("issuer", "audience", "jwks-url", "user-claim", "groups-claim", "endpoints");
    if (section.keys().isEmpty()) {
      return null;
    }
    section.filled("user-claim", "groups-claim");
    if (!section.has("issuer")) {
      throw section.error("issuer", "give the value of the tokens' iss claim");
    }
    if (!section.has("audience")) {
      throw section.error(
          "audience", "give the value of the aud claim in the tokens that are meant for Lakegate");
    }
    String issuer = section.text("issuer", "");
    URI jwksUrl = section.optional("jwks-url", UsersReader::url, URI::toString).orElse(null);
    if (jwksUrl == null) {
      section.optional("issuer", UsersReader::url, URI::toString);
    }
    List<String> listed = listed(section, endpoints);
    return new OidcConfig(
        issuer,
        section.list("audience", String::strip, audience -> audience),
        jwksUrl,
        section.text("user-claim", "sub"),
        section.text("groups-claim", "groups"),
        listed.isEmpty() ? byDefault : listed);
  }

  /** Whoever can change the keys on their way can log in as anyone. */
  private static URI url(String text) {
    if (!text.strip()
        .matches("https://.+|file:/.+|http://(localhost|127\\.0\\.0\\.1|\\[::1])([:/].*)?")) {
      throw new IllegalArgumentException(
          "the provider's keys must come by https://, from a file:// or from loopback");
    }
    return URI.create(text.strip());
  }
}
