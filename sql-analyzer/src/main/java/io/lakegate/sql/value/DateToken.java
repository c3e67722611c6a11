package io.lakegate.sql.value;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A piece of the text of a date or a time, in lower case. */
record DateToken(Kind kind, String text) {
  enum Kind {
    TIME("\\d+:[\\d:.]*"),
    /** Several fields with a mark between them, or the name of a zone. */
    DATE(
        "\\d+([-/.])\\d+\\1(?:\\d|\\1)*|\\d+[-/]\\d+|\\d+([-/.])(?!\\d)(?:[a-z\\d]|\\2)*|[a-z]++[-/.+\\d][-+/_.:a-z\\d]*"),
    NUMBER("\\d+(?:\\.\\d+)?|\\.\\d*"),
    OFFSET("[+-]\\s*\\d[\\d:.-]*"),
    WORD("(?:[+-]\\s*)?[a-z]+");

    private final Pattern form;

    Kind(String form) {
      this.form = Pattern.compile(form);
    }
  }

  private static final Pattern JOINED_WORD = Pattern.compile("([a-z]+)[+\\d].*");

  /** Empty if a character belongs to no piece. A keyword ends where a number follows it. */
  static Optional<List<DateToken>> of(String text, Predicate<String> isKeyword) {
    List<DateToken> tokens = new ArrayList<>();
    int at = 0;
    while (at < text.length()) {
      Optional<DateToken> next = startingAt(text, at, isKeyword);
      char c = text.charAt(at);
      if (next.isEmpty()
          && (c > '~' || c == '+' || c == '-' || (c < ' ' && !Character.isWhitespace(c)))) {
        return Optional.empty();
      }
      next.ifPresent(token -> tokens.add(new DateToken(token.kind, token.text.replace(" ", ""))));
      at += next.map(token -> token.text.length()).orElse(1);
    }
    return Optional.of(tokens);
  }

  private static Optional<DateToken> startingAt(String text, int at, Predicate<String> isKeyword) {
    for (Kind kind : Kind.values()) {
      Matcher found = kind.form.matcher(text).region(at, text.length());
      if (found.lookingAt()) {
        Matcher joined = JOINED_WORD.matcher(found.group());
        return Optional.of(
            joined.matches() && isKeyword.test(joined.group(1))
                ? new DateToken(Kind.WORD, joined.group(1))
                : new DateToken(kind, found.group()));
      }
    }
    return Optional.empty();
  }

  boolean startsWithDigit() {
    return Character.isDigit(text.charAt(0));
  }
}
