package io.lakegate.server.offload;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.lakegate.engine.trino.TrinoPage;
import java.util.ArrayList;
import java.util.List;

/** A whole answer as its client gets it, in the JSON of Trino's protocol. */
record Result(JsonNode columns, List<JsonNode> rows) {
  /** Larger answers are not compared. Read into trees, they take ten times as much of the heap. */
  static final int MAX_BYTES = 4 << 20;

  static Result of(List<TrinoPage> pages) {
    JsonNode columns = MissingNode.getInstance();
    List<JsonNode> rows = new ArrayList<>();
    for (TrinoPage page : pages) {
      if (page.head().has("columns")) {
        columns = page.head().get("columns");
      }
      page.data().forEach(rows::add);
    }
    return new Result(columns, rows);
  }
}
