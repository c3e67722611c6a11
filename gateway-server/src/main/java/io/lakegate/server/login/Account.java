package io.lakegate.server.login;

import io.lakegate.api.access.PasswordVerifier;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A user whom the configuration names. One with neither secret logs in with a JWT.
 *
 * @param guarded whether the entry has guards of its own
 */
public record Account(
    String name,
    @Nullable PasswordVerifier password,
    @Nullable PasswordVerifier token,
    Grants grants,
    List<String> groups,
    boolean guarded) {

  List<PasswordVerifier> secrets() {
    return Stream.of(password, token).filter(Objects::nonNull).toList();
  }
}
