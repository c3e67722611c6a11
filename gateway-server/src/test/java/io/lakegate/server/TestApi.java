package io.lakegate.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakegate.server.http.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;

/** Calls a gateway's admin API. A body is JSON text, or a record or map to write as JSON. */
public final class TestApi {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private final String url;
  private final Map<String, String> headers;

  /** Without credentials. */
  public TestApi(String url) {
    this(url, Map.of());
  }

  private TestApi(String url, Map<String, String> headers) {
    this.url = url;
    this.headers = headers;
  }

  public static TestApi as(String user, TestGateway gateway) {
    return new TestApi(gateway.gateway().adminUrl()).basic(user, TestGateway.PASSWORD);
  }

  public TestApi basic(String user, String password) {
    byte[] pair = (user + ":" + password).getBytes(UTF_8);
    return with("Authorization", "Basic " + Base64.getEncoder().encodeToString(pair));
  }

  public TestApi with(String header, String value) {
    Map<String, String> more = new HashMap<>(headers);
    more.put(header, value);
    return new TestApi(url, more);
  }

  /** Asserts success, as do {@link #post} and {@link #put}. */
  public JsonNode get(String path) {
    return succeeded(send("GET", path, ""));
  }

  public JsonNode post(String path, Object body) {
    return succeeded(send("POST", path, body));
  }

  public JsonNode put(String path, Object body) {
    return succeeded(send("PUT", path, body));
  }

  /** Asserts a problem document with the status, and returns its detail. */
  public String refused(int status, String method, String path, Object body) {
    HttpResponse<String> response = send(method, path, body);
    assertThat(response.statusCode())
        .as("%s %s: %s", method, path, response.body())
        .isEqualTo(status);
    assertThat(response.headers().firstValue("Content-Type").orElseThrow())
        .startsWith("application/problem+json");
    return Json.parse(response.body()).path("detail").asText();
  }

  public HttpResponse<String> send(String method, String path, Object body) {
    byte[] bytes = body instanceof String text ? text.getBytes(UTF_8) : Json.bytes(body);
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(url + path))
            .timeout(Duration.ofSeconds(60))
            .header("Content-Type", "application/json")
            .method(method, HttpRequest.BodyPublishers.ofByteArray(bytes));
    headers.forEach(request::setHeader);
    try {
      return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  private static JsonNode succeeded(HttpResponse<String> response) {
    assertThat(response.statusCode()).as("%s: %s", response, response.body()).isBetween(200, 299);
    return Json.parse(response.body());
  }
}
