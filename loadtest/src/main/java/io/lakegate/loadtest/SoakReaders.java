package io.lakegate.loadtest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Base64;
import java.util.concurrent.ThreadLocalRandom;

/** Random reads whose answers can be worked out without the gateway. Thread-safe. */
final class SoakReaders {
  private static final int ITEMS = 100_000;
  private static final int RANGE = 3000;
  private static final ObjectMapper JSON = new ObjectMapper();

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final GatewayProcess gateway;
  private final Ledger ledger;

  SoakReaders(GatewayProcess gateway, Connection setup, Ledger ledger) throws SQLException {
    this.gateway = gateway;
    this.ledger = ledger;
    Ledger.execute(
        setup,
        "CREATE TABLE public.items AS SELECT i::bigint AS id, 'item ' || i AS name FROM generate_series(1, %d) i"
            .formatted(ITEMS));
  }

  void read(Connection connection) throws SQLException {
    long id = anyId();
    switch (ThreadLocalRandom.current().nextInt(8)) {
      case 0 -> ledger.check(connection);
      case 1 -> range(connection, id, RANGE);
      case 2 -> range(connection, id, 1);
      default -> lookUp(connection, id);
    }
  }

  static void lookUp(Connection connection, long id) throws SQLException {
    try (PreparedStatement query =
        connection.prepareStatement("SELECT name FROM public.items WHERE id = ?")) {
      query.setLong(1, id);
      try (ResultSet rows = query.executeQuery()) {
        Expect.that(
            rows.next() && rows.getString(1).equals("item " + id) && !rows.next(),
            "a wrong answer for item %d",
            id);
      }
    }
  }

  /** Reading fewer rows than there are abandons the result. */
  private static void range(Connection connection, long first, int rowsToRead) throws SQLException {
    try (Statement query = connection.createStatement();
        ResultSet rows =
            query.executeQuery(
                "SELECT id, name FROM public.items WHERE id >= %d AND id < %d ORDER BY id"
                    .formatted(first, first + RANGE))) {
      for (long id = first; id < first + rowsToRead; id++) {
        Expect.that(
            rows.next() && rows.getLong(1) == id && rows.getString(2).equals("item " + id),
            "a wrong row for item %d",
            id);
      }
      Expect.that(rowsToRead < RANGE || !rows.next(), "too many rows from item %d", first);
    }
  }

  void readByMcp() throws IOException, InterruptedException {
    long id = anyId();
    String login = GatewayProcess.USER + ":" + gateway.password();
    String call =
        """
        {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "run_query",
         "arguments": {"sql": "SELECT name FROM public.items WHERE id = %d", "wait_seconds": 50}}}
        """
            .formatted(id);
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(gateway.url("MCP")))
            .timeout(Duration.ofMinutes(2))
            .header(
                "Authorization",
                "Basic "
                    + Base64.getEncoder().encodeToString(login.getBytes(StandardCharsets.UTF_8)))
            .header("Content-Type", "application/json")
            .header("Accept", "application/json, text/event-stream")
            .POST(HttpRequest.BodyPublishers.ofString(call))
            .build();
    String reply = http.send(request, HttpResponse.BodyHandlers.ofString()).body();
    JsonNode rows = JSON.readTree(reply).at("/result/structuredContent/rows");
    Expect.that(
        rows.toString().equals("[[\"item " + id + "\"]]"),
        "a wrong answer for item %d: %s",
        id,
        reply);
  }

  private static long anyId() {
    return ThreadLocalRandom.current().nextLong(1, ITEMS - RANGE);
  }
}
