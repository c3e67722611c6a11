package io.lakegate.agent.config;

import io.lakegate.api.query.Amounts;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** Sizes and times in words. */
public final class Units {
  private static final List<String> SHORT = List.of("B", "KB", "MB", "GB", "TB");
  private static final List<String> EXACT = List.of("B", "KiB", "MiB", "GiB", "TiB");

  private Units() {}

  /** A size to about three digits. As in the configuration, 1 KB is 1,024 bytes. */
  public static String size(long bytes) {
    double value = (double) bytes;
    int unit = 0;
    while (value >= 1000 && unit + 1 < SHORT.size()) {
      value /= 1024;
      unit++;
    }
    return String.format(
        Locale.ROOT, unit == 0 || value >= 100 ? "%.0f %s" : "%.1f %s", value, SHORT.get(unit));
  }

  /** Such as {@code 1 file} or {@code 2 files}. */
  public static String count(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }

  /** A size that the configuration reads back as the same number of bytes. */
  static String exact(long bytes) {
    long value = bytes;
    int unit = 0;
    while (value != 0 && value % 1024 == 0 && unit + 1 < EXACT.size()) {
      value /= 1024;
      unit++;
    }
    return value + " " + EXACT.get(unit);
  }

  static String exact(Duration time) {
    return time.isZero() ? "0s" : Amounts.time(time);
  }
}
