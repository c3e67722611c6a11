package io.lakegate.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakegate.server.http.Json;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/** A client of Trino's protocol that keeps all that it is sent. */
public record TrinoClient(String url, Map<String, String> headers) {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  /** The headers are those that change the session, in lower case. */
  public record Reply(List<JsonNode> pages, Map<String, List<String>> headers) {
    public JsonNode last() {
      return pages.get(pages.size() - 1);
    }

    /** Each row as JSON. */
    public List<String> rows() {
      return pages.stream()
          .flatMap(page -> page.path("data").valueStream())
          .map(JsonNode::toString)
          .toList();
    }

    /** Its name; empty if there is none. */
    public String error() {
      return last().at("/error/errorName").asText();
    }

    public String nextUri() {
      return last().get("nextUri").asText();
    }
  }

  public static TrinoClient of(String url, String user, String catalog) {
    return new TrinoClient(url, Map.of())
        .with("User", user)
        .with("Catalog", catalog)
        .with("Schema", "public")
        .with("Time-Zone", "UTC")
        .with("Client-Capabilities", "PARAMETRIC_DATETIME");
  }

  /** Logs in without TLS, in the schema {@code lake.public}. */
  public static TrinoClient of(TestGateway gateway, String login) {
    return of("http://127.0.0.1:" + gateway.gateway().trinoPort(), login, "lake").loggedIn(login);
  }

  public TrinoClient loggedIn(String login) {
    byte[] pair = (login + ":" + TestGateway.PASSWORD).getBytes(UTF_8);
    return plus("Authorization", "Basic " + Base64.getEncoder().encodeToString(pair));
  }

  /** Sets one of Trino's own headers. */
  public TrinoClient with(String name, String value) {
    return plus("X-Trino-" + name, value);
  }

  public TrinoClient plus(String header, String value) {
    Map<String, String> more = new HashMap<>(headers);
    more.put(header, value);
    return new TrinoClient(url, more);
  }

  public Reply run(String sql) {
    return runUntil(sql, page -> false);
  }

  public Reply runUntil(String sql, Predicate<JsonNode> enough) {
    return follow(post(sql), enough);
  }

  public Reply follow(HttpResponse<String> first, Predicate<JsonNode> enough) {
    Reply reply = new Reply(new ArrayList<>(), new TreeMap<>());
    for (HttpResponse<String> response = first; ; response = send("GET", reply.nextUri(), "")) {
      reply.pages().add(Json.parse(response.body()));
      response.headers().map().entrySet().stream()
          .filter(header -> header.getKey().startsWith("x-trino"))
          .forEach(header -> reply.headers().put(header.getKey(), header.getValue()));
      if (!reply.last().has("nextUri") || enough.test(reply.last())) {
        return reply;
      }
    }
  }

  public HttpResponse<String> post(String sql) {
    return send("POST", url + "/v1/statement", sql);
  }

  public HttpResponse<String> send(String method, String uri, String body) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(uri))
            .method(method, HttpRequest.BodyPublishers.ofString(body));
    headers.forEach(request::header);
    return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join();
  }
}
