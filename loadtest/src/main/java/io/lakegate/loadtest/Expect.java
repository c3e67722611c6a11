package io.lakegate.loadtest;

import com.google.errorprone.annotations.FormatMethod;

/** Ends a fault run at its first broken promise. */
final class Expect {
  private Expect() {}

  @FormatMethod
  static void that(boolean holds, String otherwise, Object... values) {
    if (!holds) {
      throw new IllegalStateException(String.format(otherwise, values));
    }
  }
}
