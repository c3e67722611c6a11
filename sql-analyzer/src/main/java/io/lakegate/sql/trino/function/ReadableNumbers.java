package io.lakegate.sql.trino.function;

import static io.lakegate.sql.trino.function.StringFunctions.require;

import java.math.RoundingMode;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/** Numbers and durations as people read them. */
final class ReadableNumbers {
  private static final List<String> MAGNITUDES = List.of("", "K", "M", "B", "T", "Q");
  private static final List<String> UNITS = List.of("week", "day", "hour", "minute", "second");
  private static final List<Integer> SECONDS = List.of(604_800, 86_400, 3600, 60, 1);

  private ReadableNumbers() {}

  static void addTo(TrinoFunctions table) {
    for (String type : List.of("bigint", "double")) {
      table
          .scalar("format_number(" + type + ") varchar")
          .java(call -> abbreviated(((Number) call.get(0)).longValue()));
    }
    table.scalar("human_readable_seconds(double) varchar").java(call -> duration(call.floating(0)));
  }

  private static String abbreviated(long number) {
    double scaled = (double) number;
    int magnitude = 0;
    for (; Math.abs(scaled) >= 1000 && magnitude < MAGNITUDES.size() - 1; magnitude++) {
      scaled /= 1000;
    }
    DecimalFormat format =
        new DecimalFormat(
            scaled < 10 ? "#.##" : scaled < 100 ? "#.#" : "#",
            DecimalFormatSymbols.getInstance(Locale.US));
    format.setRoundingMode(RoundingMode.HALF_UP);
    return format.format(scaled) + MAGNITUDES.get(magnitude);
  }

  private static String duration(double seconds) {
    require(Double.isFinite(seconds), "a duration must be finite");
    long left = Math.round(Math.abs(seconds));
    StringJoiner parts = new StringJoiner(", ").setEmptyValue("0 seconds");
    for (int i = 0; i < UNITS.size(); i++) {
      long count = left / SECONDS.get(i);
      left %= SECONDS.get(i);
      if (count > 0) {
        parts.add(count + " " + UNITS.get(i) + (count == 1 ? "" : "s"));
      }
    }
    return parts.toString();
  }
}
