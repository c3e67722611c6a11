package io.lakegate.sql.function;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.DataType;
import io.lakegate.sql.tree.Arguments;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.TextLimit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The text functions that are written in Java. */
final class TextFormat {
  private static final Pattern SPECIFIER =
      Pattern.compile(
          "%(?:(\\d{1,9})\\$)?(-*)(\\d{0,9})(\\*(?:(\\d{1,9})\\$)?)?(.?)", Pattern.DOTALL);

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
      long width = specifier.group(3).isEmpty() ? 0 : Long.parseLong(specifier.group(3));
      if (!specifier.group().equals("%%")) {
        if (specifier.group(4) != null) {
          index = argument(call, specifier.group(5), index);
          Object given = call.values().get(index);
          width =
              given == null ? 0 : (Long) call.conversions().parse((String) given, DataType.INTEGER);
        }
        index = argument(call, specifier.group(1), index);
        text = formatted(specifier.group(6), (String) call.values().get(index));
      }
      long missing = Math.max(0, Math.abs(width) - text.codePointCount(0, text.length()));
      TextLimit.check(out.length() + missing + text.length());
      String padding = " ".repeat((int) missing);
      boolean left = width < 0 || !specifier.group(2).isEmpty();
      specifier.appendReplacement(
          out, Matcher.quoteReplacement(left ? text + padding : padding + text));
    }
    return specifier.appendTail(out).toString();
  }

  /** The argument at a written position, or else the one after the last. */
  private static int argument(Arguments call, @Nullable String position, int last) {
    int index = position == null ? last + 1 : Integer.parseInt(position);
    if (index == 0 || index >= call.count()) {
      throw Errors.invalidArgument("too few arguments for format()");
    }
    return index;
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
          throw new GatewayException(
              ErrorCode.NULL_NOT_ALLOWED, "null values cannot be formatted as an SQL identifier");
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
