package io.lakegate.server.state;

import io.lakegate.api.query.QueryEvent;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;

/** Estimated spend, summed by day. It outlives the history of single statements. */
public final class Ledger {
  private static final String ADD =
      """
      INSERT INTO spend VALUES (?, ?, ?, ?, 1, ?, ?)
      ON CONFLICT (utc_day, endpoint, engine, user_name) DO UPDATE SET
        query_count = spend.query_count + 1,
        estimated_cost = spend.estimated_cost + excluded.estimated_cost,
        baseline_cost = spend.baseline_cost + excluded.baseline_cost
      """;

  private final StateDatabase database;

  /**
   * One user's statements on one endpoint and engine, on one day in UTC.
   *
   * @param baselineCost what the endpoint's costliest engine would have charged for them
   */
  public record Entry(
      LocalDate day,
      String endpoint,
      String engine,
      String user,
      long queries,
      double cost,
      double baselineCost) {}

  Ledger(StateDatabase database) {
    this.database = database;
  }

  static void add(Handle transaction, List<QueryEvent> events) {
    try (PreparedBatch batch = transaction.prepareBatch(ADD)) {
      for (QueryEvent event : events) {
        if (event.engine() != null) {
          batch.add(
              LocalDate.ofInstant(event.startedAt(), ZoneOffset.UTC).toEpochDay(),
              event.caller().endpoint(),
              event.engine(),
              event.caller().user(),
              event.cost(),
              event.baselineCost());
        }
      }
      batch.execute();
    }
  }

  public List<Entry> entries() {
    return database
        .jdbi()
        .withHandle(
            handle ->
                handle
                    .select(
                        "SELECT * FROM spend ORDER BY utc_day DESC, endpoint, engine, user_name")
                    .map(
                        (row, context) ->
                            new Entry(
                                LocalDate.ofEpochDay(row.getLong("utc_day")),
                                row.getString("endpoint"),
                                row.getString("engine"),
                                row.getString("user_name"),
                                row.getLong("query_count"),
                                row.getDouble("estimated_cost"),
                                row.getDouble("baseline_cost")))
                    .list());
  }
}
