package io.lakegate.sql.function;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.sql.value.TextLimit;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Translates PostgreSQL's patterns into the forms that engines share. */
public final class Patterns {
  private Patterns() {}

  /** A {@code LIKE} pattern whose escape is a backslash, used only where one is needed. */
  public static String like(String pattern, String escape) {
    checkEscape(escape);
    StringBuilder out = new StringBuilder();
    int at = 0;
    while (at < pattern.length()) {
      boolean escaped = !escape.isEmpty() && pattern.startsWith(escape, at);
      at += escaped ? escape.length() : 0;
      if (at == pattern.length()) {
        throw new GatewayException(
            ErrorCode.INVALID_ESCAPE_SEQUENCE, "LIKE pattern must not end with escape character");
      }
      char c = pattern.charAt(at++);
      out.append(c == '\\' || (escaped && (c == '%' || c == '_')) ? "\\" : "").append(c);
    }
    return out.toString();
  }

  /** The text that everything matching a pattern from {@link #like} starts with. */
  public static String likePrefix(String pattern) {
    StringBuilder prefix = new StringBuilder();
    int at = 0;
    while (at < pattern.length() && "%_".indexOf(pattern.charAt(at)) < 0) {
      at += pattern.charAt(at) == '\\' ? 1 : 0;
      prefix.append(pattern.charAt(at++));
    }
    return prefix.toString();
  }

  /**
   * The regular expression, in PostgreSQL's syntax, for a {@code SIMILAR TO} pattern. Two escaped
   * double quotes enclose the part that {@code substring} gives.
   */
  static String similar(String pattern, String escape) {
    checkEscape(escape);
    StringBuilder out = new StringBuilder("^(?:");
    int brackets = 0;
    int firstMember = -1;
    int quotes = 0;
    int at = 0;
    while (at < pattern.length()) {
      if (!escape.isEmpty() && pattern.startsWith(escape, at)) {
        at += escape.length();
        if (brackets == 0 && pattern.startsWith("\"", at)) {
          out.append(separator(quotes++));
        } else if (at < pattern.length()) {
          out.append('\\').append(pattern.charAt(at));
        }
        at++;
        continue;
      }
      char c = pattern.charAt(at++);
      if (brackets > 0) {
        out.append(c == '\\' ? "\\\\" : c);
        brackets += c == '[' ? 1 : c == ']' && at - 1 > firstMember ? -1 : 0;
      } else if (c == '[') {
        out.append(c);
        brackets = 1;
        firstMember = at + (pattern.startsWith("^", at) ? 1 : 0);
      } else {
        out.append(
            switch (c) {
              case '%' -> ".*";
              case '_' -> ".";
              case '(' -> "(?:";
              case '\\', '.', '^', '$' -> "\\" + c;
              default -> String.valueOf(c);
            });
      }
    }
    return out.append(")$").toString();
  }

  /** The part before the quotes takes as little as it can, and that between them as much. */
  private static String separator(int before) {
    if (before > 1) {
      throw new GatewayException(
          ErrorCode.INVALID_USE_OF_ESCAPE,
          "SQL regular expression may not contain more than two escape-double-quote separators");
    }
    return before == 0 ? "){1,1}?(" : "){1,1}(?:";
  }

  private static void checkEscape(String escape) {
    if (escape.codePointCount(0, escape.length()) > 1) {
      throw new GatewayException(ErrorCode.INVALID_ESCAPE_SEQUENCE, "invalid escape string")
          .withHint("Escape string must be empty or one character.");
    }
  }

  /**
   * Rewrites the replacement of {@code regexp_replace}.
   *
   * @param group spells a reference to a group, or gives its text; 0 is the whole match
   * @param special the characters that the engine wants escaped
   */
  static String replacement(
      String text, int groups, IntFunction<@Nullable String> group, String special) {
    StringBuilder out = new StringBuilder();
    int at = 0;
    while (at < text.length()) {
      char c = text.charAt(at++);
      int number = c == '\\' && at < text.length() ? "&123456789".indexOf(text.charAt(at)) : -1;
      if (number >= 0) {
        out.append(Objects.requireNonNullElse(number <= groups ? group.apply(number) : "", ""));
        TextLimit.check(out.length());
        at++;
      } else {
        out.append(special.indexOf(c) >= 0 ? "\\" : "").append(c);
        at += c == '\\' && text.startsWith("\\", at) ? 1 : 0;
      }
    }
    return out.toString();
  }
}
