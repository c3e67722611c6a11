package io.lakegate.sql.function;

import io.lakegate.sql.tree.Arguments;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.TextLimit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The text functions that are written in Java. */
final class TextFormat {
  private static final Pattern SPECIFIER =
      Pattern.compile("%(?:(\\d{1,4})\\$)?(-?)(\\d{0,4})(.?)", Pattern.DOTALL);

  private TextFormat() {}

  static @Nullable String format(Arguments call) {
    if (call.values().get(0) == null) {
      return null;
    }
    Matcher specifier = SPECIFIER.matcher(call.text(0));
    StringBuilder out = new StringBuilder();
    int index = 0;
    while (specifier.find()) {
      String text = "%";
      if (!specifier.group().equals("%%")) {
        index = specifier.group(1) == null ? index + 1 : Integer.parseInt(specifier.group(1));
        if (index == 0 || index >= call.count()) {
          throw Errors.invalidArgument("too few arguments for format()");
        }
        text = formatted(specifier.group(4), (String) call.values().get(index));
      }
      int width = specifier.group(3).isEmpty() ? 0 : Integer.parseInt(specifier.group(3));
      String padding = " ".repeat(Math.max(0, width - text.codePointCount(0, text.length())));
      TextLimit.check((long) out.length() + padding.length() + text.length());
      specifier.appendReplacement(
          out,
          Matcher.quoteReplacement(specifier.group(2).isEmpty() ? padding + text : text + padding));
    }
    return specifier.appendTail(out).toString();
  }

  private static String formatted(String type, @Nullable String value) {
    return switch (type) {
      case "s" -> value == null ? "" : value;
      case "L" ->
          value == null
              ? "NULL"
              : (value.contains("\\") ? "E'" : "'")
                  + value.replace("\\", "\\\\").replace("'", "''")
                  + "'";
      case "I" -> {
        if (value == null) {
          throw Errors.invalidArgument("null values cannot be formatted as an SQL identifier");
        }
        yield Identifiers.quoted(value);
      }
      default ->
          throw Errors.invalidArgument("unrecognized format() type specifier \"" + type + "\"");
    };
  }

  static String initcap(String text) {
    StringBuilder out = new StringBuilder();
    boolean inWord = false;
    for (int point : text.codePoints().toArray()) {
      out.appendCodePoint(inWord ? Character.toLowerCase(point) : Character.toUpperCase(point));
      inWord = Character.isLetterOrDigit(point);
    }
    return out.toString();
  }
}
