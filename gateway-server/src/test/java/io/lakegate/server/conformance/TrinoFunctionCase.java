package io.lakegate.server.conformance;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakegate.server.TrinoClient;
import io.lakegate.server.http.Json;
import java.util.List;
import java.util.Optional;

/** A query that calls functions at their edges and reads no table, and what Trino 476 answered. */
record TrinoFunctionCase(String sql, String zone, TrinoAnswer expected) {

  static List<TrinoFunctionCase> all() {
    return Resources.text("trino/functions.jsonl")
        .lines()
        .map(Json::parse)
        .map(TrinoFunctionCase::of)
        .toList();
  }

  private static TrinoFunctionCase of(JsonNode line) {
    return new TrinoFunctionCase(
        line.get("sql").asText(), line.path("zone").asText("UTC"), TrinoAnswer.recorded(line));
  }

  TrinoAnswer run(TrinoClient client) {
    return TrinoAnswer.of(client.with("Time-Zone", zone), sql);
  }

  Optional<String> differenceOf(TrinoAnswer actual) {
    return actual.differenceFrom(expected, true).map(how -> sql + "\n    " + how);
  }
}
