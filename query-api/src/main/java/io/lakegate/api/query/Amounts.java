package io.lakegate.api.query;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Sizes, times and money, in the forms that the configuration takes. */
public final class Amounts {
  private static final List<String> SIZE_UNITS = List.of("B", "KB", "MB", "GB", "TB", "PB");
  private static final List<Map.Entry<String, Long>> TIME_UNITS =
      List.of(
          Map.entry("d", 86_400_000L),
          Map.entry("h", 3_600_000L),
          Map.entry("m", 60_000L),
          Map.entry("s", 1000L));

  private Amounts() {}

  /** Rounds to one decimal in the largest unit that fits: {@code 1.5 GB}. */
  public static String size(long bytes) {
    int power = 0;
    double value = (double) bytes;
    while (value >= 1024 && power < SIZE_UNITS.size() - 1) {
      value /= 1024;
      power++;
    }
    return String.format(Locale.ROOT, "%.1f", value).replace(".0", "")
        + " "
        + SIZE_UNITS.get(power);
  }

  /** Uses the largest unit that loses nothing: {@code 90s}. */
  public static String time(Duration time) {
    long millis = time.toMillis();
    for (Map.Entry<String, Long> unit : TIME_UNITS) {
      if (millis > 0 && millis % unit.getValue() == 0) {
        return millis / unit.getValue() + unit.getKey();
      }
    }
    return millis + "ms";
  }

  /** Six significant digits, since one query often costs a small part of a cent. */
  public static String money(double amount) {
    return BigDecimal.valueOf(amount)
        .round(new MathContext(6))
        .stripTrailingZeros()
        .toPlainString();
  }
}
