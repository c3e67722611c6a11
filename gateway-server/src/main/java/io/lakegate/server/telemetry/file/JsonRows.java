package io.lakegate.server.telemetry.file;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** The objects of a JSON file: one on each line, in a list, or as Athena's API gives them. */
final class JsonRows {
  private static final ObjectMapper JSON =
      new ObjectMapper(
          JsonFactory.builder()
              .streamReadConstraints(StreamReadConstraints.builder().maxNestingDepth(100).build())
              .build());

  private JsonRows() {}

  /** Whether a line is a whole object, as in JSON Lines. */
  static boolean isRecord(String line) {
    try {
      return JSON.readTree(line).isObject();
    } catch (JsonProcessingException e) {
      return false;
    }
  }

  /** A damaged line costs only itself. */
  static void readLines(BufferedReader text, Consumer<Row> consumer) throws IOException {
    long number = 0;
    for (String line = text.readLine(); line != null; line = text.readLine()) {
      number++;
      try {
        if (!line.isBlank()) {
          accept(number, JSON.readTree(line), consumer);
        }
      } catch (JsonProcessingException e) {
        consumer.accept(new Row(number, Map.of(), "the line is not valid JSON"));
      }
    }
  }

  static void readDocument(BufferedReader text, Consumer<Row> consumer) throws IOException {
    try (JsonParser parser = JSON.createParser(text)) {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        if (token == JsonToken.START_OBJECT) {
          long line = parser.currentTokenLocation().getLineNr();
          accept(line, JSON.readTree(parser), consumer);
        }
      }
    } catch (JsonProcessingException e) {
      throw new ExportException(
          (e.getLocation() == null ? "" : "line " + e.getLocation().getLineNr() + ": ")
              + "this is not valid JSON");
    }
  }

  private static void accept(long line, JsonNode record, Consumer<Row> consumer) {
    if (record.path("QueryExecutions").isArray()) {
      record.path("QueryExecutions").forEach(each -> accept(line, each, consumer));
      return;
    }
    Map<String, String> cells = new HashMap<>();
    flatten(record, cells);
    consumer.accept(new Row(line, cells, null));
  }

  /** A nested value goes by its own name, unless an outer one has that. */
  private static void flatten(JsonNode object, Map<String, String> cells) {
    object.forEachEntry(
        (name, value) -> {
          if (!value.isObject()) {
            cells.putIfAbsent(Field.plain(name), value.isArray() ? value.toString() : text(value));
          }
        });
    object.valueStream().filter(JsonNode::isObject).forEach(inner -> flatten(inner, cells));
  }

  private static String text(JsonNode value) {
    return value.isNumber() ? value.decimalValue().toPlainString() : value.asText("");
  }
}
