package io.lakegate.sql.mysql.function;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.sql.value.Errors;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** A regular expression as ICU reads it, which Java's nearly does. */
record MysqlRegex(String written, String flags, Pattern pattern) {
  private static final int MAX_CACHED = 1000;
  private static final Map<List<String>, MysqlRegex> CACHE = new ConcurrentHashMap<>();

  /** How often one call may look at a character, beyond a few passes over its text. */
  private static final long MAX_STEPS = 20_000_000;

  private static final Pattern PART = Pattern.compile("(?s)\\\\.|\\[:\\^?\\w+:]|--|.");
  private static final Map<String, String> CLASSES =
      Map.of(
          "alpha",
          "a-zA-Z",
          "digit",
          "0-9",
          "alnum",
          "a-zA-Z0-9",
          "upper",
          "A-Z",
          "lower",
          "a-z",
          "space",
          "\\s",
          "xdigit",
          "0-9a-fA-F");

  // The forms that mean the same to every engine: an atom, with perhaps a count, or structure.
  private static final String ESCAPE = "\\\\[dDwWsStn\\p{Punct} ]";
  private static final String SET =
      "\\[\\^?(?:"
          + ESCAPE
          + "|\\[:(?:"
          + String.join("|", CLASSES.keySet())
          + "):]|[^\\[\\]\\\\&:])++]";
  private static final String COUNT = "(?:(?:[*+?]|\\{\\d\\d?(?:,\\d{0,2})?})\\??)?+";
  private static final Pattern PORTABLE =
      Pattern.compile(
          "(?:(?:"
              + ESCAPE
              + "|"
              + SET
              + "|[^\\\\\\[\\](){}*+?|^$]|\\))"
              + COUNT
              + "|\\((?:\\?:)?|[|^$]|\\\\[bB])*+");

  static MysqlRegex of(String written, String flags) {
    if (CACHE.size() > MAX_CACHED) {
      CACHE.clear();
    }
    return CACHE.computeIfAbsent(List.of(written, flags), key -> compiled(written, flags));
  }

  private static MysqlRegex compiled(String written, String asked) {
    if (!asked.matches("[cimnu]*")) {
      throw Errors.invalidArgument("a match type holds only the letters c, i, m, n and u");
    }
    String flags =
        (asked.lastIndexOf('i') > asked.lastIndexOf('c') ? "i" : "")
            + (asked.contains("m") ? "m" : "")
            + (asked.contains("n") ? "s" : "")
            + (asked.contains("u") ? "d" : "");
    try {
      if (written.isEmpty()) {
        throw new PatternSyntaxException("it is empty", written, 0);
      }
      return new MysqlRegex(
          written,
          flags,
          Pattern.compile(
              "(?U"
                  + flags
                  + ")"
                  + respelt(
                      written,
                      name ->
                          "\\p{"
                              + (name.equals("xdigit")
                                  ? "XDigit"
                                  : Character.toUpperCase(name.charAt(0)) + name.substring(1))
                              + "}")));
    } catch (PatternSyntaxException e) {
      throw new GatewayException(
          ErrorCode.INVALID_REGULAR_EXPRESSION,
          "Invalid regular expression: " + e.getDescription(),
          e);
    }
  }

  /** With each class such as {@code [:alpha:]} in another spelling. */
  private static String respelt(String written, UnaryOperator<String> namedClass) {
    int[] depth = {0};
    return PART.matcher(written)
        .replaceAll(
            found -> {
              String part = found.group();
              depth[0] = Math.max(0, depth[0] + (part.equals("[") ? 1 : part.equals("]") ? -1 : 0));
              if ((part.equals("--") && depth[0] > 0) || part.startsWith("[:^")) {
                throw Errors.unsupported(part + " is not supported in a regular expression's set");
              }
              return Matcher.quoteReplacement(
                  part.startsWith("[:")
                      ? namedClass.apply(part.substring(2, part.length() - 2))
                      : part);
            });
  }

  /** The pattern for an engine, if it has only forms that they all share. */
  Optional<String> portable() {
    return PORTABLE.matcher(written).matches()
            && !flags.matches(".*[md].*")
            && (flags.isEmpty() || written.matches("\\p{ASCII}*"))
        ? Optional.of(
            (flags.isEmpty() ? "" : "(?" + flags + ")")
                + respelt(written, name -> CLASSES.getOrDefault(name, "")))
        : Optional.empty();
  }

  /**
   * A pattern that finds the characters at which an engine would part from ICU, if there are any.
   */
  Optional<String> unportableText() {
    if (flags.contains("i") || written.matches("(?s).*(\\\\[dDwWsSbB]|\\[:).*")) {
      return Optional.of(
          written.contains("$") || written.contains(".") ? "[^\\t -~]" : "[^\\t\\n\\r -~]");
    }
    return written.contains("$") || written.contains(".")
        ? Optional.of("[\\n\\r\u0085\u2028\u2029]")
        : Optional.empty();
  }

  /** Engines step past an empty match in different ways. */
  boolean mayMatchNothing() {
    return pattern.matcher("").find() || written.matches("(?s).*\\\\[bB].*");
  }

  /** Runs a search that starts at an index of the text, within limits. */
  <T extends @Nullable Object> T search(String text, int start, Function<Matcher, T> search) {
    try {
      return search.apply(pattern.matcher(new Metered(text)).region(start, text.length()));
    } catch (StackOverflowError e) {
      throw tooCostly();
    }
  }

  private static GatewayException tooCostly() {
    return new GatewayException(
        ErrorCode.LIMIT_EXCEEDED, "the regular expression backtracks too much on this text");
  }

  /** Ends a match that would not end by itself, since a cancel cannot. */
  private static final class Metered implements CharSequence {
    private final String text;
    private long left;

    Metered(String text) {
      this.text = text;
      this.left = MAX_STEPS + 10L * text.length();
    }

    @Override
    public char charAt(int index) {
      if (--left < 0) {
        throw tooCostly();
      }
      return text.charAt(index);
    }

    @Override
    public int length() {
      return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return text.subSequence(start, end);
    }

    @Override
    public String toString() {
      return text;
    }
  }
}
