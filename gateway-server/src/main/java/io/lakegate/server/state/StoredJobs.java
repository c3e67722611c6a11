package io.lakegate.server.state;

import static io.lakegate.server.state.StoredForms.micros;

import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The jobs of the admin API, so that any replica can show or cancel one. */
public final class StoredJobs {
  private static final int JOBS_KEPT = 10_000;

  private final StateDatabase database;
  private final InstantSource clock;

  public record Row(long position, String json, Instant updatedAt) {}

  StoredJobs(StateDatabase database, InstantSource clock) {
    this.database = database;
    this.clock = clock;
  }

  public void add(String id, String table, String json) {
    database.useTransaction(
        transaction -> {
          long seq = StateDatabase.reserve(transaction, "jobs", 1);
          transaction.execute(
              "INSERT INTO jobs VALUES (?, ?, ?, ?, 0, 0, ?)",
              seq,
              id,
              table,
              json,
              micros(clock.instant()));
          transaction.execute("DELETE FROM jobs WHERE seq <= ?", seq - JOBS_KEPT);
        });
  }

  /** Returns whether someone has asked for the job to be cancelled. An ended job stays as it is. */
  public boolean update(String id, String json, boolean ended) {
    return database.withHandle(
        handle -> {
          handle.execute(
              "UPDATE jobs SET job_json = ?, ended = ?, updated_at = ? WHERE id = ? AND ended = 0",
              json,
              ended ? 1 : 0,
              micros(clock.instant()),
              id);
          return handle
              .select("SELECT id FROM jobs WHERE id = ? AND cancel_asked = 1", id)
              .mapTo(String.class)
              .findOne()
              .isPresent();
        });
  }

  public void askToCancel(String id) {
    database.useHandle(
        handle -> handle.execute("UPDATE jobs SET cancel_asked = 1 WHERE id = ?", id));
  }

  public Optional<Row> find(String id) {
    return rows(new Selection("jobs").whereEqual("id", id), Long.MAX_VALUE, 1).stream().findFirst();
  }

  /** Newest first. */
  public List<Row> page(@Nullable String table, long below, int limit) {
    return rows(new Selection("jobs").whereEqual("table_name", table), below, limit);
  }

  public void removeBefore(Instant oldest) {
    database.useHandle(
        handle -> handle.execute("DELETE FROM jobs WHERE updated_at < ?", micros(oldest)));
  }

  private List<Row> rows(Selection selection, long below, int limit) {
    return database
        .withHandle(
            handle ->
                selection.page(
                    handle,
                    below,
                    limit,
                    (row, context) ->
                        new Row(
                            row.getLong("seq"),
                            row.getString("job_json"),
                            StoredForms.instant(row, "updated_at"))))
        .stream()
        .map(Map.Entry::getValue)
        .toList();
  }
}
