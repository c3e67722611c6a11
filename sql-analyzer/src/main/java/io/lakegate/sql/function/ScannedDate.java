package io.lakegate.sql.function;

import io.lakegate.sql.value.TimeZones;
import io.lakegate.sql.value.Times;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.temporal.ChronoField;
import java.time.temporal.JulianFields;
import java.util.HashMap;
import java.util.Map;

/** The fields that {@link DateScanner} has found. As in PostgreSQL, zero is as good as none. */
final class ScannedDate {
  boolean iso;
  boolean twelveHours;
  boolean shortYear;

  /** 1 for east, -1 for west, 0 for the session's zone. */
  int zoneSign;

  int precision = 6;

  private final Map<String, Integer> fields = new HashMap<>();

  void set(String field, int value) {
    if (get(field) != 0 && get(field) != value) {
      throw DateScanner.invalid("conflicting values for a field in the formatting string");
    }
    fields.put(field, value);
  }

  void setHalf(int half) {
    set("pm", half);
    twelveHours = true;
  }

  private int get(String field) {
    return fields.getOrDefault(field, 0);
  }

  private int get(String field, int otherwise) {
    return get(field) == 0 ? otherwise : get(field);
  }

  Instant instant(ZoneId sessionZone) {
    ZoneId zone =
        zoneSign == 0 ? sessionZone : TimeZones.offset(zoneSign, get("tzh"), get("tzm"), 0);
    return Times.instant(
        Times.rounded(Times.epochMicros(TimeZones.toInstant(local(), zone)), precision));
  }

  LocalDateTime local() {
    LocalTime time = time();
    return Times.checked(date()).atTime(time);
  }

  private LocalTime time() {
    int seconds = get("ssss");
    int hour = get("hh24", seconds / 3600);
    if (twelveHours) {
      if (hour < 1 || hour > 12) {
        throw DateScanner.invalid("hour \"" + hour + "\" is invalid for the 12-hour clock");
      }
      hour = hour % 12 + 12 * get("pm");
    }
    return LocalTime.of(hour, get("mi", seconds / 60 % 60), get("ss", seconds % 60))
        .with(ChronoField.MICRO_OF_SECOND, get("ms") * 1000L + get("us"));
  }

  /** Counted so that 1 BC, which is also what a missing year means, is 0. */
  private int year() {
    int sign = get("bc") == 1 ? -1 : 1;
    int century = sign * get("cc");
    if (century != 0 && (get("year") == 0 || shortYear)) {
      int within =
          get("year") == 0 ? (century > 0 ? 1 : 100) : Math.floorMod(get("year") - 1, 100) + 1;
      return century > 0 ? (century - 1) * 100 + within : (century + 1) * 100 - within + 1;
    }
    int year = sign * get("year");
    return year < 0 ? year + 1 : year;
  }

  private LocalDate date() {
    int year = year();
    int[] date = {year, 1, 1};
    if (get("j") != 0) {
      date = parts(LocalDate.EPOCH.with(JulianFields.JULIAN_DAY, get("j")));
    }
    if (iso && get("ww") != 0) {
      date = parts(firstMonday(date[0]).plusWeeks(get("ww") - 1L).plusDays(get("id", 1) - 1L));
    }
    date[1] = get("mm", date[1]);
    date[2] = get("w") != 0 ? get("w") * 7 - 6 : get("dd", date[2]);
    int dayOfYear = !iso && get("ww") != 0 ? get("ww") * 7 - 6 : get("ddd");
    if (dayOfYear != 0 && (date[1] <= 1 || date[2] <= 1)) {
      if (date[0] == 0 && get("bc") == 0) {
        throw DateScanner.invalid("cannot calculate day of year without year information");
      } else if (iso) {
        return firstMonday(date[0]).plusDays(dayOfYear - 1L);
      }
      LocalDate day = LocalDate.ofYearDay(date[0], dayOfYear);
      date[1] = date[1] <= 1 ? day.getMonthValue() : date[1];
      date[2] = date[2] <= 1 ? day.getDayOfMonth() : date[2];
    }
    return LocalDate.of(date[0], date[1], date[2]);
  }

  private static int[] parts(LocalDate date) {
    return new int[] {date.getYear(), date.getMonthValue(), date.getDayOfMonth()};
  }

  private static LocalDate firstMonday(int isoYear) {
    return LocalDate.of(isoYear, 1, 4).with(ChronoField.DAY_OF_WEEK, 1);
  }
}
