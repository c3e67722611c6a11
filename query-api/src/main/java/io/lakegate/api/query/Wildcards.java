package io.lakegate.api.query;

import java.util.Locale;

/** The patterns of guards and routing rules, in which {@code *} stands for any text. */
public final class Wildcards {
  private Wildcards() {}

  /** Case does not count. It never backtracks, so no pattern can make it slow. */
  public static boolean matches(String pattern, String text) {
    String[] parts = pattern.toLowerCase(Locale.ROOT).split("\\*", -1);
    String plain = text.toLowerCase(Locale.ROOT);
    if (parts.length == 1 || !plain.startsWith(parts[0])) {
      return parts.length == 1 && plain.equals(parts[0]);
    }
    int at = parts[0].length();
    for (int i = 1; i < parts.length - 1; i++) {
      at = plain.indexOf(parts[i], at);
      if (at < 0) {
        return false;
      }
      at += parts[i].length();
    }
    return plain.substring(at).endsWith(parts[parts.length - 1]);
  }
}
