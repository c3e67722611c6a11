package io.lakegate.server.state;

import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Picks statements from the history. Each part that is not null must match.
 *
 * @param text a part of the SQL, in any case
 */
public record QueryFilter(
    @Nullable String text,
    @Nullable String user,
    @Nullable String endpoint,
    @Nullable String engine,
    @Nullable String status,
    @Nullable String fingerprint,
    @Nullable Instant from,
    @Nullable Instant to,
    long minMillis) {
  public static final QueryFilter ALL =
      new QueryFilter(null, null, null, null, null, null, null, null, 0);

  /** For a statement that is not stored yet. */
  public boolean matches(QueryHistory.Entry query) {
    return (text == null
            || query.sql().toLowerCase(Locale.ROOT).contains(text.toLowerCase(Locale.ROOT)))
        && (user == null || user.equals(query.caller().user()))
        && (endpoint == null || endpoint.equals(query.caller().endpoint()))
        && (engine == null || engine.equals(query.engine()))
        && (status == null || status.equals(query.status()))
        && (fingerprint == null || fingerprint.equals(query.fingerprint()))
        && (from == null || !query.startedAt().isBefore(from))
        && (to == null || query.startedAt().isBefore(to))
        && query.duration().toMillis() >= minMillis;
  }

  Selection selection() {
    Selection selection =
        new Selection("queries")
            .whereEqual("user_name", user)
            .whereEqual("endpoint", endpoint)
            .whereEqual("engine", engine)
            .whereEqual("status", status)
            .whereEqual("fingerprint", fingerprint)
            .where("duration >= ?", minMillis * 1000);
    if (text != null) {
      String pattern = "%" + text.replaceAll("[!%_]", "!$0") + "%";
      selection.where("lower(sql_text) LIKE lower(?) ESCAPE '!'", pattern);
    }
    if (from != null) {
      selection.where("started_at >= ?", StoredForms.micros(from));
    }
    return to == null ? selection : selection.where("started_at < ?", StoredForms.micros(to));
  }
}
