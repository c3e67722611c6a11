package io.lakegate.server.config;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Finds what a mistyped word was meant to be. */
public final class Spelling {
  private Spelling() {}

  public static <T> List<T> nearestFirst(String word, List<T> choices, Function<T, String> name) {
    String typed = word.toLowerCase(Locale.ROOT);
    return choices.stream()
        .map(each -> Map.entry(distance(typed, name.apply(each).toLowerCase(Locale.ROOT)), each))
        .sorted(Map.Entry.comparingByKey())
        .map(Map.Entry::getValue)
        .toList();
  }

  /** The nearest choice, if it is near enough to have been meant. */
  static Optional<String> meant(String word, List<String> choices) {
    int slips = Math.max(2, word.length() / 3);
    return nearestFirst(word, choices, choice -> choice).stream()
        .findFirst()
        .filter(
            choice ->
                distance(word.toLowerCase(Locale.ROOT), choice.toLowerCase(Locale.ROOT)) <= slips);
  }

  /** Levenshtein's distance, except that a word inside another is close to it. */
  private static int distance(String typed, String choice) {
    if (typed.contains(choice) || choice.contains(typed)) {
      return Math.min(2, Math.abs(typed.length() - choice.length()));
    }
    int[] previous = IntStream.rangeClosed(0, choice.length()).toArray();
    for (int i = 0; i < typed.length(); i++) {
      int[] row = new int[previous.length];
      row[0] = i + 1;
      for (int j = 0; j < choice.length(); j++) {
        int replace = previous[j] + (typed.charAt(i) == choice.charAt(j) ? 0 : 1);
        row[j + 1] = Math.min(replace, Math.min(previous[j + 1], row[j]) + 1);
      }
      previous = row;
    }
    return previous[choice.length()];
  }
}
