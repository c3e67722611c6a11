package io.lakegate.sql.value;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Locale;

/** Arithmetic on dates, times and intervals, to the microsecond. */
public final class Times {
  public static final long MICROS_PER_SECOND = 1_000_000L;
  public static final long MICROS_PER_DAY = 86_400 * MICROS_PER_SECOND;

  private Times() {}

  public static long epochMicros(Instant instant) {
    return Math.addExact(
        Math.multiplyExact(instant.getEpochSecond(), MICROS_PER_SECOND), instant.getNano() / 1000);
  }

  public static long epochMicros(LocalDateTime local) {
    return epochMicros(local.toInstant(ZoneOffset.UTC));
  }

  public static Instant instant(long epochMicros) {
    return Instant.ofEpochSecond(
        Math.floorDiv(epochMicros, MICROS_PER_SECOND),
        Math.floorMod(epochMicros, MICROS_PER_SECOND) * 1000);
  }

  public static LocalDateTime timestamp(long epochMicros) {
    return LocalDateTime.ofInstant(instant(epochMicros), ZoneOffset.UTC);
  }

  /** Truncates to a unit that every engine knows: from {@code second} to {@code year}. */
  public static LocalDateTime truncate(String unit, LocalDateTime time) {
    LocalDate date = time.toLocalDate();
    return switch (unit) {
      case "second" -> time.truncatedTo(ChronoUnit.SECONDS);
      case "minute" -> time.truncatedTo(ChronoUnit.MINUTES);
      case "hour" -> time.truncatedTo(ChronoUnit.HOURS);
      case "day" -> date.atStartOfDay();
      case "week" -> date.with(DayOfWeek.MONDAY).atStartOfDay();
      case "month" -> date.withDayOfMonth(1).atStartOfDay();
      case "quarter" ->
          LocalDate.of(date.getYear(), date.getMonth().firstMonthOfQuarter(), 1).atStartOfDay();
      case "year" -> date.withDayOfYear(1).atStartOfDay();
      default -> throw new IllegalArgumentException(unit);
    };
  }

  /** The singular, full name of a unit in any of PostgreSQL's spellings; other text unchanged. */
  public static String unit(String written) {
    String word = written.toLowerCase(Locale.ROOT);
    // PostgreSQL looks at the first ten letters.
    return switch (word.substring(0, Math.min(10, word.length()))) {
      case "us", "usec", "usecs", "usecond", "useconds", "microsecon" -> "microsecond";
      case "ms", "msec", "msecs", "msecond", "mseconds", "millisecon" -> "millisecond";
      case "timezone_h" -> "timezone_hour";
      case "timezone_m" -> "timezone_minute";
      case "j", "jd" -> "julian";
      case "s", "sec", "secs", "seconds" -> "second";
      case "m", "min", "mins", "minutes" -> "minute";
      case "h", "hr", "hrs", "hours" -> "hour";
      case "d", "days" -> "day";
      case "w", "weeks" -> "week";
      case "mon", "mons", "months" -> "month";
      case "qtr" -> "quarter";
      case "y", "yr", "yrs", "years" -> "year";
      case "dec", "decs", "decades" -> "decade";
      case "c", "cent", "centuries" -> "century";
      case "mil", "mils", "millennia" -> "millennium";
      default -> word;
    };
  }

  /** PostgreSQL's dates start with the Julian days, and end where those outgrow 32 bits. */
  public static LocalDate checked(LocalDate date) {
    if (date.isBefore(LocalDate.of(-4713, 11, 24)) || date.getYear() > 5_874_897) {
      throw new DateTimeException("date out of range");
    }
    return date;
  }

  /** To so many decimals of a second. PostgreSQL rounds halves away from the year 2000. */
  public static long rounded(long epochMicros, int digits) {
    long origin = 946_684_800 * MICROS_PER_SECOND;
    return origin
        + BigDecimal.valueOf(epochMicros - origin)
            .setScale(digits - 6, RoundingMode.HALF_UP)
            .longValueExact();
  }
}
