package io.lakegate.server.state;

import static io.lakegate.server.state.StoredForms.micros;

import io.lakegate.api.error.GatewayException;
import io.lakegate.api.query.Shape;
import io.lakegate.routing.Timings;
import io.lakegate.server.http.Json;
import java.time.Clock;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps what the router has learnt over a restart. Among replicas, the last to save an entry wins.
 */
final class StoredTimings {
  private static final Logger LOG = LoggerFactory.getLogger(StoredTimings.class);

  private final StateDatabase database;
  private final Clock clock;
  private final Timings timings;

  StoredTimings(StateDatabase database, Clock clock) {
    this.database = database;
    this.clock = clock;
    this.timings = new Timings(database.read(StoredTimings::load));
  }

  Timings timings() {
    return timings;
  }

  private static Timings.Lessons load(Handle handle) {
    Map<String, List<Timings.Run>> runs = new LinkedHashMap<>();
    handle
        .select("SELECT fingerprint, runs_json FROM router_runs ORDER BY saved_at")
        .map((row, context) -> Map.entry(row.getString(1), row.getString(2)))
        .forEach(
            row ->
                runs.put(row.getKey(), List.of(Json.parse(row.getValue(), Timings.Run[].class))));
    Map<Timings.Kind, Double> biases = new HashMap<>();
    handle
        .select("SELECT engine, shape, magnitude, log_ratio FROM router_biases")
        .map(
            (row, context) ->
                Map.entry(
                    new Timings.Kind(
                        row.getString(1), Shape.valueOf(row.getString(2)), row.getInt(3)),
                    row.getDouble(4)))
        .forEach(row -> biases.put(row.getKey(), row.getValue()));
    return new Timings.Lessons(runs, biases);
  }

  /** Never fails: what could not be saved is learnt again. */
  synchronized void save() {
    if (!database.isUp()) {
      return;
    }
    Timings.Lessons news = timings.takeNews();
    if (news.runs().isEmpty()) {
      return;
    }
    try {
      database.writeUnsynced(transaction -> save(transaction, news));
    } catch (GatewayException e) {
      LOG.warn("Could not save the router's timings: {}", String.valueOf(e.getCause()));
    }
  }

  private int save(Handle transaction, Timings.Lessons news) {
    StateDatabase.lock(transaction, "router");
    long now = micros(clock.instant());
    BulkRows runs =
        new BulkRows(
            """
            INSERT INTO router_runs VALUES (?, ?, ?) ON CONFLICT (fingerprint)
            DO UPDATE SET runs_json = excluded.runs_json, saved_at = excluded.saved_at
            """);
    news.runs().forEach((fingerprint, latest) -> runs.add(fingerprint, Json.text(latest), now));
    runs.execute(transaction);
    BulkRows biases =
        new BulkRows(
            """
            INSERT INTO router_biases VALUES (?, ?, ?, ?) ON CONFLICT (engine, shape, magnitude)
            DO UPDATE SET log_ratio = excluded.log_ratio
            """);
    news.biases()
        .forEach(
            (kind, ratio) ->
                biases.add(kind.engine(), kind.shape().name(), kind.magnitude(), ratio));
    biases.execute(transaction);
    return transaction.execute(
        """
        DELETE FROM router_runs WHERE saved_at < (
          SELECT saved_at FROM router_runs ORDER BY saved_at DESC LIMIT 1 OFFSET ?)
        """,
        Timings.FINGERPRINTS);
  }
}
