package io.lakegate.routing;

import io.lakegate.api.query.Wildcards;

/** A pattern in which {@code *} stands for any text. Case does not count. */
public record Glob(String pattern) {
  boolean matches(String text) {
    return Wildcards.matches(pattern, text);
  }
}
