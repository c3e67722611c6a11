package io.lakegate.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lakegate.server.http.Json;
import io.modelcontextprotocol.modern.McpStdio;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Posts each line of a stdio client to the gateway, and prints the reply. Messages pass unchanged,
 * so it serves every version of the protocol that the gateway does.
 */
final class McpBridge {
  private static final int MAX_LINE = 16 << 20;
  private static final int MAX_CALLS = 64;
  private static final int PARSE_ERROR = -32_700;
  private static final int INVALID_REQUEST = -32_600;
  private static final int INTERNAL_ERROR = -32_603;
  private static final String VERSION_KEY = "io.modelcontextprotocol/protocolVersion";

  private final AdminClient gateway;
  private final String path;
  private final PrintStream out;

  McpBridge(AdminClient gateway, String path, PrintStream out) {
    this.gateway = gateway;
    this.path = path;
    this.out = out;
  }

  /** Returns at the end of the input, once every request has been answered. */
  void serve(InputStream input) throws IOException, InterruptedException {
    // A slow call must not hold up a ping, or the call that cancels it.
    ExecutorService calls = Executors.newFixedThreadPool(MAX_CALLS);
    Reader in = new BufferedReader(new InputStreamReader(input, UTF_8));
    try {
      for (String line = next(in); line != null; line = next(in)) {
        String message = line;
        if (!message.isBlank()) {
          calls.execute(() -> relay(message));
        }
      }
    } finally {
      calls.shutdown();
      calls.awaitTermination(1, TimeUnit.MINUTES);
    }
  }

  private static @Nullable String next(Reader in) {
    try {
      return McpStdio.readLine(in, MAX_LINE);
    } catch (IOException | RuntimeException e) {
      throw new CommandFailure("cannot read a message: " + e.getMessage());
    }
  }

  private void relay(String line) {
    JsonNode message;
    try {
      message = Json.parse(line);
    } catch (UncheckedIOException e) {
      fail(null, PARSE_ERROR, "the line is not valid JSON");
      return;
    }
    if (!message.isObject()) {
      fail(null, INVALID_REQUEST, "a message must be one JSON object");
      return;
    }
    String problem;
    try {
      problem = post(line, message);
    } catch (CommandFailure | IllegalArgumentException e) {
      problem = e.getMessage();
    }
    if (problem != null && message.has("id") && message.has("method")) {
      System.err.println("lakegate: " + problem);
      fail(message.get("id"), INTERNAL_ERROR, problem);
    }
  }

  /** Returns what went wrong, or null if the gateway answered. */
  private @Nullable String post(String line, JsonNode message) {
    HttpRequest.Builder request =
        gateway
            .request(path)
            .header("Content-Type", "application/json")
            .header("Accept", "application/json, text/event-stream")
            .POST(HttpRequest.BodyPublishers.ofString(line, UTF_8));
    JsonNode params = message.path("params");
    JsonNode version = params.path("_meta").path(VERSION_KEY);
    if (version.isTextual()) {
      request.header("MCP-Protocol-Version", version.asText());
      request.header("Mcp-Method", message.path("method").asText());
      if (params.path("name").isTextual()) {
        request.header("Mcp-Name", params.path("name").asText());
      }
    }
    HttpResponse<String> response = gateway.exchange(request);
    JsonNode reply;
    try {
      reply = Json.parse(response.body());
    } catch (UncheckedIOException e) {
      reply = JsonNodeFactory.instance.missingNode();
    }
    if (reply.has("jsonrpc") && reply.hasNonNull("id")) {
      print(response.body().strip());
      return null;
    }
    return Stream.of(reply.path("detail"), reply.path("message"), reply.at("/error/message"))
        .filter(JsonNode::isTextual)
        .map(JsonNode::asText)
        .findFirst()
        .orElse("the gateway answered with HTTP " + response.statusCode());
  }

  private void fail(@Nullable JsonNode id, int code, String problem) {
    ObjectNode reply = JsonNodeFactory.instance.objectNode().put("jsonrpc", "2.0").set("id", id);
    reply.putObject("error").put("code", code).put("message", problem);
    print(reply.toString());
  }

  private synchronized void print(String message) {
    out.writeBytes((message + "\n").getBytes(UTF_8));
    out.flush();
  }
}
