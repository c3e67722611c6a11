package io.lakegate.server.config;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * Parsers of single values. Each throws {@link IllegalArgumentException} with the problem, to which
 * a {@link Section} adds the place. {@link Units} has those of sizes and times.
 */
final class Values {
  private Values() {}

  static <E extends Enum<E>> E constant(Class<E> type, String text) {
    List<String> labels = Stream.of(type.getEnumConstants()).map(Values::label).toList();
    int index = labels.indexOf(text.strip().toLowerCase(Locale.ROOT));
    if (index < 0) {
      throw new IllegalArgumentException(
          "\"" + text + "\" is not one of: " + String.join(", ", labels));
    }
    return type.getEnumConstants()[index];
  }

  static String label(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  static String definedName(String name, String kind, List<String> defined) {
    if (!defined.contains(name)) {
      throw new IllegalArgumentException(
          "there is no %s \"%s\"".formatted(kind, name)
              + (defined.isEmpty() ? "" : "; choose from: " + String.join(", ", defined)));
    }
    return name;
  }

  static String notBlank(String text) {
    if (text.isBlank()) {
      throw new IllegalArgumentException("the value is empty");
    }
    return text.strip();
  }

  static boolean parseFlag(String text) {
    return switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on" -> true;
      case "false", "no", "off" -> false;
      default -> throw new IllegalArgumentException("\"" + text + "\" is neither true nor false");
    };
  }

  static int parseInteger(String text, int min, int max) {
    String digits = text.strip();
    if (!digits.matches("\\d{1,18}")
        || Long.parseLong(digits) < min
        || Long.parseLong(digits) > max) {
      throw new IllegalArgumentException(
          "\"" + text + "\" is not a whole number from " + min + " to " + max);
    }
    return Integer.parseInt(digits);
  }
}
