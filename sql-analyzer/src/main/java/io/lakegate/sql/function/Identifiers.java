package io.lakegate.sql.function;

import io.lakegate.api.table.Quoting;
import io.lakegate.sql.parse.SqlParser;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Names as they are written inside strings, such as {@code 'shop."Orders"'}. */
public final class Identifiers {
  private static final Pattern PART =
      Pattern.compile("\\G\\s*+(?:\"((?:[^\"]++|\"\")++)\"|([^\\s.\"]++))\\s*+(?:\\.(?!\\s*$)|$)");

  private static final Pattern PLAIN_NAME = Pattern.compile("[a-z_][a-z0-9_]*");

  private Identifiers() {}

  /** A name as it must be written in a statement. */
  public static String quoted(String name) {
    return PLAIN_NAME.matcher(name).matches() && !SqlParser.isReserved(name)
        ? name
        : Quoting.identifier(name);
  }

  /** PostgreSQL's keywords in order, each with whether it is reserved. */
  public static Stream<Map.Entry<String, Boolean>> keywords() {
    return SqlParser.keywords().stream().map(word -> Map.entry(word, SqlParser.isReserved(word)));
  }

  /** The parts between the dots; none if the text is no name. */
  public static List<String> parse(String text) {
    List<String> parts = new ArrayList<>();
    Matcher part = PART.matcher(text);
    int end = 0;
    while (part.find()) {
      parts.add(
          part.group(1) == null ? folded(part.group(2)) : part.group(1).replace("\"\"", "\""));
      end = part.end();
    }
    return end == text.length() ? parts : List.of();
  }

  private static String folded(String word) {
    StringBuilder lower = new StringBuilder();
    word.chars().forEach(c -> lower.append((char) (c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c)));
    return lower.toString();
  }
}
