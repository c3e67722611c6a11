package io.lakegate.guard;

import io.lakegate.api.query.Wildcards;
import java.util.Locale;

/** A dotted name in which {@code *} stands for any text, dots included. Case does not count. */
public record NamePattern(String text) {
  public boolean matches(String name) {
    return Wildcards.matches(text, name);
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
