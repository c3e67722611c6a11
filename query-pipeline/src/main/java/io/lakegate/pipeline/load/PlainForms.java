package io.lakegate.pipeline.load;

import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.time.ZoneOffset;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads, straight from bytes, the forms that programs write and that mean the same in every
 * dialect. For any other text, valid or not, the answer is {@link #OTHER}, and the dialect decides.
 */
final class PlainForms {
  static final long OTHER = Long.MIN_VALUE;

  /** So many digits always fit a long. */
  static final int MAX_DIGITS = 18;

  private static final long[] POWERS =
      LongStream.iterate(1, n -> n * 10).limit(MAX_DIGITS + 1).toArray();
  private static final int DATE_LENGTH = "2000-01-01".length();
  private static final int TIME_LENGTH = "00:00:00".length();
  private static final long MICROS = 1_000_000;

  private PlainForms() {}

  static long powerOfTen(int exponent) {
    return POWERS[exponent];
  }

  /** {@code [-]digits}. */
  static long integer(byte[] text, int from, int to) {
    boolean negative = from < to && text[from] == '-';
    long value = digits(text, negative ? from + 1 : from, to);
    return value < 0 ? OTHER : negative ? -value : value;
  }

  /** {@code [-]digits[.digits]} times ten to the scale, if that needs no rounding. */
  static long decimal(byte[] text, int from, int to, int scale) {
    boolean negative = from < to && text[from] == '-';
    int first = negative ? from + 1 : from;
    int point = to;
    long value = 0;
    for (int at = first; at < to; at++) {
      int digit = text[at] - '0';
      if (digit >= 0 && digit <= 9) {
        value = value * 10 + digit;
      } else if (text[at] == '.' && point == to) {
        point = at;
      } else {
        return OTHER;
      }
    }
    int missing = scale - Math.max(0, to - point - 1);
    if (point == first || missing < 0 || point - first + scale > MAX_DIGITS) {
      return OTHER;
    }
    return (negative ? -value : value) * POWERS[missing];
  }

  /** How many characters follow the point; 0 if there is none. */
  static int decimals(byte[] text, int from, int to) {
    for (int at = to - 1; at >= from; at--) {
      if (text[at] == '.') {
        return to - at - 1;
      }
    }
    return 0;
  }

  /** {@code yyyy-mm-dd}, as days since 1970. */
  static long date(byte[] text, int from, int to) {
    if (to - from != DATE_LENGTH || text[from + 4] != '-' || text[from + 7] != '-') {
      return OTHER;
    }
    int year = (int) digits(text, from, from + 4);
    int month = (int) digits(text, from + 5, from + 7);
    int day = (int) digits(text, from + 8, to);
    boolean valid =
        year >= 1
            && month >= 1
            && month <= 12
            && day >= 1
            && (day <= 28 || day <= Month.of(month).length(Year.isLeap(year)));
    return valid ? LocalDate.of(year, month, day).toEpochDay() : OTHER;
  }

  /** {@code hh:mm:ss[.ffffff]}, as microseconds. */
  static long time(byte[] text, int from, int to) {
    int decimals = Math.max(0, to - from - TIME_LENGTH - 1);
    if (to - from < TIME_LENGTH || text[from + 2] != ':' || text[from + 5] != ':' || decimals > 6) {
      return OTHER;
    }
    long hour = digits(text, from, from + 2);
    long minute = digits(text, from + 3, from + 5);
    long second = digits(text, from + 6, from + TIME_LENGTH);
    long fraction =
        to - from == TIME_LENGTH
            ? 0
            : text[from + TIME_LENGTH] == '.' ? digits(text, to - decimals, to) : -1;
    return (hour | minute | second | fraction) < 0 || hour > 23 || minute > 59 || second > 59
        ? OTHER
        : ((hour * 60 + minute) * 60 + second) * MICROS + fraction * POWERS[6 - decimals];
  }

  /** A date, a blank or a {@code T}, and a time, as microseconds since 1970. */
  static long timestamp(byte[] text, int from, int to) {
    int gap = from + DATE_LENGTH;
    if (gap >= to || (text[gap] != ' ' && text[gap] != 'T')) {
      return OTHER;
    }
    long days = date(text, from, gap);
    long micros = time(text, gap + 1, to);
    return days == OTHER || micros == OTHER ? OTHER : days * 86_400 * MICROS + micros;
  }

  /**
   * A timestamp with {@code Z}, {@code ±hh} or {@code ±hh:mm}.
   *
   * @param zone of one that has none of them; null if its offset varies
   */
  static long instant(byte[] text, int from, int to, @Nullable ZoneOffset zone) {
    int sign = from + DATE_LENGTH + 1 + TIME_LENGTH;
    while (sign < to && text[sign] != '+' && text[sign] != '-' && text[sign] != 'Z') {
      sign++;
    }
    long local = timestamp(text, from, Math.min(sign, to));
    long seconds =
        sign < to ? offset(text, sign, to) : zone == null ? OTHER : zone.getTotalSeconds();
    return local == OTHER || seconds == OTHER ? OTHER : local - seconds * MICROS;
  }

  private static long offset(byte[] text, int from, int to) {
    if (text[from] == 'Z') {
      return to == from + 1 ? 0 : OTHER;
    } else if (to != from + 3 && (to != from + 6 || text[from + 3] != ':')) {
      return OTHER;
    }
    long hours = digits(text, from + 1, from + 3);
    long minutes = to == from + 3 ? 0 : digits(text, from + 4, to);
    return hours < 0 || hours > 13 || minutes < 0 || minutes > 59
        ? OTHER
        : (hours * 60 + minutes) * (text[from] == '-' ? -60 : 60);
  }

  /** -1 unless there are only digits, and neither none nor too many. */
  private static long digits(byte[] text, int from, int to) {
    long value = 0;
    int invalid = from >= to || to - from > MAX_DIGITS ? -1 : 0;
    for (int at = from; at < to; at++) {
      int digit = text[at] - '0';
      invalid |= digit | (9 - digit);
      value = value * 10 + digit;
    }
    return invalid < 0 ? -1 : value;
  }
}
