package io.lakegate.sql.regex;

import io.lakegate.sql.value.Errors;

/** What the flags, or the letters in a leading {@code (?...)}, ask of a pattern. */
final class Options {
  boolean anyCase;
  boolean anchorsAtLines;
  boolean stopsAtLines;
  boolean ignoresSpace;
  boolean literal;

  /** False if the letter is no option. */
  boolean set(int letter) {
    switch (letter) {
      case 'i', 'c' -> anyCase = letter == 'i';
      case 'x', 't' -> ignoresSpace = letter == 'x';
      case 'q' -> literal = true;
      case 'm', 'n', 'p', 'w', 's' -> {
        anchorsAtLines = letter != 's' && letter != 'p';
        stopsAtLines = letter != 's' && letter != 'w';
      }
      case 'b', 'e' ->
          throw Errors.unsupported(
              "the regular expression option " + (char) letter + " is not supported");
      default -> {
        return false;
      }
    }
    return true;
  }
}
