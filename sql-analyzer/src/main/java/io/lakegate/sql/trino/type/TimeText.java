package io.lakegate.sql.trino.type;

import io.lakegate.sql.value.Errors;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A timestamp as Trino reads it from text.
 *
 * @param digits those that its second was written with
 */
record TimeText(LocalDateTime second, BigDecimal fraction, int digits, @Nullable ZoneId zone) {
  private static final String CLOCK =
      "(?<hour>\\d{1,2}):(?<minute>\\d{1,2})(?::(?<second>\\d{1,2})(?:\\.(?<fraction>\\d{1,100}))?)?";
  private static final String MONTH_AND_DAY = "-(?<month>\\d{1,2})-(?<day>\\d{1,2})";
  private static final Pattern DATE = Pattern.compile("(?<year>[-+]?\\d{1,9})" + MONTH_AND_DAY);
  private static final Pattern TIME = Pattern.compile(CLOCK + "\\s*(?<zone>[+-]\\d.*)?");
  private static final Pattern TIMESTAMP =
      Pattern.compile(
          "(?<year>[-+]?\\d{4,9})" + MONTH_AND_DAY + "(?: (?:" + CLOCK + ")?\\s*(?<zone>.+)?)?");

  static Optional<LocalDate> date(String text) {
    return read(DATE, text.strip(), TimeText::day);
  }

  /** A time of day, on the first day of 1970. */
  static Optional<TimeText> time(String text) {
    return read(
        TIME,
        text,
        parts -> {
          if (parts.group("zone") != null) {
            throw Errors.unsupported("the type time with time zone is not supported");
          }
          return on(LocalDate.EPOCH, parts);
        });
  }

  static Optional<TimeText> timestamp(String text) {
    return read(TIMESTAMP, text, parts -> on(day(parts), parts));
  }

  private static <T> Optional<T> read(Pattern form, String text, Function<Matcher, T> value) {
    Matcher parts = form.matcher(text);
    try {
      return parts.matches() ? Optional.of(value.apply(parts)) : Optional.empty();
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }

  private static LocalDate day(Matcher parts) {
    return TrinoValues.ordinary(
        LocalDate.of(number(parts, "year"), number(parts, "month"), number(parts, "day")));
  }

  private static TimeText on(LocalDate day, Matcher parts) {
    String fraction = Objects.requireNonNullElse(parts.group("fraction"), "");
    String zone = parts.group("zone");
    return new TimeText(
        day.atTime(number(parts, "hour"), number(parts, "minute"), number(parts, "second")),
        new BigDecimal("0." + fraction),
        fraction.length(),
        zone == null ? null : Zones.parse(zone).orElseThrow(() -> new DateTimeException(zone)));
  }

  private static int number(Matcher parts, String name) {
    return parts.group(name) == null ? 0 : Integer.parseInt(parts.group(name));
  }

  LocalDateTime local(int kept) {
    return second.plus(rounded(kept));
  }

  /** Null if the text names a zone whose clocks skip that time. */
  @Nullable Instant instant(int kept, ZoneId otherwise) {
    return zone != null && zone.getRules().getValidOffsets(second).isEmpty()
        ? null
        : second.atZone(zone == null ? otherwise : zone).toInstant().plus(rounded(kept));
  }

  private Duration rounded(int kept) {
    return Duration.ofNanos(
        fraction.setScale(kept, RoundingMode.HALF_UP).movePointRight(9).longValueExact());
  }
}
