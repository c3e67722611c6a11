package io.lakegate.engine.trino;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Supplier;
import com.google.common.base.Suppliers;
import com.google.common.util.concurrent.Uninterruptibles;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.engine.remote.RemoteSettings;
import io.trino.jdbc.$internal.client.uri.HttpClientFactory;
import io.trino.jdbc.$internal.client.uri.TrinoUri;
import io.trino.jdbc.$internal.okhttp3.ConnectionPool;
import io.trino.jdbc.$internal.okhttp3.MediaType;
import io.trino.jdbc.$internal.okhttp3.OkHttpClient;
import io.trino.jdbc.$internal.okhttp3.Request;
import io.trino.jdbc.$internal.okhttp3.RequestBody;
import io.trino.jdbc.$internal.okhttp3.Response;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * Trino's client protocol, a request at a time, with the caller's own {@code X-Trino-} headers. It
 * borrows the driver's HTTP client, so the engine's properties for logins, TLS and proxies mean
 * what they do for JDBC. Thread-safe.
 */
public final class TrinoCluster {
  /** How long a request is repeated while a proxy or the network fails it. */
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private static final Duration PAUSE = Duration.ofMillis(200);
  private static final Set<Integer> PASSING_FAULTS = Set.of(429, 502, 503, 504);
  private static final MediaType TEXT = MediaType.get("text/plain; charset=utf-8");
  private static final int MAX_IDLE_CONNECTIONS = 64;
  private static final int MAX_COMPLAINT = 500;

  /** Earlier releases ignore {@code X-Trino-Original-User}. */
  private static final int JUDGES_IMPERSONATION_SINCE = 426;

  private final RemoteSettings settings;
  private final URI address;
  private final OkHttpClient http;
  private final Supplier<Integer> release =
      Suppliers.memoizeWithExpiration(this::askRelease, Duration.ofMinutes(1));

  /**
   * One response.
   *
   * @param headers those that begin with {@code X-Trino-}
   */
  @SuppressWarnings("ArrayRecordComponent")
  public record Reply(Map<String, List<String>> headers, byte[] body) {}

  public TrinoCluster(RemoteSettings settings) {
    TrinoUri uri =
        TrinoUri.create(
            settings.url().substring("jdbc:".length()), TrinoConnector.properties(settings));
    this.settings = settings;
    this.address = uri.getHttpUri();
    this.http =
        HttpClientFactory.toHttpClientBuilder(uri, "lakegate")
            .connectionPool(new ConnectionPool(MAX_IDLE_CONNECTIONS, 1, TimeUnit.MINUTES))
            .build();
  }

  /** Trino runs nothing until the first {@link #fetch}. */
  public Reply submit(String sql, Map<String, List<String>> headers) {
    return send(
        request(address.resolve("/v1/statement").toString(), headers)
            .post(RequestBody.create(sql, TEXT)),
        Duration.ZERO);
  }

  public Reply fetch(String nextUri, Map<String, List<String>> headers) {
    return send(request(nextUri, headers), PATIENCE);
  }

  /** Never fails: a query that nobody fetches from is given up by the cluster anyway. */
  public void cancel(String nextUri, Map<String, List<String>> headers) {
    sendOnce(request(nextUri, headers).delete());
  }

  /** Tells the cluster that a query's client is still there. Never fails. */
  public void heartbeat(String nextUri, Map<String, List<String>> headers) {
    sendOnce(request(nextUri, headers).head());
  }

  private void sendOnce(Request.Builder request) {
    try {
      send(request, Duration.ZERO);
    } catch (GatewayException gone) {
      // The next fetch, if there is one, finds out.
    }
  }

  /** The coordinator's record of a query, which its owner may read for a while. */
  public JsonNode queryInfo(String id, Map<String, List<String>> headers) {
    String uri = address.resolve("/v1/query/" + id + "?pruned=true").toString();
    return TrinoPage.tree(send(request(uri, headers), Duration.ZERO).body());
  }

  /** Whether the cluster asks its rules before it lets one of our users act as another. */
  public boolean judgesImpersonation() {
    return requireNonNull(release.get()) >= JUDGES_IMPERSONATION_SINCE;
  }

  private int askRelease() {
    Reply info = send(request(address.resolve("/v1/info").toString(), Map.of()), Duration.ZERO);
    String version = TrinoPage.tree(info.body()).at("/nodeVersion/version").asText();
    return Integer.parseInt("0" + version.replaceFirst("(?s)^(\\d{0,6}).*", "$1"));
  }

  private static Request.Builder request(String uri, Map<String, List<String>> headers) {
    var lines = new io.trino.jdbc.$internal.okhttp3.Headers.Builder();
    headers.forEach(
        (name, values) -> values.forEach(value -> lines.addUnsafeNonAscii(name, value)));
    return new Request.Builder().url(uri).headers(lines.build());
  }

  private Reply send(Request.Builder request, Duration patience) {
    long start = System.nanoTime();
    while (true) {
      GatewayException failure;
      try (Response response = http.newCall(request.build()).execute()) {
        if (response.isSuccessful()) {
          return reply(response);
        }
        failure = refusal(response);
        if (!PASSING_FAULTS.contains(response.code())) {
          throw failure;
        }
      } catch (IOException e) {
        failure =
            new GatewayException(ErrorCode.ENGINE_UNAVAILABLE, settings + " cannot be reached", e);
      }
      if (System.nanoTime() - start >= patience.toNanos()) {
        throw failure;
      }
      Uninterruptibles.sleepUninterruptibly(PAUSE);
    }
  }

  private static Reply reply(Response response) throws IOException {
    Map<String, List<String>> headers = new LinkedHashMap<>();
    for (String name : response.headers().names()) {
      if (name.toLowerCase(Locale.ROOT).startsWith("x-trino-")) {
        headers.put(name, response.headers(name));
      }
    }
    return new Reply(headers, response.body().bytes());
  }

  /** Only 400 and 403 are about the client's request. Other bodies may name the cluster's hosts. */
  private GatewayException refusal(Response response) throws IOException {
    int status = response.code();
    if (status != 400 && status != 403) {
      return new GatewayException(
          ErrorCode.ENGINE_UNAVAILABLE,
          status == 401
              ? settings + " does not accept the gateway's login"
              : settings + " answered with HTTP status " + status);
    }
    String words = settings.scrubbed(response.body().string()).strip();
    return new GatewayException(
        status == 400 ? ErrorCode.PROTOCOL_VIOLATION : ErrorCode.INSUFFICIENT_PRIVILEGE,
        words.substring(0, Math.min(words.length(), MAX_COMPLAINT)));
  }
}
