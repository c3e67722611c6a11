package io.lakegate.server.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lakegate.server.telemetry.Receipt;
import io.lakegate.server.telemetry.Receipt.Outcome;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What became of the rows of one imported file. */
final class ImportTally {
  private static final int SHOWN_REASONS = 20;
  private static final int SHOWN_LINES = 5;

  private final String file;
  private final String dialect;
  private final Map<Outcome, Long> counts = new EnumMap<>(Outcome.class);
  private final Map<Receipt, List<Long>> lines = new LinkedHashMap<>();

  ImportTally(String file, String dialect) {
    this.file = file;
    this.dialect = dialect;
  }

  void add(long line, Receipt receipt) {
    counts.merge(receipt.outcome(), 1L, Long::sum);
    if (receipt.reason() != null) {
      lines.computeIfAbsent(receipt, key -> new ArrayList<>()).add(line);
    }
  }

  /** Whether it had queries that might have counted, and none of them does. */
  boolean isFruitless() {
    return sum(Outcome.FILTERED, Outcome.UNFILTERED, Outcome.DUPLICATE) == 0
        && sum(Outcome.UNREADABLE, Outcome.OTHER_TABLES, Outcome.TOO_OLD) > 0;
  }

  private long sum(Outcome... outcomes) {
    return List.of(outcomes).stream().mapToLong(each -> counts.getOrDefault(each, 0L)).sum();
  }

  JsonNode json() {
    ObjectNode result =
        JsonNodeFactory.instance.objectNode().put("file", file).put("dialect", dialect);
    result
        .put("rows", sum(Outcome.values()))
        .put("recorded", sum(Outcome.FILTERED, Outcome.UNFILTERED));
    ObjectNode outcomes = result.putObject("outcomes");
    for (Outcome outcome : Outcome.values()) {
      outcomes.put(label(outcome), sum(outcome));
    }
    ArrayNode reasons = result.putArray("reasons");
    for (Map.Entry<Receipt, List<Long>> each : commonestReasons()) {
      ObjectNode reason = reasons.addObject().put("outcome", label(each.getKey().outcome()));
      reason.put("reason", each.getKey().reason()).put("count", each.getValue().size());
      firstLines(each.getValue()).forEach(reason.putArray("lines")::add);
    }
    return result;
  }

  void print(PrintWriter out) {
    out.printf(
        "%s: %s of %s queries recorded (dialect: %s)%n",
        TextTable.printable(file),
        TextTable.count(sum(Outcome.FILTERED, Outcome.UNFILTERED)),
        TextTable.count(sum(Outcome.values())),
        dialect);
    counts.forEach(
        (outcome, count) -> {
          out.printf("%9s  %s%n", TextTable.count(count), meaning(outcome));
          commonestReasons().stream()
              .filter(each -> each.getKey().outcome() == outcome)
              .forEach(
                  each ->
                      out.printf(
                          "%13s%s: %s%n",
                          "",
                          place(each.getValue()),
                          TextTable.printable(String.valueOf(each.getKey().reason()))));
        });
  }

  /** The unreadable come first, so that a long list of other tables cannot hide them. */
  private List<Map.Entry<Receipt, List<Long>>> commonestReasons() {
    return lines.entrySet().stream()
        .sorted(
            Comparator.comparing(
                    (Map.Entry<Receipt, List<Long>> each) ->
                        each.getKey().outcome() != Outcome.UNREADABLE)
                .thenComparing(each -> -each.getValue().size()))
        .limit(SHOWN_REASONS)
        .toList();
  }

  private static List<Long> firstLines(List<Long> all) {
    return all.stream().sorted().limit(SHOWN_LINES).toList();
  }

  private static String place(List<Long> all) {
    return (all.size() == 1 ? "line " : "lines ")
        + String.join(", ", firstLines(all).stream().map(String::valueOf).toList())
        + (all.size() > SHOWN_LINES
            ? " and " + TextTable.count(all.size() - SHOWN_LINES) + " more"
            : "");
  }

  private static String label(Outcome outcome) {
    return outcome.name().toLowerCase(Locale.ROOT);
  }

  private static String meaning(Outcome outcome) {
    return switch (outcome) {
      case FILTERED -> "recorded with a filter that can skip files";
      case UNFILTERED -> "recorded without one";
      case DUPLICATE -> "recorded before";
      case OWN -> "sent by the gateway, which has counted them";
      case UNSUCCESSFUL -> "failed, cancelled or unfinished";
      case TOO_OLD -> "too old to count for a layout; --as-new takes them all the same";
      case NO_READS -> "read no table";
      case OTHER_TABLES -> "read only tables outside the lake";
      case UNREADABLE -> "unreadable";
    };
  }
}
