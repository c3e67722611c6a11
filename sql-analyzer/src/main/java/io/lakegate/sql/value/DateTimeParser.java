package io.lakegate.sql.value;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.TypeKind;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.InstantSource;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads dates and times in the forms that PostgreSQL takes with {@code DateStyle = 'ISO, MDY'}. */
final class DateTimeParser {
  private static final int MAX_LENGTH = 128;
  private static final String TIME =
      "(?<hour>\\d{1,2}):(?<minute>\\d{1,2})(?::(?<second>\\d{1,2})(?<fraction>\\.\\d*)?)?\\s*(?<half>[ap]m\\b)?";
  private static final String ZONE_AND_ERA =
      "\\s*(?<era1>bc\\b|ad\\b)?\\s*(?<zone>[+-]\\d[\\d:]*|[a-z][a-z0-9_/+:-]*?)??\\s*(?<era2>bc|ad)?";
  private static final String WEEKDAY = "(?:(?:sun|mon|tue|wed|thu|fri|sat)[a-z]*,?\\s+)?";
  private static final List<Pattern> FORMS =
      Stream.of(
              "(?<year>\\d{3,6})[-/.](?<month>\\d{1,2}|[a-z]{3,9})[-/.](?<day>\\d{1,2})",
              "(?<year>\\d{4}|\\d\\d)(?<month>\\d\\d)(?<day>\\d\\d)",
              "(?<month>\\d{1,2})[-/.](?<day>\\d{1,2})[-/.](?<year>\\d{4}|\\d\\d)",
              WEEKDAY + "(?<month>[a-z]{3,9})[-\\s]+(?<day>\\d{1,2})[-,\\s]+(?<year>\\d{4}|\\d\\d)",
              WEEKDAY + "(?<day>\\d{1,2})[-\\s]+(?<month>[a-z]{3,9})[-,\\s]+(?<year>\\d{4}|\\d\\d)")
          .map(date -> Pattern.compile(date + "(?:(?:t|,?\\s+)" + TIME + ")?" + ZONE_AND_ERA))
          .toList();
  private static final Pattern TIME_ONLY = Pattern.compile(TIME + ZONE_AND_ERA);
  private static final Pattern OFFSET =
      Pattern.compile("([+-])(\\d{1,2}?)(?::?(\\d\\d))?(?::(\\d\\d))?");

  private final String text;
  private final String lower;
  private final TypeKind kind;

  private DateTimeParser(String text, TypeKind kind) {
    this.text = text;
    this.lower = text.strip().toLowerCase(Locale.ROOT);
    this.kind = kind;
  }

  static Object parse(String text, TypeKind kind, ZoneId zone, InstantSource now) {
    try {
      return new DateTimeParser(text, kind).read(zone, now);
    } catch (DateTimeException | ArithmeticException e) {
      throw Errors.fieldOutOfRange(text);
    }
  }

  private Object read(ZoneId sessionZone, InstantSource now) {
    if (lower.length() > MAX_LENGTH) {
      throw invalid();
    }
    Matcher time = TIME_ONLY.matcher(lower);
    if (kind == TypeKind.TIME && time.matches()) {
      return timeOfDay(time);
    }
    for (Pattern form : FORMS) {
      Matcher parts = form.matcher(lower);
      if (parts.matches() && (kind != TypeKind.TIME || parts.group("hour") != null)) {
        LocalDate date = date(parts);
        ZoneId zone = parts.group("zone") == null ? sessionZone : zone(parts.group("zone"));
        LocalDateTime local = date.atStartOfDay().plusNanos(nanosOfDay(parts));
        return kind == TypeKind.DATE ? date : as(local, TimeZones.toInstant(local, zone));
      }
    }
    return special(sessionZone, now.instant());
  }

  private Object special(ZoneId zone, Instant now) {
    LocalDateTime localNow = LocalDateTime.ofInstant(now, zone);
    LocalDateTime midnight =
        localNow
            .truncatedTo(ChronoUnit.DAYS)
            .plusDays(lower.equals("tomorrow") ? 1 : lower.equals("yesterday") ? -1 : 0);
    return switch (lower) {
      case "now" -> as(localNow, now);
      case "epoch" -> as(Times.timestamp(0), Instant.EPOCH);
      case "today", "tomorrow", "yesterday" -> as(midnight, TimeZones.toInstant(midnight, zone));
      case "infinity", "-infinity" ->
          throw Errors.unsupported("infinite dates and times are not supported")
              .withHint("Iceberg cannot store them; use a date such as 9999-12-31.");
      default -> throw invalid();
    };
  }

  private Object as(LocalDateTime local, Instant instant) {
    Times.epochMicros(instant);
    return switch (kind) {
      case DATE -> local.toLocalDate();
      case TIME -> local.toLocalTime();
      case TIMESTAMP -> local;
      default -> instant;
    };
  }

  private LocalDate date(Matcher parts) {
    int year = Integer.parseInt(parts.group("year"));
    if (parts.group("year").length() == 2) {
      year += year < 70 ? 2000 : 1900;
    }
    if (year == 0) {
      throw Errors.fieldOutOfRange(text);
    }
    boolean beforeChrist = "bc".equals(parts.group("era1")) || "bc".equals(parts.group("era2"));
    return LocalDate.of(
        beforeChrist ? 1 - year : year,
        month(parts.group("month")),
        Integer.parseInt(parts.group("day")));
  }

  private int month(String written) {
    if (Character.isDigit(written.charAt(0))) {
      return Integer.parseInt(written);
    }
    for (Month month : Month.values()) {
      String name = month.name().toLowerCase(Locale.ROOT);
      if (name.equals(written)
          || (name.startsWith(written) && (written.length() == 3 || written.equals("sept")))) {
        return month.getValue();
      }
    }
    throw invalid();
  }

  private LocalTime timeOfDay(Matcher parts) {
    long nanos = nanosOfDay(parts);
    if (nanos == Times.MICROS_PER_DAY * 1000) {
      throw Errors.unsupported("the time 24:00:00 is not supported");
    }
    return LocalTime.ofNanoOfDay(nanos);
  }

  private long nanosOfDay(Matcher parts) {
    if (parts.group("hour") == null) {
      return 0;
    }
    int hour = Integer.parseInt(parts.group("hour"));
    int minute = Integer.parseInt(parts.group("minute"));
    int second = parts.group("second") == null ? 0 : Integer.parseInt(parts.group("second"));
    String half = parts.group("half");
    long fraction =
        parts.group("fraction") == null
            ? 0
            : (long) Math.rint(Double.parseDouble("0" + parts.group("fraction")) * 1e6);
    int hourOfDay = half == null ? hour : hour % 12 + (half.equals("pm") ? 12 : 0);
    long micros = ((hourOfDay * 60L + minute) * 60 + second) * Times.MICROS_PER_SECOND + fraction;
    if (minute > 59
        || second > 60
        || micros > Times.MICROS_PER_DAY
        || (half != null && hour > 12)) {
      throw Errors.fieldOutOfRange(text);
    }
    return micros * 1000;
  }

  private ZoneId zone(String written) {
    Matcher offset = OFFSET.matcher(written);
    if (!offset.matches()) {
      return written.contains("/")
          ? TimeZones.named(written)
          : TimeZones.find(written).orElseThrow(this::invalid);
    }
    int seconds = 0;
    for (int group = 2; group <= 4; group++) {
      seconds =
          seconds * 60 + (offset.group(group) == null ? 0 : Integer.parseInt(offset.group(group)));
    }
    return ZoneOffset.ofTotalSeconds(offset.group(1).equals("-") ? -seconds : seconds);
  }

  private GatewayException invalid() {
    String typeName =
        kind == TypeKind.TIMESTAMPTZ ? kind.sqlName() : kind.name().toLowerCase(Locale.ROOT);
    return Errors.invalidText(ErrorCode.INVALID_DATETIME_FORMAT, typeName, text);
  }
}
