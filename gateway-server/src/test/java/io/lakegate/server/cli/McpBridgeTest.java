package io.lakegate.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakegate.server.TestGateway;
import io.lakegate.server.http.Json;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class McpBridgeTest {
  private static final String META =
      """
      "_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}""";

  @TempDir Path folder;

  /** The replies by their ids. */
  private static Map<String, JsonNode> relay(String url, String password, String lines)
      throws Exception {
    String basic =
        "Basic " + Base64.getEncoder().encodeToString(("bob:" + password).getBytes(UTF_8));
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    new McpBridge(new AdminClient(URI.create(url), basic, null), "/mcp/", new PrintStream(out))
        .serve(new ByteArrayInputStream(lines.getBytes(UTF_8)));
    return out.toString(UTF_8)
        .lines()
        .map(Json::parse)
        .collect(Collectors.toMap(reply -> reply.path("id").asText(), reply -> reply));
  }

  @Test
  void everyRequestGetsOneReplyWhateverGoesWrong() throws Exception {
    String ping = "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"ping\"}\n";
    String call =
        "\"method\":\"tools/call\",\"params\":{\"name\":\"run_query\",\"arguments\":{\"sql\":\"SELECT '山'\",\"wait_seconds\":50}";
    String url;
    try (TestGateway gateway = TestGateway.start(folder)) {
      url = gateway.gateway().adminUrl();
      Map<String, JsonNode> replies =
          relay(
              url,
              TestGateway.PASSWORD,
              """
              {"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}
              {"jsonrpc":"2.0","method":"notifications/initialized"}

              not json
              {"jsonrpc":"2.0","id":"earlier",%s}}
              {"jsonrpc":"2.0","id":"current",%s,%s}}
              {"jsonrpc":"2.0","id":2,"method":"nope"}
              """
                  .formatted(call, call, META));

      assertThat(replies).containsOnlyKeys("1", "2", "null", "earlier", "current");
      assertThat(replies.get("1").at("/result/protocolVersion").asText()).isEqualTo("2025-06-18");
      assertThat(replies.get("2").at("/error/code").asInt()).isEqualTo(-32_601);
      assertThat(replies.get("null").at("/error/code").asInt()).isEqualTo(-32_700);
      assertThat(List.of(replies.get("earlier"), replies.get("current")))
          .allSatisfy(
              reply ->
                  assertThat(reply.at("/result/structuredContent/rows/0/0").asText())
                      .as(reply.toString())
                      .isEqualTo("山"));
      assertThat(relay(url, "wrong", ping).get("1").at("/error/message").asText())
          .contains("password");
    }
    assertThat(relay(url, "any", ping).get("1").at("/error/message").asText())
        .contains("cannot reach a gateway");
  }
}
