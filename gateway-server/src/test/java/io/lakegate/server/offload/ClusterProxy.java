package io.lakegate.server.offload;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.UnaryOperator;

/** Stands between a gateway and a real Trino, to see what arrives and to alter what comes back. */
final class ClusterProxy implements AutoCloseable {
  /** A statement as it arrived. */
  record Seen(String sql, Map<String, List<String>> headers) {}

  final List<Seen> statements = new CopyOnWriteArrayList<>();
  volatile UnaryOperator<String> alter = UnaryOperator.identity();

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpServer server;
  private final String target;

  ClusterProxy(String target) throws IOException {
    this.target = target;
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setExecutor(threads);
    server.createContext("/", this::forward);
    server.start();
  }

  String address() {
    return "127.0.0.1:" + server.getAddress().getPort();
  }

  private void forward(HttpExchange exchange) throws IOException {
    String sql = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(target + exchange.getRequestURI()))
            .method(exchange.getRequestMethod(), HttpRequest.BodyPublishers.ofString(sql));
    exchange
        .getRequestHeaders()
        .forEach(
            (name, values) ->
                values.stream()
                    .filter(value -> name.startsWith("X-trino"))
                    .forEach(value -> request.header(name, value)));
    if (!sql.isEmpty()) {
      statements.add(new Seen(sql, exchange.getRequestHeaders()));
    }
    HttpResponse<String> response =
        http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join();
    response.headers().map().entrySet().stream()
        .filter(header -> header.getKey().startsWith("x-trino"))
        .forEach(header -> exchange.getResponseHeaders().put(header.getKey(), header.getValue()));
    byte[] body =
        alter.apply(response.body().replace(target, "http://" + address())).getBytes(UTF_8);
    exchange.getResponseHeaders().set("Content-Type", "application/json");
    // This server holds back the end of a response on a connection that stays open.
    exchange.getResponseHeaders().set("Connection", "close");
    exchange.sendResponseHeaders(response.statusCode(), body.length == 0 ? -1 : body.length);
    try (exchange) {
      exchange.getResponseBody().write(body);
    }
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
