package io.lakegate.server.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakegate.agent.MaintenanceAgent;
import io.lakegate.api.session.ClientDialect;
import io.lakegate.guard.approval.Approvals;
import io.lakegate.guard.privacy.DataGuards;
import io.lakegate.pipeline.session.SessionService;
import io.lakegate.server.Ticker;
import io.lakegate.server.http.AccessLevel;
import io.lakegate.server.http.ApiRoute;
import io.lakegate.server.state.StateStore;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.stream.Stream;

/** MCP on the admin port, at {@code /mcp/<endpoint>}. */
public final class McpService implements AutoCloseable {
  static final int BODY_LIMIT = 4 << 20;

  private final Ticker ticker = new Ticker();
  private final Runs runs;
  private final McpServlet servlet;

  public McpService(
      SessionService sessions,
      DataGuards guards,
      Approvals approvals,
      StateStore state,
      MaintenanceAgent maintenance,
      InstantSource clock) {
    runs = new Runs(approvals, clock);
    List<Tool> tools =
        Stream.of(
                new TableTools(new TableDescriptions(state)).tools(),
                new QueryTools(runs).tools(),
                new MaintenanceTools(maintenance, runs).tools())
            .flatMap(List::stream)
            .toList();
    servlet =
        new McpServlet(
            tools,
            sessions,
            (identity, endpoint) ->
                new ToolCaller(
                    identity,
                    sessions.endpointFor(identity, endpoint, ClientDialect.POSTGRES),
                    sessions,
                    guards));
    ticker.every(Duration.ofSeconds(10), "drop agents' old queries", runs::dropAbandoned);
  }

  public List<ApiRoute> routes() {
    return List.of(
        ApiRoute.post("/mcp/{endpoint}", AccessLevel.USER, "MCP, by streamable HTTP")
            .accepts(JsonNode.class)
            .bodyLimit(BODY_LIMIT)
            .servedBy(servlet));
  }

  /** Cancels the statements that are running. */
  @Override
  public void close() {
    ticker.close();
    runs.close();
  }
}
