package io.lakegate.guard;

import java.util.Locale;

/** A dotted name in which {@code *} stands for any text, dots included. Case does not count. */
public record NamePattern(String text) {
  public boolean matches(String name) {
    String[] parts = lower(text).split("\\*", -1);
    String rest = lower(name);
    if (parts.length == 1 || !rest.startsWith(parts[0])) {
      return parts.length == 1 && rest.equals(parts[0]);
    }
    int at = parts[0].length();
    for (int i = 1; i < parts.length - 1; i++) {
      at = rest.indexOf(parts[i], at);
      if (at < 0) {
        return false;
      }
      at += parts[i].length();
    }
    return rest.substring(at).endsWith(parts[parts.length - 1]);
  }

  /** Whether some name with this beginning matches. */
  public boolean matchesSomeUnder(String prefix) {
    int star = text.indexOf('*');
    String head = lower(star < 0 ? text : text.substring(0, star));
    return head.startsWith(lower(prefix)) || (star >= 0 && lower(prefix).startsWith(head));
  }

  boolean matchesAllUnder(String prefix) {
    return text.endsWith("*") && matches(prefix);
  }

  private static String lower(String text) {
    return text.toLowerCase(Locale.ROOT);
  }

  @Override
  public String toString() {
    return text;
  }
}
