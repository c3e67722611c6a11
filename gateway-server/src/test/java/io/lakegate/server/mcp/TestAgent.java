package io.lakegate.server.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakegate.server.TestGateway;
import io.lakegate.server.http.Json;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.client.transport.HttpClientStreamableHttpTransport;
import io.modelcontextprotocol.spec.McpSchema;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;

/** The MCP SDK's own client, logged in to an endpoint of a {@link TestGateway}. */
public final class TestAgent implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(90);

  final McpSyncClient client;

  public TestAgent(TestGateway gateway, String user, String endpoint) {
    client =
        McpClient.sync(
                HttpClientStreamableHttpTransport.builder(gateway.gateway().adminUrl())
                    .endpoint("/mcp/" + endpoint)
                    .httpRequestCustomizer(
                        (request, method, uri, body, context) ->
                            request.header("Authorization", basic(user)))
                    .build())
            .initializationTimeout(PATIENCE)
            .requestTimeout(PATIENCE)
            .build();
    client.initialize();
  }

  static String basic(String user) {
    byte[] pair = (user + ":" + TestGateway.PASSWORD).getBytes(StandardCharsets.UTF_8);
    return "Basic " + Base64.getEncoder().encodeToString(pair);
  }

  /** Takes the names and values of the arguments by turns. */
  public JsonNode call(String tool, Object... arguments) {
    Map<String, Object> named = new HashMap<>();
    for (int i = 0; i < arguments.length; i += 2) {
      named.put((String) arguments[i], arguments[i + 1]);
    }
    McpSchema.CallToolResult result = client.callTool(new McpSchema.CallToolRequest(tool, named));
    JsonNode reply = Json.parse(((McpSchema.TextContent) result.content().get(0)).text());
    assertThat(Json.parse(Json.tree(result.structuredContent()).toString())).isEqualTo(reply);
    assertThat(result.isError()).isEqualTo(reply.has("error"));
    return reply;
  }

  /** The reply once the statement has stopped running. */
  public JsonNode run(String sql) {
    return settled(call("run_query", "sql", sql));
  }

  JsonNode settled(JsonNode reply) {
    return reply.path("status").asText().equals("running") ? get(reply, 50) : reply;
  }

  JsonNode get(JsonNode earlier, int waitSeconds) {
    return call(
        "get_query", "query_id", earlier.path("query_id").asText(), "wait_seconds", waitSeconds);
  }

  /** The rows of a query that must succeed, as JSON with single quotes. */
  public String rows(String sql) {
    JsonNode reply = run(sql);
    assertThat(reply.has("rows")).as(reply.toString()).isTrue();
    return text(reply.path("rows"));
  }

  static String text(JsonNode json) {
    return json.toString().replace('"', '\'');
  }

  @Override
  public void close() {
    client.close();
  }
}
