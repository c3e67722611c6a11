package io.lakegate.server.telemetry;

import io.lakegate.server.state.ExternalQueries;
import java.time.Instant;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A query that ran on an engine, as a source tells of it. Its text is never stored or logged.
 *
 * @param occurrence without a unique id: its number, from 1, among the source's queries of the same
 *     {@link #content}
 * @param catalog the session's, under the engine's name for it; likewise {@code schema}
 * @param status in the engine's words
 * @param tag Snowflake's query tag, or Trino's client tags with commas between
 * @param prepared the statement that {@code sql} runs, if that is an {@code EXECUTE}
 */
public record ExternalQuery(
    String sql,
    @Nullable String id,
    @Nullable Integer occurrence,
    @Nullable Instant startedAt,
    @Nullable Long durationMs,
    @Nullable String user,
    @Nullable String catalog,
    @Nullable String schema,
    @Nullable String status,
    @Nullable String tag,
    @Nullable String prepared) {

  /** The engines' ids are longer. A shorter one is a row number, which other files have too. */
  private static final int UNIQUE_ID_LENGTH = 16;

  private static final Pattern UNSUCCESSFUL =
      Pattern.compile("(?i)fail|error|cancel|abort|incident|running|queued|blocked|resuming");
  private static final Pattern OWN_TAG =
      Pattern.compile("\"app\"\\s*:\\s*\"lakegate\"|(?:^|[\\[,\" ])lakegate(?:$|[],\"])");

  /** How generated SQL is known where an export has no tags: by its comment, or by its aliases. */
  private static final Pattern OWN_SCAN =
      Pattern.compile("(?:[\")] AS f\\d++|\\(SELECT 1 AS one) (?:FROM \"|WHERE false)");

  public boolean hasUniqueId() {
    return id != null && id.strip().length() >= UNIQUE_ID_LENGTH;
  }

  /** A digest that is the same however an export has spaced the text or spelled the time. */
  public String content() {
    String when = startedAt == null ? Objects.toString(id, "") : "" + startedAt.getEpochSecond();
    return Digests.of(
        (startedAt == null && hasUniqueId() ? "" : when)
            + " "
            + sql.strip().replaceAll("[\\s\\p{Z}]+", " "));
  }

  public ExternalQuery numbered(int number) {
    return new ExternalQuery(
        sql, id, number, startedAt, durationMs, user, catalog, schema, status, tag, prepared);
  }

  ExternalQueries.Key key() {
    return new ExternalQueries.Key(
        id != null && hasUniqueId() ? Digests.of(id.strip()) : null,
        content(),
        occurrence == null ? 1 : occurrence);
  }

  boolean succeeded() {
    return status == null || !UNSUCCESSFUL.matcher(status).find();
  }

  /** Whether a gateway sent it, and so has counted it already. */
  boolean isOwn() {
    return (tag != null && OWN_TAG.matcher(tag).find())
        || sql.startsWith("-- lakegate,")
        || (sql.contains(" AS c1") && OWN_SCAN.matcher(sql).find());
  }

  @Override
  public String toString() {
    return "external query " + id;
  }
}
