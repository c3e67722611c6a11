package io.lakegate.engine.snowflake;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.lakegate.engine.remote.RemoteSettings;
import io.lakegate.lake.Lakehouse;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.zip.GZIPInputStream;

/** The part of Snowflake's HTTP API that its driver uses, on loopback. */
public final class MockSnowflake implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();

  final List<JsonNode> logins = new CopyOnWriteArrayList<>();
  public final List<JsonNode> statements = new CopyOnWriteArrayList<>();
  final Set<String> paths = ConcurrentHashMap.newKeySet();

  /** The queries that wait for an abort, by request id. */
  final Map<String, CompletableFuture<Boolean>> waiting = new ConcurrentHashMap<>();

  public final MockAccount account;
  volatile Predicate<JsonNode> admits = login -> true;

  private final HttpServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool();

  public MockSnowflake(Supplier<Lakehouse> lake, Path spill) throws IOException {
    account = new MockAccount(lake, spill);
    server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.setExecutor(threads);
    server.createContext("/", this::serve);
    server.start();
  }

  String address() {
    return "127.0.0.1:" + server.getAddress().getPort();
  }

  /** Plain HTTP, and nothing that would make the driver call any other address. */
  public RemoteSettings settings(Map<String, String> login) {
    Map<String, String> properties = new HashMap<>(login);
    properties.putAll(
        Map.of(
            "ssl",
            "off",
            "account",
            "test",
            "user",
            "gate",
            "warehouse",
            "small_wh",
            "disableOCSPChecks",
            "true",
            "clientStoreTemporaryCredential",
            "false"));
    return new RemoteSettings(
        "snow", "jdbc:snowflake://" + address(), properties, Map.of("lake", "linked"), 4);
  }

  private void serve(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().getPath();
    paths.add(path);
    boolean zipped = "gzip".equals(exchange.getRequestHeaders().getFirst("Content-Encoding"));
    byte[] body =
        (zipped ? new GZIPInputStream(exchange.getRequestBody()) : exchange.getRequestBody())
            .readAllBytes();
    Object reply =
        switch (path) {
          case "/oauth/token" ->
              Map.of("access_token", "granted", "token_type", "Bearer", "expires_in", 600);
          case "/session/v1/login-request" -> login(JSON.readTree(body).path("data"));
          case "/queries/v1/query-request" ->
              query(
                  JSON.readTree(body),
                  exchange.getRequestURI().getQuery().replaceAll(".*requestId=([^&]*).*", "$1"));
          case "/queries/v1/abort-request" -> {
            Optional.ofNullable(waiting.remove(JSON.readTree(body).path("requestId").asText()))
                .ifPresent(query -> query.complete(true));
            yield success(Map.of());
          }
          default -> success(Map.of());
        };
    byte[] bytes = JSON.writeValueAsBytes(reply);
    exchange.getResponseHeaders().set("Content-Type", "application/json");
    exchange.sendResponseHeaders(200, bytes.length);
    exchange.getResponseBody().write(bytes);
    exchange.close();
  }

  private Object login(JsonNode login) {
    logins.add(login);
    return admits.test(login)
        ? success(
            Map.of(
                "token",
                "session",
                "masterToken",
                "master",
                "masterValidityInSeconds",
                14400,
                "sessionId",
                logins.size(),
                "serverVersion",
                "9.0.0",
                "parameters",
                parameters(),
                "sessionInfo",
                Map.of("warehouseName", "SMALL_WH")))
        : failure(390144, "08001", "Bad credentials: " + login.path("TOKEN").asText());
  }

  /** As a real session would, this echoes the parameters of the login over the account's own. */
  private List<Map<String, Object>> parameters() {
    Map<String, Object> all =
        new HashMap<>(
            Map.of(
                "AUTOCOMMIT",
                true,
                "TIMEZONE",
                "America/Los_Angeles",
                "TIMESTAMP_OUTPUT_FORMAT",
                "DD/MM/YY",
                "TIMESTAMP_TZ_OUTPUT_FORMAT",
                "",
                "TIMESTAMP_LTZ_OUTPUT_FORMAT",
                "",
                "TIMESTAMP_NTZ_OUTPUT_FORMAT",
                "",
                "DATE_OUTPUT_FORMAT",
                "DD/MM/YY",
                "TIME_OUTPUT_FORMAT",
                "HH24:MI",
                "CLIENT_HONOR_CLIENT_TZ_FOR_TIMESTAMP_NTZ",
                true,
                "CLIENT_TELEMETRY_ENABLED",
                true));
    logins
        .get(logins.size() - 1)
        .path("SESSION_PARAMETERS")
        .properties()
        .forEach(entry -> all.put(entry.getKey(), entry.getValue()));
    return all.entrySet().stream()
        .map(entry -> Map.of("name", entry.getKey(), "value", entry.getValue()))
        .toList();
  }

  private Object query(JsonNode request, String id) {
    statements.add(request);
    String sql = request.path("sqlText").asText();
    if (sql.contains("SYSTEM$WAIT")) {
      waiting.computeIfAbsent(id, key -> new CompletableFuture<>()).join();
      return failure(604, "57014", "SQL execution canceled");
    }
    try {
      Map<String, Object> data = new HashMap<>(account.run(sql));
      data.putAll(
          Map.of(
              "queryId", id, "parameters", parameters(), "statementTypeId", 0x1000, "version", 1));
      return success(data);
    } catch (SQLException e) {
      return failure(e.getErrorCode(), e.getSQLState(), e.getMessage());
    }
  }

  private static Object success(Map<String, ?> data) {
    return Map.of("success", true, "data", data);
  }

  private static Object failure(int code, String sqlState, String message) {
    return Map.of(
        "success",
        false,
        "code",
        String.format("%06d", code),
        "message",
        message,
        "data",
        Map.of("sqlState", sqlState, "errorCode", String.format("%06d", code), "queryId", "q"));
  }

  @Override
  public void close() {
    server.stop(0);
    waiting.values().forEach(query -> query.complete(true));
    threads.shutdownNow();
  }
}
