package io.lakegate.wire.trino;

import io.lakegate.api.access.Identity;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A statement from a client whose login has been checked.
 *
 * @param endpoint null for the user's first
 * @param headers undecoded and without credentials, under names of any case. Those that name a user
 *     have lost their {@code #endpoint}, and may still name someone other than the login
 */
public record StatementRequest(
    Identity identity,
    @Nullable String endpoint,
    String sql,
    Map<String, List<String>> headers,
    String address) {

  /** The first value, unless it is blank. */
  public @Nullable String header(String name) {
    List<String> values = headers.getOrDefault(name, List.of());
    return values.isEmpty() || values.get(0).isBlank() ? null : values.get(0).strip();
  }
}
