package io.lakegate.sql.function;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.sql.value.Errors;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Translates PostgreSQL's patterns into the forms that engines share. */
public final class Patterns {
  private static final String WORD = "\\p{L}\\p{Nd}_";
  private static final String SPACE = " \\t\\n\\x0B\\f\\r";
  private static final Map<String, String> CLASSES =
      Map.of(
          "alpha",
          "\\p{L}",
          "alnum",
          "\\p{L}\\p{Nd}",
          "digit",
          "0-9",
          "upper",
          "\\p{Lu}",
          "lower",
          "\\p{Ll}",
          "space",
          SPACE,
          "blank",
          " \\t",
          "xdigit",
          "0-9A-Fa-f",
          "word",
          WORD,
          "punct",
          "\\p{P}\\p{S}");

  private Patterns() {}

  /** A regular expression for both RE2 and Joni, and how many groups it captures. */
  record Regex(String pattern, int groups) {}

  /** A {@code LIKE} pattern whose escape is a backslash, used only where one is needed. */
  public static String like(String pattern, String escape) {
    if (escape.length() > 1) {
      throw new GatewayException(ErrorCode.INVALID_ESCAPE_SEQUENCE, "invalid escape string")
          .withHint("Escape string must be empty or one character.");
    }
    StringBuilder out = new StringBuilder();
    int at = 0;
    while (at < pattern.length()) {
      boolean escaped = !escape.isEmpty() && pattern.startsWith(escape, at);
      at += escaped ? 1 : 0;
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

  /** The regular expression, in PostgreSQL's syntax, for a {@code SIMILAR TO} pattern. */
  static String similar(String pattern, String escape) {
    StringBuilder out = new StringBuilder("^(?:");
    boolean inBrackets = false;
    int at = 0;
    while (at < pattern.length()) {
      char c = pattern.charAt(at++);
      if (escape.equals(String.valueOf(c)) && at < pattern.length()) {
        out.append('\\').append(pattern.charAt(at++));
      } else if (inBrackets) {
        out.append(c == '\\' ? "\\\\" : c);
        inBrackets = c != ']';
      } else {
        out.append(
            c == '%'
                ? ".*"
                : c == '_'
                    ? "."
                    : c == '(' ? "(?:" : "\\.^$".indexOf(c) >= 0 ? "\\" + c : String.valueOf(c));
        inBrackets = c == '[';
      }
    }
    return out.append(")$").toString();
  }

  static Regex regex(String pattern, String flags) {
    if (pattern.startsWith("(?i)")) {
      return regex(pattern.substring(4), flags + "i");
    }
    if (!flags.matches("[gicsnm]*")) {
      throw Errors.invalidArgument(
          "invalid or unsupported regular expression option in \"" + flags + "\"");
    }
    boolean byLine =
        Math.max(flags.lastIndexOf('n'), flags.lastIndexOf('m')) > flags.lastIndexOf('s');
    StringBuilder out =
        new StringBuilder("(?")
            .append(flags.lastIndexOf('i') > flags.lastIndexOf('c') ? "i" : "")
            .append(byLine ? "m)" : "s)");
    int at = 0;
    while (at < pattern.length()) {
      char c = pattern.charAt(at++);
      if (c == '\\') {
        out.append(escape(pattern, at++, false));
      } else if (c == '[') {
        at = brackets(pattern, at, out);
      } else if (c == '(' && pattern.startsWith("?", at) && !pattern.startsWith("?:", at)) {
        throw Errors.unsupported(
            "look-around and embedded options are not supported in regular expressions");
      } else if (c == '{' && (at == pattern.length() || !Character.isDigit(pattern.charAt(at)))) {
        out.append("\\{");
      } else {
        out.append(c == '$' && !byLine ? "\\z" : String.valueOf(c));
      }
    }
    try {
      return new Regex(out.toString(), Pattern.compile(out.toString()).matcher("").groupCount());
    } catch (PatternSyntaxException e) {
      throw invalid(e.getDescription());
    }
  }

  private static int brackets(String pattern, int start, StringBuilder out) {
    int first = start + (pattern.startsWith("^", start) ? 1 : 0);
    out.append(first > start ? "[^" : "[");
    int at = first;
    while (at == first || !pattern.startsWith("]", at)) {
      if (at >= pattern.length()) {
        throw invalid("brackets [] not balanced");
      }
      char c = pattern.charAt(at++);
      int classEnd = c == '[' && pattern.startsWith(":", at) ? pattern.indexOf(":]", at + 1) : -1;
      if (classEnd >= 0) {
        String name = pattern.substring(at + 1, classEnd);
        out.append(
            Optional.ofNullable(CLASSES.get(name))
                .orElseThrow(
                    () -> Errors.unsupported("the character class " + name + " is not supported")));
        at = classEnd + 2;
      } else {
        out.append(
            c == '\\'
                ? escape(pattern, at++, true)
                : "[]&".indexOf(c) >= 0 ? "\\" + c : String.valueOf(c));
      }
    }
    out.append(']');
    return at + 1;
  }

  private static String escape(String pattern, int at, boolean inBrackets) {
    if (at >= pattern.length()) {
      throw invalid("invalid escape \\ sequence");
    }
    char c = pattern.charAt(at);
    String members =
        switch (Character.toLowerCase(c)) {
          case 'd' -> "0-9";
          case 's' -> SPACE;
          case 'w' -> WORD;
          default -> "";
        };
    if (!members.isEmpty()) {
      boolean negated = Character.isUpperCase(c);
      return inBrackets ? (negated ? "\\" + c : members) : (negated ? "[^" : "[") + members + "]";
    }
    return switch (c) {
      case 'y', 'm', 'M' -> "\\b";
      case 'Y' -> "\\B";
      case 'Z' -> "\\z";
      case 'b' -> "\\x08";
      case 'A', 'n', 'r', 't', 'f', 'x' -> "\\" + c;
      default -> {
        if (Character.isLetterOrDigit(c)) {
          throw Errors.unsupported("\\" + c + " is not supported in regular expressions");
        }
        yield c < 0x80 ? "\\" + c : String.valueOf(c);
      }
    };
  }

  /**
   * Rewrites the replacement of {@code regexp_replace}.
   *
   * @param group spells a reference to a group; 0 is the whole match
   * @param special the characters that the engine wants escaped
   */
  static String replacement(String text, int groups, IntFunction<String> group, String special) {
    StringBuilder out = new StringBuilder();
    int at = 0;
    while (at < text.length()) {
      char c = text.charAt(at++);
      int number = c == '\\' && at < text.length() ? "&123456789".indexOf(text.charAt(at)) : -1;
      if (number >= 0) {
        out.append(number <= groups ? group.apply(number) : "");
        at++;
      } else {
        out.append(special.indexOf(c) >= 0 ? "\\" : "").append(c);
        at += c == '\\' && text.startsWith("\\", at) ? 1 : 0;
      }
    }
    return out.toString();
  }

  private static GatewayException invalid(String why) {
    return new GatewayException(
        ErrorCode.INVALID_REGULAR_EXPRESSION, "invalid regular expression: " + why);
  }
}
