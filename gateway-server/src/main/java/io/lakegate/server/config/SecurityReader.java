package io.lakegate.server.config;

import io.lakegate.api.access.Limits;
import io.lakegate.api.query.Amounts;
import io.lakegate.server.login.Certificates;
import io.lakegate.server.login.TlsConfig;
import io.lakegate.sql.parse.SqlLimits;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The {@code tls} and {@code limits} sections. */
final class SecurityReader {
  private static final int MAX_COUNT = 1_000_000;
  private static final long MIN_MESSAGE = 1 << 10;
  private static final long MAX_MESSAGE = 1 << 30;
  private static final int FAILED_LOGINS = 10;

  private SecurityReader() {}

  static SecurityConfig read(Section root, List<String> endpoints) {
    Section limits =
        root.section("limits")
            .only(
                "connections",
                "message-size",
                "login-message-size",
                "login-timeout",
                "idle-timeout",
                "prepared-statements",
                "cursors",
                "sql-length",
                "sql-nesting",
                "failed-logins");
    return new SecurityConfig(
        UsersReader.read(root, endpoints),
        root.has("tls") ? tls(root.section("tls")) : null,
        limits(limits),
        sqlLimits(limits),
        limits.integer("failed-logins", FAILED_LOGINS, 1, MAX_COUNT));
  }

  private static @Nullable TlsConfig tls(Section section) {
    section.only("certificate", "key", "required");
    if (section.keys().isEmpty()) {
      return null;
    }
    for (String key : List.of("certificate", "key")) {
      if (!section.has(key)) {
        throw section.error(key, "give the path of a PEM file");
      }
      // Refused here, since an error about a missing file would quote it.
      if (section.text(key, "").contains("-----BEGIN")) {
        throw section.error(key, "give the path of a PEM file, not its content");
      }
    }
    TlsConfig config =
        new TlsConfig(
            section.path("certificate", "."),
            section.path("key", "."),
            section.flag("required", true));
    section.validated(() -> Certificates.open(config));
    return config;
  }

  private static Limits limits(Section section) {
    Limits defaults = Limits.DEFAULT;
    return section.validated(
        () ->
            new Limits(
                section.integer("connections", defaults.connections(), 1, MAX_COUNT),
                size(section, "message-size", defaults.messageBytes(), MAX_MESSAGE),
                size(section, "login-message-size", defaults.loginMessageBytes(), 1 << 20),
                section.time("login-timeout", defaults.loginTimeout()),
                section.time("idle-timeout", defaults.idleTimeout()),
                section.integer("prepared-statements", defaults.preparedStatements(), 1, MAX_COUNT),
                section.integer("cursors", defaults.cursors(), 1, MAX_COUNT)));
  }

  private static SqlLimits sqlLimits(Section section) {
    SqlLimits highest = SqlLimits.HIGHEST;
    return new SqlLimits(
        size(section, "sql-length", highest.length(), highest.length()),
        section.integer("sql-nesting", highest.nesting(), 1, highest.nesting()));
  }

  private static int size(Section section, String key, int fallback, long max) {
    long bytes = section.size(key, fallback);
    if (bytes < MIN_MESSAGE || bytes > max) {
      throw section.error(key, "must be from 1 KB to " + Amounts.size(max));
    }
    return (int) bytes;
  }
}
