package io.lakegate.server.conformance;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakegate.server.TrinoClient;
import io.lakegate.server.http.Json;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * What a client of Trino's protocol is given.
 *
 * @param error its name; empty if there is none
 */
record TrinoAnswer(
    List<String> columns,
    List<String> types,
    List<List<JsonNode>> rows,
    String error,
    String message) {
  private static final double TOLERANCE = 1e-12;

  static TrinoAnswer of(TrinoClient client, String sql) {
    TrinoClient.Reply reply = client.run(sql);
    JsonNode columns = reply.last().path("columns");
    return new TrinoAnswer(
        columns.valueStream().map(column -> column.get("name").asText()).toList(),
        columns.valueStream().map(column -> column.get("type").asText()).toList(),
        reply.pages().stream()
            .flatMap(page -> page.path("data").valueStream())
            .map(row -> row.valueStream().toList())
            .toList(),
        reply.error(),
        reply.last().at("/error/message").asText());
  }

  /** A recorded answer has each value as text, and a nested one as JSON. */
  static TrinoAnswer recorded(JsonNode answer) {
    List<String> types = answer.path("types").valueStream().map(JsonNode::asText).toList();
    return new TrinoAnswer(
        answer.path("columns").valueStream().map(JsonNode::asText).toList(),
        types,
        answer
            .path("rows")
            .valueStream()
            .map(
                row ->
                    IntStream.range(0, types.size())
                        .mapToObj(i -> cell(row.get(i), types.get(i)))
                        .toList())
            .toList(),
        answer.path("error").asText(),
        "");
  }

  private static JsonNode cell(JsonNode text, String type) {
    boolean quoted = !type.matches("(array|map|row)\\(.*|boolean|\\w*int|integer|real|double");
    return text.isNull() || quoted || text.asText().matches("NaN|-?Infinity")
        ? text
        : Json.parse(text.asText());
  }

  boolean refuses() {
    return error.equals("NOT_SUPPORTED");
  }

  Optional<String> differenceFrom(TrinoAnswer expected, boolean ordered) {
    boolean failed = !error.isEmpty() || !expected.error.isEmpty();
    if (failed
        ? !error.equals(expected.error)
        : !columns.equals(expected.columns)
            || !types.equals(expected.types)
            || rows.size() != expected.rows.size()) {
      return Optional.of(this + " instead of " + expected);
    } else if (failed) {
      return Optional.empty();
    }
    List<List<JsonNode>> mine = ordered ? rows : sorted();
    List<List<JsonNode>> theirs = ordered ? expected.rows : expected.sorted();
    return IntStream.range(0, mine.size())
        .filter(
            row ->
                !IntStream.range(0, types.size())
                    .allMatch(
                        i ->
                            mine.get(row)
                                .get(i)
                                .equals(TrinoAnswer::compare, theirs.get(row).get(i))))
        .mapToObj(row -> mine.get(row) + " instead of " + theirs.get(row))
        .findFirst();
  }

  /** A sum of doubles depends on the order of its terms. */
  private static int compare(JsonNode mine, JsonNode theirs) {
    boolean close =
        mine.isDouble()
            && theirs.isDouble()
            && Math.abs(mine.asDouble() - theirs.asDouble())
                <= Math.abs(theirs.asDouble()) * TOLERANCE;
    return close || mine.equals(theirs) ? 0 : 1;
  }

  private List<List<JsonNode>> sorted() {
    return rows.stream()
        .sorted(
            Comparator.comparing(row -> row.stream().map(TrinoAnswer::sortKey).toList().toString()))
        .toList();
  }

  private static String sortKey(JsonNode cell) {
    return cell.isDouble()
        ? String.valueOf(cell.floatValue())
        : cell.isContainerNode()
            ? cell.valueStream().map(TrinoAnswer::sortKey).sorted().toList().toString()
            : cell.toString();
  }

  @Override
  public String toString() {
    return error.isEmpty()
        ? rows.size() + " rows of " + columns + " " + types
        : error + " " + message;
  }
}
