package io.lakegate.server.admin;

import io.lakegate.api.result.ResultStream;
import io.lakegate.api.session.ClientDialect;
import io.lakegate.api.session.Outcome;
import io.lakegate.api.session.ParsedStatement;
import io.lakegate.api.session.QueryService;
import io.lakegate.api.session.QuerySession;
import io.lakegate.api.session.SessionRequest;
import io.lakegate.server.http.AccessLevel;
import io.lakegate.server.http.ApiCall;
import io.lakegate.server.http.ApiRoute;
import io.lakegate.server.http.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** {@code EXPLAIN ROUTE} over HTTP, in a session of the caller's own and so behind their guards. */
final class ExplainRoutes {
  private final QueryService sessions;

  /** The endpoint is the user's first by default. */
  record ExplainRequest(String sql, @Nullable String endpoint) {}

  record ExplainedEngine(
      String engine,
      boolean chosen,
      String reason,
      String shape,
      @Nullable Long files,
      @Nullable Long bytes,
      @Nullable Double estimatedMs,
      @Nullable Double estimatedCost) {}

  ExplainRoutes(QueryService sessions) {
    this.sessions = sessions;
  }

  ApiRoute route() {
    return ApiRoute.post(
            "/api/v1/explain", AccessLevel.USER, "Where a statement would run, and why")
        .accepts(ExplainRequest.class)
        .returnsList(ExplainedEngine.class, this::explain);
  }

  private List<ExplainedEngine> explain(ApiCall call) {
    ExplainRequest request = call.body(ExplainRequest.class);
    Map<String, String> settings = Map.of("application_name", "lakegate explain");
    try (QuerySession session =
        sessions.open(
            new SessionRequest(
                call.identity(),
                request.endpoint(),
                "postgres",
                ClientDialect.POSTGRES,
                settings))) {
      List<ParsedStatement> statements = session.parse("EXPLAIN ROUTE " + request.sql());
      if (statements.size() != 1) {
        throw Problem.badRequest("Give one statement.");
      }
      if (session.execute(statements.get(0)) instanceof Outcome.Rows rows) {
        return read(rows.stream());
      }
      throw Problem.badRequest("This statement has no route.");
    }
  }

  private static List<ExplainedEngine> read(ResultStream rows) {
    try (rows) {
      List<String> names = rows.columns().stream().map(column -> column.name()).toList();
      List<ExplainedEngine> engines = new ArrayList<>();
      while (rows.next()) {
        for (int i = 0; i < rows.batch().getRowCount(); i++) {
          int row = i;
          Function<String, @Nullable Object> cell =
              name -> rows.batch().getVector(names.indexOf(name)).getObject(row);
          engines.add(
              new ExplainedEngine(
                  String.valueOf(cell.apply("engine")),
                  Boolean.TRUE.equals(cell.apply("chosen")),
                  String.valueOf(cell.apply("reason")),
                  String.valueOf(cell.apply("shape")),
                  (Long) cell.apply("files"),
                  (Long) cell.apply("bytes"),
                  (Double) cell.apply("estimated_ms"),
                  (Double) cell.apply("estimated_cost")));
        }
      }
      return engines;
    }
  }
}
