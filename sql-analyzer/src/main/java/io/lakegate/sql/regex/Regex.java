package io.lakegate.sql.regex;

import io.lakegate.sql.value.Errors;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** A regular expression in PostgreSQL's syntax. Thread-safe. */
public final class Regex {
  private static final int MAX_LENGTH = 100_000;

  /** Sharing out a match recurses once for each piece. */
  private static final int MAX_PIECES = 1000;

  private static final int MAX_KEPT = 500;
  private static final int MAX_KEPT_LENGTH = 2000;
  private static final Map<List<String>, Regex> KEPT = new ConcurrentHashMap<>();
  private static volatile Map.Entry<List<String>, Regex> lastLong =
      Map.entry(List.of("", ""), new Regex("", ""));

  private final Node root;
  private final int groups;
  private final boolean anyCase;
  private final Split split;

  private Regex(String pattern, String flags) {
    Options options = new Options();
    for (int flag : flags.codePoints().toArray()) {
      if (flag != 'g' && !options.set(flag)) {
        throw Errors.invalidArgument(
            "invalid regular expression option: \"" + Character.toString(flag) + "\"");
      }
    }
    if (pattern.length() > MAX_LENGTH
        || pattern.chars().filter(c -> "(?".indexOf(c) >= 0).count() > MAX_PIECES) {
      throw RegexParser.invalid("regular expression is too complex");
    }
    RegexParser parser = new RegexParser(pattern, options);
    root = parser.read();
    groups = parser.groups();
    anyCase = options.anyCase;
    split = Split.of(root);
  }

  /** The flag {@code g} is left to the caller. Each row of a query may ask again. */
  public static Regex of(String pattern, String flags) {
    List<String> key = List.of(pattern, flags);
    if (pattern.length() + flags.length() > MAX_KEPT_LENGTH) {
      Map.Entry<List<String>, Regex> last = lastLong;
      if (!last.getKey().equals(key)) {
        last = Map.entry(key, new Regex(pattern, flags));
        lastLong = last;
      }
      return last.getValue();
    }
    if (KEPT.size() > MAX_KEPT) {
      KEPT.clear();
    }
    return KEPT.computeIfAbsent(key, unused -> new Regex(pattern, flags));
  }

  public int groups() {
    return groups;
  }

  /** The matches that start at or after a place, counted in code points from 0. */
  public Search in(String text, int from) {
    return new Search(this, text, from);
  }

  /** An engine's pattern that matches the same texts, if it has one. */
  public Optional<String> speltFor(Spelling library) {
    return library.of(root);
  }

  /** Whether an engine's pattern also picks the same match, and the same groups in it. */
  public boolean enginesPickAlike() {
    return Ambiguity.isHarmless(root);
  }

  public boolean mayBeEmpty() {
    return root.mayBeEmpty();
  }

  public boolean isAboutWords() {
    return root.has(part -> part instanceof Node.Anchor anchor && anchor.isAboutWords());
  }

  /** Whether a match can depend on the text before it. */
  public boolean looksBack() {
    return root.has(
        part ->
            part instanceof Node.Look
                || (part instanceof Node.Anchor
                    && part != Node.Anchor.TEXT_END
                    && part != Node.Anchor.LINE_END));
  }

  Node root() {
    return root;
  }

  Split split() {
    return split;
  }

  boolean anyCase() {
    return anyCase;
  }
}
