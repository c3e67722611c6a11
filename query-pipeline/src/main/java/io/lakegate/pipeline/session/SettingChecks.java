package io.lakegate.pipeline.session;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.sql.analyzer.SqlAnalyzer;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The checks on settings' values. A value that the gateway would not honour is refused. */
final class SettingChecks {
  static final String REPEATABLE_READ = "repeatable read";

  private static final Pattern TIME =
      Pattern.compile("\\s*(\\d{1,12}(?:\\.\\d{1,9})?)\\s*(us|ms|s|min|h|d)?\\s*");
  private static final int MAX_APPLICATION_NAME = 63;

  private SettingChecks() {}

  static Setting.Check fixed() {
    return (name, value) -> {
      throw new GatewayException(
          ErrorCode.CANT_CHANGE_PARAMETER, "parameter \"" + name + "\" cannot be changed");
    };
  }

  static Setting.Check oneOf(String... supported) {
    return (name, value) ->
        Stream.of(supported)
            .filter(value::equalsIgnoreCase)
            .findFirst()
            .orElseThrow(() -> invalid(name, value, String.join(", ", supported)));
  }

  static String flag(String name, String value) {
    return switch (value.toLowerCase(Locale.ROOT)) {
      case "on", "true", "t", "yes", "y", "1" -> "on";
      case "off", "false", "f", "no", "n", "0" -> "off";
      default -> throw invalid(name, value, "on, off");
    };
  }

  static Setting.Check onlyFlag(String supported) {
    return (name, value) -> oneOf(supported).canonical(name, flag(name, value));
  }

  /** SQL_ASCII asks for no conversion, so such a client gets UTF-8 as well. */
  static String encoding(String name, String value) {
    return switch (value.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "")) {
      case "utf8", "unicode" -> "UTF8";
      case "sqlascii" -> "SQL_ASCII";
      default -> throw invalid(name, value, "UTF8, SQL_ASCII");
    };
  }

  static String dateStyle(String name, String value) {
    Set<String> supported = Set.of("iso", "mdy", "us", "noneuro", "noneuropean", "default");
    if (!supported.containsAll(List.of(value.toLowerCase(Locale.ROOT).strip().split("[\\s,]+")))) {
      throw invalid(name, value, "ISO, MDY");
    }
    return "ISO, MDY";
  }

  static String timeZone(String name, String value) {
    ZoneId zone = SqlAnalyzer.timeZone(value);
    // Drivers read the reported name back, and know a region only in its proper case.
    return zone.getId().equalsIgnoreCase(value) && !(zone instanceof ZoneOffset)
        ? zone.getId()
        : value;
  }

  static String applicationName(String name, String value) {
    String printable = value.replaceAll("\\p{Cntrl}", "?");
    return printable.codePointCount(0, printable.length()) <= MAX_APPLICATION_NAME
        ? printable
        : printable.substring(0, printable.offsetByCodePoints(0, MAX_APPLICATION_NAME));
  }

  static String isolation(String name, String value) {
    String level = value.toLowerCase(Locale.ROOT);
    if (level.equals("serializable")) {
      throw new GatewayException(
              ErrorCode.FEATURE_NOT_SUPPORTED, "isolation level serializable is not supported")
          .withHint("Use REPEATABLE READ: it reads one snapshot, and never loses an update.");
    }
    return oneOf(REPEATABLE_READ, "read committed", "read uncommitted").canonical(name, value);
  }

  static String searchPath(String name, String value) {
    SearchPath.parse(value);
    return value;
  }

  static String time(String name, String value) {
    long millis = millis(name, value);
    for (String unit : List.of("d", "h", "min", "s", "ms")) {
      long unitMillis = (long) millisPer(unit);
      if (millis > 0 && millis % unitMillis == 0) {
        return millis / unitMillis + unit;
      }
    }
    return "0";
  }

  static long millis(String name, String value) {
    Matcher parts = TIME.matcher(value);
    if (parts.matches()) {
      String unit = Objects.requireNonNullElse(parts.group(2), "ms");
      long millis = Math.round(Double.parseDouble(parts.group(1)) * millisPer(unit));
      if (millis <= Integer.MAX_VALUE) {
        return millis;
      }
    }
    throw invalid(name, value, "0 for no limit, or up to 24 days in us, ms, s, min, h or d");
  }

  private static double millisPer(String unit) {
    return switch (unit) {
      case "us" -> 0.001;
      case "s" -> 1000;
      case "min" -> 60_000;
      case "h" -> 3_600_000;
      case "d" -> 86_400_000;
      default -> 1;
    };
  }

  static GatewayException invalid(String name, String value, String supported) {
    return new GatewayException(
            ErrorCode.INVALID_PARAMETER_VALUE,
            "invalid value for parameter \"" + name + "\": \"" + value + "\"")
        .withHint("Supported values: " + supported + ".");
  }
}
