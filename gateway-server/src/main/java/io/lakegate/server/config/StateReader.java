package io.lakegate.server.config;

import io.lakegate.server.state.AuditRetention;
import io.lakegate.server.state.Retention;
import io.lakegate.server.state.StateConfig;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The {@code state} section. No error echoes the URL, which may hold a password. */
final class StateReader {
  private StateReader() {}

  static StateConfig read(Section state) {
    state.only(
        "url",
        "user",
        "password",
        "lease",
        "keep-queries-for",
        "keep-queries",
        "keep-events-for",
        "keep-audit-for",
        "keep-audit");
    return state.validated(
        () ->
            new StateConfig(
                postgres(state),
                new Retention(
                    state.time("keep-queries-for", Retention.DEFAULT.age()),
                    count(state, "keep-queries", Retention.DEFAULT.queries())),
                new AuditRetention(
                    state.time("keep-audit-for", AuditRetention.DEFAULT.age()),
                    count(state, "keep-audit", AuditRetention.DEFAULT.entries()))));
  }

  private static int count(Section state, String key, int fallback) {
    return state.integer(key, fallback, 1, Integer.MAX_VALUE);
  }

  private static StateConfig.@Nullable Postgres postgres(Section state) {
    String url =
        state
            .optional("url", StateReader::url, text -> text.replaceFirst("(?s)\\?.*", "?(hidden)"))
            .orElse(null);
    if (url == null) {
      for (String key : List.of("user", "password", "lease")) {
        if (state.has(key)) {
          throw state.error(key, "this key needs state.url");
        }
      }
      return null;
    }
    return new StateConfig.Postgres(
        url,
        state.optional("user", text -> text, text -> text).orElse(null),
        state.optional("password", text -> text, text -> "(hidden)").orElse(null),
        state.time("lease", StateConfig.Postgres.DEFAULT_LEASE));
  }

  private static String url(String text) {
    String url = text.strip();
    if (!url.matches("(?s)jdbc:postgresql://[^/?@]+/[^/?]*(\\?.*)?")) {
      throw new IllegalArgumentException(
          "write jdbc:postgresql://HOST:PORT/DATABASE, with the login in state.user and"
              + " state.password; or remove the key to keep the state in SQLite under data-dir");
    }
    return url;
  }
}
