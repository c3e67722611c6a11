package io.lakegate.sql.mysql.value;

import io.lakegate.sql.value.Times;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How MySQL reads dates and times from text. What it cannot read is null. */
public final class MysqlTimes {
  /** A {@code TIME} is a duration of at most 838:59:59 either way. */
  public static final long MAX_DURATION = 3_020_399 * Times.MICROS_PER_SECOND;

  private static final Pattern CLOCK =
      Pattern.compile(
          "\\s*(-?)(?:(\\d{1,9})\\s+(?=\\d))?(\\d{1,9})(?::(\\d{1,9})(?::(\\d{1,9}))?)?(?:\\.(\\d*))?");

  private MysqlTimes() {}

  /** A point in local time, and whether its text had a time of day. */
  public record Point(LocalDateTime time, boolean hasClock) {}

  /** A text with an offset is moved into the zone. */
  public static @Nullable Point point(String text, ZoneId zone) {
    DateFields parts = DateFields.of(text);
    if (parts == null || parts.get(0) < 0) {
      return null;
    }
    try {
      int year = parts.digits().get(0).length() == 2 ? fullYear(parts.get(0)) : parts.get(0);
      LocalDateTime time =
          LocalDateTime.of(
                  year, parts.get(1), parts.get(2), parts.get(3), parts.get(4), parts.get(5))
              .plus(fraction(parts.fraction()), ChronoUnit.MICROS);
      String offset = parts.offset();
      // The year 0 is no leap year to MySQL.
      return year == 0 && time.getDayOfYear() == 60
          ? null
          : new Point(
              offset == null
                  ? time
                  : LocalDateTime.ofInstant(time.toInstant(ZoneOffset.of(offset)), zone),
              parts.hasClock());
    } catch (DateTimeException invalid) {
      return null;
    }
  }

  /** Two digits stand for a year from 1970 to 2069. */
  public static int fullYear(int digits) {
    return digits + (digits < 70 ? 2000 : 1900);
  }

  private static int field(Matcher parts, int group) {
    return parts.group(group) == null ? 0 : Integer.parseInt(parts.group(group));
  }

  private static long fraction(@Nullable String digits) {
    return digits == null ? 0 : (Long.parseLong((digits + "0000000").substring(0, 7)) + 5) / 10;
  }

  /** In microseconds. Bare digits are read from the right, as seconds, minutes and hours. */
  public static @Nullable Long duration(String text, ZoneId zone) {
    // Only a blank or a T tells a date with its time from a time such as 01:02:03.004.
    Point point =
        text.length() >= 12 && text.strip().matches("(?s).*[\\sT].*|\\d+(\\.\\d*)?")
            ? point(text, zone)
            : null;
    if (point != null && point.hasClock()) {
      return point.time().toLocalTime().toNanoOfDay() / 1000;
    }
    Matcher parts = CLOCK.matcher(text);
    if (!parts.lookingAt()) {
      return null;
    }
    boolean packed = parts.group(2) == null && parts.group(4) == null;
    long hours = packed ? field(parts, 3) / 10_000 : field(parts, 2) * 24L + field(parts, 3);
    long minutes = packed ? field(parts, 3) / 100 % 100 : field(parts, 4);
    long seconds = packed ? field(parts, 3) % 100 : field(parts, 5);
    if (minutes > 59 || seconds > 59) {
      return null;
    }
    long micros =
        ((Math.min(hours, 839) * 60 + minutes) * 60 + seconds) * Times.MICROS_PER_SECOND
            + fraction(parts.group(6));
    return Math.min(micros, MAX_DURATION) * (parts.group(1).isEmpty() ? 1 : -1);
  }

  /**
   * An amount such as {@code '1 12:30'}, in months or microseconds. Missing fields are the leading
   * ones.
   */
  public static @Nullable Long amount(String text, List<MysqlUnit> fields) {
    List<String> numbers =
        Pattern.compile("\\d+").matcher(text).results().map(found -> found.group()).toList();
    if (numbers.size() > fields.size()
        || numbers.stream().anyMatch(digits -> digits.length() > 12)) {
      return null;
    }
    long total = 0;
    for (int i = 0; i < numbers.size(); i++) {
      MysqlUnit field = fields.get(fields.size() - numbers.size() + i);
      String digits =
          numbers.get(i)
              + "0"
                  .repeat(
                      field == MysqlUnit.MICROSECOND
                          ? Math.max(0, 6 - numbers.get(i).length())
                          : 0);
      total =
          Math.addExact(
              total, Math.multiplyExact(Long.parseLong(digits), field.months() + field.micros()));
    }
    return text.strip().startsWith("-") ? -total : total;
  }
}
