package io.lakegate.sql.value;

import io.lakegate.api.error.GatewayException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The fields of a date and a time, as they are read one by one. What a number means depends on its
 * length and on the fields before it, in the order month, day, year.
 */
final class DateParts {
  enum Field {
    YEAR,
    MONTH,
    DAY,
    DAY_OF_YEAR,
    WEEKDAY,
    /** In microseconds. */
    TIME,
    /** 1 after noon. */
    HALF,
    /** 1 before Christ. */
    ERA
  }

  private static final long MICROS_PER_HOUR = 3600 * Times.MICROS_PER_SECOND;
  private static final Pattern CLOCK = Pattern.compile("(\\d+):(\\d*)(?::(\\d*))?(\\.\\d*)?");

  private final Map<Field, Long> fields = new EnumMap<>(Field.class);
  private final Supplier<GatewayException> invalid;
  private boolean namedMonth;
  private boolean shortYear;
  private boolean astronomical;

  DateParts(Supplier<GatewayException> invalid) {
    this.invalid = invalid;
  }

  boolean has(Field field) {
    return fields.containsKey(field);
  }

  private int get(Field field) {
    return Math.toIntExact(fields.getOrDefault(field, 0L));
  }

  void set(Field field, long value) {
    if (fields.put(field, value) != null) {
      throw invalid.get();
    }
  }

  boolean hasAnyOfDate() {
    return has(Field.YEAR) || has(Field.MONTH) || has(Field.DAY);
  }

  boolean hasDate() {
    return has(Field.YEAR) && has(Field.MONTH) && has(Field.DAY);
  }

  void setDate(LocalDate date) {
    set(Field.YEAR, date.getYear());
    set(Field.MONTH, date.getMonthValue());
    set(Field.DAY, date.getDayOfMonth());
    astronomical = true;
  }

  /** A number before the name was taken for the month, and is the day. */
  void nameMonth(int month) {
    if (!namedMonth && !has(Field.DAY) && get(Field.MONTH) >= 1 && get(Field.MONTH) <= 31) {
      set(Field.DAY, get(Field.MONTH));
      fields.remove(Field.MONTH);
    }
    set(Field.MONTH, month);
    namedMonth = true;
  }

  /** One field of the date, or a time once the date is whole. */
  void number(String digits) {
    if (hasDate()) {
      joined(digits, true);
      return;
    }
    if (!digits.matches("\\d+")) {
      throw invalid.get();
    }
    int value = Integer.parseInt(digits);
    boolean wide = digits.length() >= 3;
    if (has(Field.YEAR) && !has(Field.MONTH)) {
      boolean ordinal = digits.length() == 3 && value >= 1 && value <= 366;
      set(Field.MONTH, ordinal ? 1 : value);
      if (ordinal) {
        set(Field.DAY, 1);
        set(Field.DAY_OF_YEAR, value);
      }
    } else if (has(Field.DAY) || (wide && !has(Field.YEAR) && (namedMonth || !has(Field.MONTH)))) {
      set(Field.YEAR, value);
      shortYear = !wide;
    } else {
      set(has(Field.MONTH) ? Field.DAY : Field.MONTH, value);
    }
  }

  /** Fields with nothing between them: a date, unless a time is called for. */
  void joined(String number, boolean isTime) {
    int point = number.indexOf('.');
    String digits = point < 0 ? number : number.substring(0, point);
    int length = digits.length();
    if (!number.matches("\\d+(\\.\\d*)?")) {
      throw invalid.get();
    } else if (point < 0 && !isTime && !hasDate() && length >= 6) {
      set(Field.YEAR, Integer.parseInt(digits.substring(0, length - 4)));
      set(Field.MONTH, Integer.parseInt(digits.substring(length - 4, length - 2)));
      set(Field.DAY, Integer.parseInt(digits.substring(length - 2)));
      shortYear = length == 6;
    } else if (length == 4 || length == 6) {
      int time = Integer.parseInt(length == 4 ? digits + "00" : digits);
      set(
          Field.TIME,
          micros(time / 10_000, time / 100 % 100, time % 100, number.substring(length)));
    } else {
      throw invalid.get();
    }
  }

  /** Two fields and a fraction are minutes and seconds. */
  void clock(String text) {
    Matcher parts = CLOCK.matcher(text);
    if (!parts.matches()) {
      throw invalid.get();
    }
    String fraction = parts.group(4) == null ? "" : parts.group(4);
    int[] amounts = new int[3];
    int skipped = parts.group(3) == null && !fraction.isEmpty() ? 1 : 0;
    for (int i = 1; i <= 3 && parts.group(i) != null; i++) {
      amounts[i - 1 + skipped] = Integer.parseInt("0" + parts.group(i));
    }
    long micros = micros(amounts[0], amounts[1], amounts[2], fraction);
    if (amounts[1] > 59 || amounts[2] > 60 || micros > Times.MICROS_PER_DAY) {
      throw new DateTimeException(text);
    }
    set(Field.TIME, micros);
  }

  private static long micros(int hour, int minute, int second, String fraction) {
    return ((hour * 60L + minute) * 60 + second) * Times.MICROS_PER_SECOND
        + (long) Math.rint(Double.parseDouble("0" + fraction) * 1e6);
  }

  LocalDate date() {
    int year = get(Field.YEAR);
    if (!astronomical && has(Field.YEAR)) {
      if (shortYear && get(Field.ERA) == 0) {
        year += year < 70 ? 2000 : 1900;
      } else if (year == 0) {
        throw new DateTimeException("there is no year 0");
      } else if (get(Field.ERA) == 1) {
        year = 1 - year;
      }
    }
    if (!hasDate()) {
      // A field that is out of range is the greater fault.
      LocalDate.of(2000, has(Field.MONTH) ? get(Field.MONTH) : 1, 1);
      LocalDate.of(2000, 1, has(Field.DAY) ? get(Field.DAY) : 1);
      throw invalid.get();
    }
    return LocalDate.of(year, get(Field.MONTH), get(Field.DAY))
        .plusDays(Math.max(0, get(Field.DAY_OF_YEAR) - 1));
  }

  long microsOfDay() {
    long micros = fields.getOrDefault(Field.TIME, 0L);
    if (!has(Field.HALF)) {
      return micros;
    } else if (micros >= 13 * MICROS_PER_HOUR) {
      throw new DateTimeException("no hour of the 12-hour clock");
    }
    return micros % (12 * MICROS_PER_HOUR) + get(Field.HALF) * 12L * MICROS_PER_HOUR;
  }
}
