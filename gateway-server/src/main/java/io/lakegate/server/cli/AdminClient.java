package io.lakegate.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.lakegate.server.http.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.StringJoiner;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Calls a gateway's admin API. Any refusal or failure is a {@link CommandFailure}. */
final class AdminClient {
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
  private static final Duration ANSWER_TIMEOUT = Duration.ofMinutes(10);
  private static final int PAGE_ITEMS = 1000;

  private final URI address;
  private final String authorization;
  private final HttpClient http;

  AdminClient(URI address, String authorization, @Nullable Path caFile) {
    this.address = address;
    this.authorization = authorization;
    HttpClient.Builder builder =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(CONNECT_TIMEOUT);
    this.http = (caFile == null ? builder : builder.sslContext(trusting(caFile))).build();
  }

  /** Escapes one segment of a path, or one value in a query string. */
  static String escape(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  /** Adds names and values to a path as its query string, leaving out null values. */
  static String withQuery(String path, @Nullable Object... namesAndValues) {
    StringJoiner query =
        new StringJoiner("&", path.contains("?") ? "&" : "?", "").setEmptyValue("");
    for (int i = 0; i < namesAndValues.length; i += 2) {
      Object value = namesAndValues[i + 1];
      if (value != null) {
        query.add(namesAndValues[i] + "=" + escape(value.toString()));
      }
    }
    return path + query;
  }

  JsonNode get(String path) {
    return send(request(path).GET());
  }

  /** The body is a record, a map or a tree. */
  JsonNode post(String path, Object body) {
    return send(
        request(path)
            .header("Content-Type", "application/json")
            .POST(BodyPublishers.ofByteArray(Json.bytes(body))));
  }

  /** The items of a paged list, up to a number. */
  ArrayNode list(String path, int most) {
    ArrayNode items = JsonNodeFactory.instance.arrayNode();
    String cursor = null;
    do {
      int limit = Math.min(PAGE_ITEMS, most - items.size());
      JsonNode page = get(withQuery(path, "limit", limit, "cursor", cursor));
      page.path("items").forEach(items::add);
      cursor = page.path("next").textValue();
    } while (cursor != null && items.size() < most);
    return items;
  }

  /** For what is not plain JSON: a request with the credentials, to send with {@link #http}. */
  HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create(address + path))
        .timeout(ANSWER_TIMEOUT)
        .header("Authorization", authorization);
  }

  /** Fails only if there is no answer at all. */
  HttpResponse<String> exchange(HttpRequest.Builder request) {
    try {
      return http.send(request.build(), HttpResponse.BodyHandlers.ofString(UTF_8));
    } catch (IOException e) {
      throw new CommandFailure("cannot reach a gateway at " + address + ": " + advice(e));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CommandFailure("interrupted");
    }
  }

  JsonNode send(HttpRequest.Builder request) {
    HttpResponse<String> response = exchange(request);
    String foreign = "%s answered with HTTP %d; is that Lakegate's admin port?";
    JsonNode body;
    try {
      body = Json.parse(response.body());
    } catch (UncheckedIOException e) {
      throw new CommandFailure(foreign.formatted(address, response.statusCode()));
    }
    if (response.statusCode() >= 300) {
      throw new CommandFailure(
          TextTable.printable(
              body.path("detail").asText(foreign.formatted(address, response.statusCode()))));
    }
    return body;
  }

  private static String advice(IOException failure) {
    if (failure instanceof ConnectException) {
      return "start one with lakegate serve, or give its admin port with --url";
    } else if (failure instanceof SSLException) {
      return failure.getMessage() + "; if its certificate is private, give --ca-file";
    }
    return failure.getMessage() + "; check the port, and whether it is http or https";
  }

  private static SSLContext trusting(Path pem) {
    try (InputStream in = Files.newInputStream(pem)) {
      KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
      store.load(null, null);
      for (Certificate each : CertificateFactory.getInstance("X.509").generateCertificates(in)) {
        store.setCertificateEntry("ca" + store.size(), each);
      }
      TrustManagerFactory trust =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(store);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trust.getTrustManagers(), null);
      return context;
    } catch (IOException | GeneralSecurityException e) {
      throw new CommandFailure("cannot read PEM certificates from " + pem + ": " + e);
    }
  }
}
