package io.lakegate.server.state;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.lakegate.api.query.QueryEvent;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;

/** Estimated spend, summed by day. It outlives the history of single statements. */
public final class Ledger {
  private static final String ADD =
      """
      INSERT INTO spend VALUES (?, ?, ?, ?, ?, ?, ?)
      ON CONFLICT (utc_day, endpoint, engine, user_name) DO UPDATE SET
        query_count = spend.query_count + excluded.query_count,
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

  private record Account(long day, String endpoint, String engine, String user) {
    static Account of(QueryEvent event) {
      return new Account(
          LocalDate.ofInstant(event.startedAt(), ZoneOffset.UTC).toEpochDay(),
          event.caller().endpoint(),
          requireNonNull(event.engine()),
          event.caller().user());
    }
  }

  Ledger(StateDatabase database) {
    this.database = database;
  }

  static void add(Handle transaction, List<QueryEvent> events) {
    Map<Account, List<QueryEvent>> byAccount =
        events.stream()
            .filter(event -> event.engine() != null)
            .collect(groupingBy(Account::of, LinkedHashMap::new, toList()));
    BulkRows batch = new BulkRows(ADD);
    byAccount.forEach(
        (account, own) ->
            batch.add(
                account.day(),
                account.endpoint(),
                account.engine(),
                account.user(),
                own.size(),
                own.stream().mapToDouble(QueryEvent::cost).sum(),
                own.stream().mapToDouble(QueryEvent::baselineCost).sum()));
    batch.execute(transaction);
  }

  public List<Entry> entries() {
    return database.withHandle(
        handle ->
            handle
                .select("SELECT * FROM spend ORDER BY utc_day DESC, endpoint, engine, user_name")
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
