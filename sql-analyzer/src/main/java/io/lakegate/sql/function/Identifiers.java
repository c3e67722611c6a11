package io.lakegate.sql.function;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Names as they are written inside strings, such as {@code 'shop."Orders"'}. */
public final class Identifiers {
  private static final Pattern PART =
      Pattern.compile("\\G\\s*+(?:\"((?:[^\"]++|\"\")++)\"|([^\\s.\"]++))\\s*+(?:\\.(?!\\s*$)|$)");

  private Identifiers() {}

  public static String quoted(String name) {
    return TextFormat.identifier(name);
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
