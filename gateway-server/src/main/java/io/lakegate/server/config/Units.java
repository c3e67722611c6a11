package io.lakegate.server.config;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sizes and times as people write them. As in Iceberg and PostgreSQL, 1 KB is 1,024 bytes. */
public final class Units {
  private static final Pattern SIZE =
      Pattern.compile("(\\d{1,15}(?:\\.\\d{1,9})?)\\h*(?:b|bytes?|([kmgtp])(?:i?b|i)?)");
  private static final Pattern TIME_PART =
      Pattern.compile("\\G\\h*(\\d{1,15}(?:\\.\\d{1,9})?)\\h*([a-z]+)");
  private static final String PREFIXES = "kmgtp";
  private static final Duration LONGEST = Duration.ofDays(36_500);

  private Units() {}

  public static long parseSize(String text) {
    Matcher parts = SIZE.matcher(text.strip().toLowerCase(Locale.ROOT));
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "\"" + text + "\" is not a size; write a number and a unit, such as 256 MB or 1.5 GB");
    }
    int power = parts.group(2) == null ? 0 : PREFIXES.indexOf(parts.group(2)) + 1;
    BigInteger bytes =
        new BigDecimal(parts.group(1)).multiply(BigDecimal.valueOf(1024).pow(power)).toBigInteger();
    if (bytes.bitLength() >= Long.SIZE) {
      throw new IllegalArgumentException("\"" + text + "\" is too large");
    }
    return bytes.longValue();
  }

  static Duration parseTime(String text) {
    String plain = text.strip().toLowerCase(Locale.ROOT);
    if (plain.equals("0")) {
      return Duration.ZERO;
    }
    Matcher part = TIME_PART.matcher(plain);
    double millis = 0;
    int end = 0;
    while (part.find() && millisPer(part.group(2)) > 0) {
      millis += Double.parseDouble(part.group(1)) * millisPer(part.group(2));
      end = part.end();
    }
    if (end == 0 || end < plain.length()) {
      throw new IllegalArgumentException(
          "\"" + text + "\" is not a time; write a number and a unit: 500ms, 30s, 5m, 2h or 7d");
    }
    if (millis > (double) LONGEST.toMillis()) {
      throw new IllegalArgumentException("\"" + text + "\" is more than 100 years");
    }
    return Duration.ofMillis(Math.round(millis));
  }

  private static int millisPer(String unit) {
    return switch (unit) {
      case "ms", "millisecond", "milliseconds" -> 1;
      case "s", "sec", "secs", "second", "seconds" -> 1000;
      case "m", "min", "mins", "minute", "minutes" -> 60_000;
      case "h", "hr", "hrs", "hour", "hours" -> 3_600_000;
      case "d", "day", "days" -> 86_400_000;
      case "w", "week", "weeks" -> 604_800_000;
      default -> 0;
    };
  }
}
