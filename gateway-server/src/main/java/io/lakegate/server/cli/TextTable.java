package io.lakegate.server.cli;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Prints JSON objects as aligned columns. */
final class TextTable {
  /** Names and SQL come from other users, and must not be able to steer a terminal. */
  private static final Pattern CONTROLS =
      Pattern.compile("[\\p{Cc}\\u202A-\\u202E\\u2066-\\u2069]+");

  private static final Pattern WIDE =
      Pattern.compile(
          "[\\p{IsHan}\\p{IsHiragana}\\p{IsKatakana}\\p{IsHangul}\\uFF01-\\uFF60\\x{1F300}-\\x{1FAFF}]");
  private static final Pattern MARK = Pattern.compile("\\p{Mn}");
  private static final List<String> SIZES = List.of("B", "KB", "MB", "GB", "TB", "PB");

  private final List<Column> columns = new ArrayList<>();

  private record Column(String title, boolean right, Function<JsonNode, String> cell) {}

  TextTable text(String title, String field) {
    return left(title, row -> row.path(field).asText(""));
  }

  TextTable count(String title, String field) {
    return right(title, row -> row.hasNonNull(field) ? count(row.get(field).asLong()) : "");
  }

  TextTable size(String title, String field) {
    return right(title, row -> row.hasNonNull(field) ? size(row.get(field).asLong()) : "");
  }

  TextTable left(String title, Function<JsonNode, String> cell) {
    columns.add(new Column(title, false, cell));
    return this;
  }

  TextTable right(String title, Function<JsonNode, String> cell) {
    columns.add(new Column(title, true, cell));
    return this;
  }

  void print(Iterable<JsonNode> rows, PrintWriter out) {
    List<List<String>> lines = new ArrayList<>();
    lines.add(columns.stream().map(Column::title).toList());
    for (JsonNode row : rows) {
      lines.add(columns.stream().map(column -> printable(column.cell().apply(row))).toList());
    }
    int[] widths =
        IntStream.range(0, columns.size())
            .map(i -> lines.stream().mapToInt(line -> width(line.get(i))).max().orElse(0))
            .toArray();
    for (List<String> line : lines) {
      StringBuilder text = new StringBuilder();
      for (int i = 0; i < widths.length; i++) {
        String padding = " ".repeat(widths[i] - width(line.get(i)));
        text.append(columns.get(i).right() ? padding + line.get(i) : line.get(i) + padding);
        text.append("  ");
      }
      out.println(text.toString().stripTrailing());
    }
  }

  static String printable(String text) {
    return CONTROLS.matcher(text).replaceAll(" ");
  }

  static String count(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  static String size(long bytes) {
    int unit = 0;
    double value = bytes;
    while (value >= 1024 && unit < SIZES.size() - 1) {
      value /= 1024;
      unit++;
    }
    return String.format(Locale.ROOT, unit == 0 ? "%.0f %s" : "%.1f %s", value, SIZES.get(unit));
  }

  private static int width(String text) {
    return (int)
        (text.codePointCount(0, text.length())
            + WIDE.matcher(text).results().count()
            - MARK.matcher(text).results().count());
  }
}
