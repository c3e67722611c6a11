package io.lakegate.agent.config;

import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** Sizes and times in words. */
public final class Units {
  private static final List<String> DECIMAL = List.of("B", "KB", "MB", "GB", "TB");
  private static final List<String> BINARY = List.of("B", "KiB", "MiB", "GiB", "TiB");

  private Units() {}

  /** A size to about three digits. As in the configuration, 1 KB is 1,024 bytes. */
  public static String size(long bytes) {
    double value = (double) bytes;
    int unit = 0;
    while (value >= 1000 && unit + 1 < DECIMAL.size()) {
      value /= 1024;
      unit++;
    }
    return String.format(
        Locale.ROOT, unit == 0 || value >= 100 ? "%.0f %s" : "%.1f %s", value, DECIMAL.get(unit));
  }

  /** Such as {@code 1 file} or {@code 2 files}. */
  public static String count(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }

  static String exact(long bytes) {
    int base = bytes % 1000 == 0 ? 1000 : 1024;
    long value = bytes;
    int unit = 0;
    while (value != 0 && value % base == 0 && unit + 1 < DECIMAL.size()) {
      value /= base;
      unit++;
    }
    return value + " " + (base == 1000 ? DECIMAL : BINARY).get(unit);
  }

  static String exact(Duration time) {
    long seconds = time.toSeconds();
    if (time.toMillisPart() != 0) {
      return time.toMillis() + "ms";
    } else if (seconds == 0 || seconds % 60 != 0) {
      return seconds + "s";
    } else if (seconds % 3600 != 0) {
      return time.toMinutes() + "m";
    }
    return seconds % 86_400 != 0 ? time.toHours() + "h" : time.toDays() + "d";
  }
}
