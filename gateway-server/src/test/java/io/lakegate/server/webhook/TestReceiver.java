package io.lakegate.server.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A webhook receiver on loopback. */
public final class TestReceiver implements AutoCloseable {
  private final HttpServer server;
  final List<Request> requests = new CopyOnWriteArrayList<>();

  record Request(Headers headers, String body) {}

  /** Gives the statuses in turn, and then 204. For 0 it hangs up. */
  public TestReceiver(int... statuses) throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            int status = requests.size() < statuses.length ? statuses[requests.size()] : 204;
            String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            requests.add(new Request(exchange.getRequestHeaders(), body));
            if (status > 0) {
              exchange.sendResponseHeaders(status, -1);
            }
          }
        });
    server.start();
  }

  public URI url() {
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/hook");
  }

  public List<String> bodies() {
    return requests.stream().map(Request::body).toList();
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
