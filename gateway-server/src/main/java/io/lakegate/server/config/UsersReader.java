package io.lakegate.server.config;

import io.lakegate.api.session.ScramVerifier;
import io.lakegate.server.session.Account;
import java.util.List;
import java.util.stream.Stream;

/** The {@code users} section. A password becomes a verifier here, and goes no further. */
final class UsersReader {
  private static final String VERIFIER_PREFIX = "SCRAM-SHA-256$";

  private UsersReader() {}

  static List<Account> read(Section users, List<String> endpoints) {
    return users.keys().stream().map(name -> user(users, name, endpoints)).toList();
  }

  private static Account user(Section users, String name, List<String> endpoints) {
    Section section =
        users
            .section(name)
            .notBuilt("bearer tokens", "token")
            .only("password", "admin", "endpoints", "groups", "guards");
    ScramVerifier verifier =
        section
            .optional("password", UsersReader::verifier, hidden -> "(hidden)")
            .orElseThrow(() -> users.error(name, "a user needs a password"));
    boolean admin = section.flag("admin", false);
    if (section.isEmptyList("endpoints")) {
      throw section.error("endpoints", "list at least one, or remove the key to allow all");
    }
    List<String> listed = section.references("endpoints", "endpoint", endpoints);
    return new Account(
        name,
        verifier,
        admin,
        admin ? Stream.concat(listed.stream(), endpoints.stream()).distinct().toList() : listed,
        section.list("groups", String::strip, group -> group));
  }

  private static ScramVerifier verifier(String password) {
    if (password.isEmpty()) {
      throw new IllegalArgumentException("the password is empty");
    }
    if (!password.startsWith(VERIFIER_PREFIX)) {
      return ScramVerifier.ofPassword(password);
    }
    return ScramVerifier.decode(password.strip())
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "the verifier is damaged; make a new one with lakegate hash-password"));
  }
}
