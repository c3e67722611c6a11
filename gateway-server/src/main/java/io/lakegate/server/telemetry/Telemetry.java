package io.lakegate.server.telemetry;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakegate.guard.privacy.DataGuards;
import io.lakegate.lake.Lakehouse;
import io.lakegate.server.Ticker;
import io.lakegate.server.config.GatewayConfig;
import io.lakegate.server.http.AccessLevel;
import io.lakegate.server.http.ApiCall;
import io.lakegate.server.http.ApiRoute;
import io.lakegate.server.http.Problem;
import io.lakegate.server.state.StateStore;
import io.lakegate.server.state.StoredTelemetry;
import io.lakegate.sql.foreign.Dialect;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.InstantSource;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The routes that take other engines' queries, and the polling of those that send none. */
public final class Telemetry implements AutoCloseable {
  public static final String PATH = "/api/v1/telemetry";
  public static final int MAX_BATCH = 1000;

  private final Supplier<GatewayConfig> config;
  private final StoredTelemetry store;
  private final Intake intake;
  private final TrinoEvents trino;
  private final ScanReports reports;
  private final Ticker ticker = new Ticker();

  /**
   * Queries from an exported history.
   *
   * @param timeZone that of their sessions; UTC by default
   * @param catalogs our name for a catalog, by the name that the queries use
   * @param asNew whether to take them as having run just now
   */
  public record QueryImport(
      Dialect dialect,
      @Nullable String timeZone,
      @Nullable Map<String, String> catalogs,
      boolean asNew,
      List<ExternalQuery> queries) {}

  public Telemetry(
      Supplier<GatewayConfig> config,
      Lakehouse lakehouse,
      DataGuards guards,
      StateStore state,
      InstantSource clock) {
    this.config = config;
    this.store = state.telemetry();
    this.intake = new Intake(lakehouse, guards, state, config, clock);
    this.trino = new TrinoEvents(intake);
    this.reports = new ScanReports(intake, clock);
    SnowflakeHistory history = new SnowflakeHistory(intake, store, clock);
    ticker.every(Duration.ofSeconds(30), "poll a query history", () -> history.poll(config.get()));
  }

  public List<ApiRoute> routes() {
    return List.of(
        ApiRoute.get(PATH, AccessLevel.ADMIN, "What became of the queries of each source")
            .returnsList(StoredTelemetry.TelemetryCount.class, call -> store.counts()),
        sent("/trino", "Take an event of Trino's HTTP event listener")
            .accepts(JsonNode.class)
            .returns(Receipt.class, call -> trino.take(body(call, JsonNode.class))),
        sent("/iceberg", "Take an Iceberg scan report, in the REST catalog's metrics format")
            .query("catalog", String.class, "The lake's catalog that the table is in")
            .accepts(JsonNode.class)
            .returns(
                Receipt.class,
                call ->
                    reports.take(
                        body(call, JsonNode.class),
                        call.query("catalog").map(this::catalog).orElse(null))),
        sent(
                "/queries",
                "Take up to 1,000 queries of an exported history, and give a receipt for each")
            .accepts(QueryImport.class)
            .returnsList(Receipt.class, call -> imported(body(call, QueryImport.class))));
  }

  private static ApiRoute.Draft sent(String path, String summary) {
    return ApiRoute.post(
            PATH + path, AccessLevel.USER, summary + ". For admins and telemetry.senders")
        .bodyLimit(ApiRoute.MAX_BODY);
  }

  private <T> T body(ApiCall call, Class<T> type) {
    if (!call.identity().isAdmin()
        && !config.get().telemetry().senders().contains(call.identity().user())) {
      throw Problem.forbidden("Only admins and the users in telemetry.senders may send telemetry.");
    }
    return call.body(type);
  }

  private List<Receipt> imported(QueryImport batch) {
    if (batch.queries().size() > MAX_BATCH) {
      throw Problem.badRequest("Send at most " + MAX_BATCH + " queries at a time.");
    } else if (batch.queries().stream()
        .anyMatch(query -> Objects.isNull(query) || Objects.isNull(query.sql()))) {
      throw Problem.badRequest("Each of the queries needs the field \"sql\".");
    }
    Map<String, String> catalogs = new HashMap<>();
    if (batch.catalogs() != null) {
      batch.catalogs().forEach((theirs, ours) -> catalogs.put(theirs, catalog(ours)));
    }
    return intake.take(
        new Intake.Source(
            "import", batch.dialect(), zone(batch.timeZone()), catalogs, batch.asNew()),
        batch.queries());
  }

  private String catalog(String name) {
    List<String> names = config.get().lake().names();
    if (names.stream().noneMatch(each -> each.equals(name))) {
      throw Problem.badRequest(
          "There is no catalog \"%s\"; the lake has %s.".formatted(name, String.join(", ", names)));
    }
    return name;
  }

  private static ZoneId zone(@Nullable String name) {
    try {
      return name == null ? ZoneOffset.UTC : ZoneId.of(name);
    } catch (DateTimeException e) {
      throw Problem.badRequest("timeZone must be a zone such as Europe/Paris.");
    }
  }

  @Override
  public void close() {
    ticker.close();
  }
}
