package io.lakegate.server.state;

import static io.lakegate.server.state.StoredForms.micros;

import io.lakegate.api.query.QueryEvent;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * The queries that bypassed the gateway, each stored once. They have limits of their own, so that
 * an import cannot push the gateway's history out.
 */
public final class ExternalQueries {
  private static final String COUNTER = "external_queries";

  private final StateDatabase database;
  private final Retention retention;
  private final Clock clock;

  /**
   * What tells a query from all others.
   *
   * @param id a digest of its engine's id for it, if the source has that
   * @param content a digest of its text and start, by which a copy without the id is known
   * @param occurrence without an id: its number, from 1, among those of the same content
   */
  public record Key(@Nullable String id, String content, int occurrence) {}

  public record Entry(
      Key key,
      Instant startedAt,
      Duration duration,
      String user,
      String source,
      String fingerprint,
      List<QueryEvent.Read> reads) {}

  ExternalQueries(StateDatabase database, Retention retention, Clock clock) {
    this.database = database;
    this.retention = retention;
    this.clock = clock;
  }

  /** An earlier query would not be kept. */
  public Instant oldestKept() {
    return clock.instant().minus(retention.age());
  }

  /** Stores the entries in one transaction, and says for each whether it was new. */
  public List<Boolean> add(List<Entry> entries) {
    if (entries.isEmpty()) {
      return List.of();
    }
    return database.write(
        transaction -> {
          // Holding the counter keeps another replica from storing the same query meanwhile.
          long first = StateDatabase.reserve(transaction, COUNTER, 0);
          List<Boolean> added = new ArrayList<>();
          List<Entry> fresh = new ArrayList<>();
          for (Entry entry : entries) {
            boolean isNew = !isKnown(transaction, entry.key());
            added.add(isNew);
            if (isNew) {
              insert(transaction, first + fresh.size(), entry);
              fresh.add(entry);
            }
          }
          StateDatabase.reserve(transaction, COUNTER, fresh.size());
          insertReads(transaction, first, fresh);
          trim(transaction);
          return added;
        });
  }

  void trim() {
    database.useTransaction(this::trim);
  }

  private static boolean isKnown(Handle transaction, Key key) {
    if (key.id() == null) {
      return exists(
          transaction, "content_key = ? AND occurrence = ?", key.content(), key.occurrence());
    }
    String adopt =
        """
        UPDATE external_queries SET id_key = ? WHERE seq =
          (SELECT min(seq) FROM external_queries WHERE content_key = ? AND id_key IS NULL)
        """;
    return exists(transaction, "id_key = ?", key.id())
        || transaction.execute(adopt, key.id(), key.content()) > 0;
  }

  private static boolean exists(Handle transaction, String condition, Object... values) {
    return transaction
        .select("SELECT seq FROM external_queries WHERE " + condition, values)
        .mapTo(long.class)
        .findFirst()
        .isPresent();
  }

  private static void insert(Handle transaction, long seq, Entry entry) {
    Key key = entry.key();
    String next =
        "SELECT coalesce(max(occurrence), 0) + 1 FROM external_queries WHERE content_key = ?";
    transaction.execute(
        "INSERT INTO external_queries VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        seq,
        key.id(),
        key.content(),
        key.id() == null
            ? key.occurrence()
            : transaction.select(next, key.content()).mapTo(int.class).one(),
        micros(entry.startedAt()),
        micros(entry.duration()),
        entry.source(),
        entry.fingerprint());
  }

  private static void insertReads(Handle transaction, long firstQuery, List<Entry> entries) {
    int count = entries.stream().mapToInt(entry -> entry.reads().size()).sum();
    long seq = StateDatabase.reserve(transaction, "table_reads", count);
    BulkRows batch = new BulkRows(QueryHistory.INSERT_READ);
    for (int index = 0; index < entries.size(); index++) {
      for (QueryEvent.Read read : entries.get(index).reads()) {
        QueryHistory.addRead(batch, seq++, -(firstQuery + index), entries.get(index).user(), read);
      }
    }
    batch.execute(transaction);
  }

  private void trim(Handle transaction) {
    long lastSurplus = StateDatabase.reserve(transaction, COUNTER, 0) - 1 - retention.queries();
    delete(transaction, "seq <= ?", lastSurplus);
    delete(transaction, "started_at < ?", micros(oldestKept()));
  }

  private static void delete(Handle transaction, String condition, long bound) {
    String rows = " FROM external_queries WHERE " + condition;
    transaction.execute(
        "DELETE FROM table_reads WHERE query_seq IN (SELECT -seq" + rows + ")", bound);
    transaction.execute("DELETE" + rows, bound);
  }
}
