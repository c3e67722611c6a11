package io.lakegate.server.telemetry.file;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads times, to the second, as engines and spreadsheets write them. */
final class Timestamps {
  private static final Pattern CLOCK =
      Pattern.compile(
          "(?i)(.*?)[ T,]+(\\d\\d?):(\\d\\d)(?::(\\d\\d)(?:[.,]\\d+)?)? ?(?:([ap])\\.?m\\.?(?![a-z]))? ?(.*)");
  private static final Pattern COMPACT =
      Pattern.compile("((?:19|20)\\d\\d)(\\d\\d)(\\d\\d)(?:T?(\\d\\d)(\\d\\d)(\\d\\d)(Z?))?");
  private static final Pattern NUMBER = Pattern.compile("\\d{5,19}(?:[.,]\\d+)?");
  private static final Pattern DIGITS = Pattern.compile("\\d{1,9}");
  private static final LocalDate SPREADSHEET_EPOCH = LocalDate.of(1899, 12, 30);
  private static final long DAY_SECONDS = 86_400;
  private static final long MAX_EPOCH_SECONDS = 100_000_000_000L;

  private Timestamps() {}

  /** Empty if it is not a time, or not one in that order of day and month. */
  static Optional<Instant> parse(String written, ExportFile.DateOrder order, ZoneId zone) {
    String text = written.replaceAll("[\\s\\p{Z}]+", " ").strip().replaceFirst("^'", "");
    Matcher compact = COMPACT.matcher(text);
    if (compact.matches()) {
      text = compact.replaceFirst(compact.group(4) == null ? "$1-$2-$3" : "$1-$2-$3 $4:$5:$6$7");
    }
    try {
      Matcher clock = CLOCK.matcher(text);
      if (NUMBER.matcher(text).matches()) {
        return Optional.of(counted(new BigDecimal(text.replace(',', '.')), zone));
      } else if (!clock.matches()) {
        return date(text, order).map(day -> day.atStartOfDay(zone).toInstant());
      }
      LocalTime time = time(clock);
      ZoneId own = clock.group(6).isEmpty() ? zone : zone(clock.group(6));
      return date(clock.group(1), order).map(day -> day.atTime(time).atZone(own).toInstant());
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }

  /** A spreadsheet's days, or seconds since 1970, or a thousand times as many, and so on. */
  private static Instant counted(BigDecimal number, ZoneId zone) {
    if (number.doubleValue() < 100_000) {
      long seconds = (long) (number.doubleValue() * DAY_SECONDS + 0.001);
      return SPREADSHEET_EPOCH.atStartOfDay().plusSeconds(seconds).atZone(zone).toInstant();
    }
    BigDecimal seconds = number;
    while (seconds.doubleValue() > MAX_EPOCH_SECONDS) {
      seconds = seconds.movePointLeft(3);
    }
    return Instant.ofEpochSecond(seconds.longValue());
  }

  private static LocalTime time(Matcher clock) {
    int hour = Integer.parseInt(clock.group(2));
    if (clock.group(5) != null) {
      hour = hour % 12 + (clock.group(5).equalsIgnoreCase("p") ? 12 : 0);
    }
    return LocalTime.of(
        hour,
        Integer.parseInt(clock.group(3)),
        clock.group(4) == null ? 0 : Integer.parseInt(clock.group(4)));
  }

  /** An offset goes before a name beside it, as in {@code +01:00[Europe/Paris]}. */
  private static ZoneId zone(String text) {
    Matcher offset = Pattern.compile("(?:^|UTC|GMT)([-+]\\d\\d?(?::?\\d\\d)?)").matcher(text);
    return offset.find()
        ? ZoneOffset.of(offset.group(1).replaceFirst("^(.)(\\d:)", "$10$2"))
        : ZoneId.of(text.equals("z") ? "Z" : text.replaceAll("[()]", ""));
  }

  private static Optional<LocalDate> date(String text, ExportFile.DateOrder order) {
    List<String> parts = DIGITS.matcher(text).results().map(MatchResult::group).toList();
    List<Integer> numbers = parts.stream().map(Integer::valueOf).toList();
    String upper = text.toUpperCase(Locale.ROOT);
    Optional<Month> named =
        Stream.of(Month.values())
            .filter(month -> upper.contains(month.name().substring(0, 3)))
            .findFirst();
    if (parts.size() != (named.isPresent() ? 2 : 3)) {
      return Optional.empty();
    }
    boolean yearFirst = parts.get(0).length() == 4;
    if (named.isPresent()) {
      return of(
          numbers.get(yearFirst ? 0 : 1), named.get().getValue(), numbers.get(yearFirst ? 1 : 0));
    } else if (yearFirst) {
      return of(numbers.get(0), numbers.get(1), numbers.get(2));
    }
    // Those who write dots put the day first.
    boolean dayFirst = order == ExportFile.DateOrder.DMY || text.contains(".");
    return of(numbers.get(2), numbers.get(dayFirst ? 1 : 0), numbers.get(dayFirst ? 0 : 1));
  }

  private static Optional<LocalDate> of(int year, int month, int day) {
    return year > 9999
        ? Optional.empty()
        : Optional.of(LocalDate.of(year < 100 ? 2000 + year : year, month, day));
  }
}
