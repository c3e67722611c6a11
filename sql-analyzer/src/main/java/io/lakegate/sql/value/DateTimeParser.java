package io.lakegate.sql.value;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.value.DateParts.Field;
import io.lakegate.sql.value.DateToken.Kind;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.InstantSource;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.temporal.JulianFields;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads dates and times in the forms that PostgreSQL takes with {@code DateStyle = 'ISO, MDY'}. */
final class DateTimeParser {
  private static final int MAX_LENGTH = 128;
  private static final Pattern DATE_FIELD = Pattern.compile("\\d+|[a-z]+");
  private static final Pattern WEEKDAY =
      Pattern.compile(
          "(sun|mon|fri)(day)?|tue(s|sday)?|wed(s|nesday)?|thu(r|rs|rsday)?|sat(urday)?");
  private static final List<String> MONTHS =
      List.of(
          "january february march april may june july august september october november december"
              .split(" ", -1));
  private static final List<String> DAYS = List.of("yesterday", "today", "tomorrow");
  private static final Set<String> KEYWORDS =
      Set.of("am", "pm", "ad", "bc", "at", "on", "t", "j", "jd", "julian");

  private final String text;
  private final TypeKind kind;
  private final ZoneId sessionZone;
  private final InstantSource now;
  private final DateParts parts = new DateParts(this::invalid);
  private @Nullable Function<LocalDateTime, Instant> zone;

  /** What the word before has announced: {@code t} a time, {@code j} a Julian day. */
  private char announced = ' ';

  private DateTimeParser(String text, TypeKind kind, ZoneId sessionZone, InstantSource now) {
    this.text = text;
    this.kind = kind;
    this.sessionZone = sessionZone;
    this.now = now;
  }

  static Object parse(String text, TypeKind kind, ZoneId zone, InstantSource now) {
    try {
      return new DateTimeParser(text, kind, zone, now).read();
    } catch (DateTimeException | ArithmeticException | NumberFormatException e) {
      throw Errors.fieldOutOfRange(text);
    }
  }

  private Object read() {
    String lower = text.strip().toLowerCase(Locale.ROOT);
    if (lower.equals("now")) {
      Instant instant = now.instant();
      return as(LocalDateTime.ofInstant(instant, sessionZone), instant);
    } else if (kind != TypeKind.TIME && lower.equals("epoch")) {
      return as(Times.timestamp(0), Instant.EPOCH);
    } else if (kind != TypeKind.TIME && (lower.equals("infinity") || lower.equals("-infinity"))) {
      throw Infinities.notStored();
    } else if (lower.length() > MAX_LENGTH) {
      throw invalid();
    }
    List<DateToken> tokens =
        DateToken.of(lower, DateTimeParser::isKeyword).orElseThrow(this::invalid);
    tokens.forEach(token -> take(token, tokens));
    if (announced == 't') {
      throw invalid();
    }
    long micros = parts.microsOfDay();
    if (kind == TypeKind.TIME) {
      return timeOfDay(micros);
    }
    LocalDate date = Times.checked(parts.date());
    if (kind == TypeKind.DATE) {
      return date;
    }
    LocalDateTime local = date.atStartOfDay().plus(micros, ChronoUnit.MICROS);
    return as(local, zone == null ? TimeZones.toInstant(local, sessionZone) : zone.apply(local));
  }

  private LocalTime timeOfDay(long micros) {
    if (parts.hasAnyOfDate()) {
      Times.checked(parts.date());
    }
    if (!parts.has(Field.TIME)) {
      throw invalid();
    } else if (micros == Times.MICROS_PER_DAY) {
      throw Errors.unsupported("the time 24:00:00 is not supported");
    }
    return LocalTime.ofNanoOfDay(micros * 1000);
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

  private static boolean isKeyword(String word) {
    return KEYWORDS.contains(word)
        || DAYS.contains(word)
        || month(word) > 0
        || WEEKDAY.matcher(word).matches();
  }

  /** 0 if the word names none. */
  private static int month(String word) {
    for (int i = 0; i < MONTHS.size(); i++) {
      String name = MONTHS.get(i);
      if (name.equals(word)
          || (name.startsWith(word) && (word.length() == 3 || word.equals("sept")))) {
        return i + 1;
      }
    }
    return 0;
  }

  private void take(DateToken token, List<DateToken> all) {
    char label = announced;
    announced = ' ';
    switch (token.kind()) {
      case TIME -> parts.clock(token.text());
      case OFFSET -> offset(token.text());
      case WORD -> word(token.text());
      case NUMBER -> number(token.text(), label);
      case DATE -> {
        boolean dateIsDue =
            kind == TypeKind.TIME
                ? all.size() > 1
                    && token.equals(all.get(0))
                    && (all.get(1).kind() == Kind.TIME
                        || all.get(all.size() - 1).kind() == Kind.DATE)
                : !(parts.has(Field.MONTH) && parts.has(Field.DAY));
        int minus = token.text().indexOf('-');
        if (dateIsDue && label == ' ') {
          date(token.text());
        } else if (!token.startsWithDigit()) {
          setZone(
              TimeZones.reading(token.text()).orElseThrow(() -> TimeZones.unknown(token.text())));
        } else if (minus > 0) {
          offset(token.text().substring(minus));
          number(token.text().substring(0, minus), label == ' ' ? 't' : label);
        } else {
          throw invalid();
        }
      }
    }
  }

  private void number(String number, char label) {
    int point = number.indexOf('.');
    if (label == 'j') {
      double day = Double.parseDouble("0" + number);
      parts.setDate(LocalDate.EPOCH.with(JulianFields.JULIAN_DAY, (long) day));
      if (point >= 0) {
        double fraction = Double.parseDouble("0" + number.substring(point));
        parts.set(Field.TIME, (long) (fraction * Times.MICROS_PER_DAY));
      }
    } else if (label == 't' || kind == TypeKind.TIME) {
      parts.joined(number, true);
    } else if (point >= 0 && !parts.hasAnyOfDate()) {
      date(number);
    } else if (point > 2
        || (number.length() >= 6 && !(parts.hasAnyOfDate() && parts.has(Field.TIME)))) {
      parts.joined(number, false);
    } else {
      parts.number(number);
    }
  }

  /** The month's name is read first, since it tells what the numbers are. */
  private void date(String written) {
    List<String> fields = DATE_FIELD.matcher(written).results().map(MatchResult::group).toList();
    for (String field : fields) {
      if (!Character.isDigit(field.charAt(0))) {
        if (month(field) == 0 || parts.has(Field.MONTH)) {
          throw invalid();
        }
        parts.nameMonth(month(field));
      }
    }
    fields.stream().filter(field -> Character.isDigit(field.charAt(0))).forEach(parts::number);
    if (!parts.hasDate() || parts.has(Field.TIME) || parts.has(Field.WEEKDAY)) {
      throw invalid();
    }
  }

  private void word(String word) {
    switch (word) {
      case "at", "on" -> {}
      case "am", "pm" -> parts.set(Field.HALF, word.equals("pm") ? 1 : 0);
      case "ad", "bc" -> parts.set(Field.ERA, word.equals("bc") ? 1 : 0);
      case "j", "jd", "julian" -> announced = 'j';
      case "t" -> {
        if (kind != TypeKind.TIME && !parts.hasDate()) {
          throw invalid();
        }
        announced = 't';
      }
      case "allballs" -> {
        parts.set(Field.TIME, 0);
        offset("+0");
      }
      default -> {
        if (kind != TypeKind.TIME && DAYS.contains(word)) {
          parts.setDate(
              LocalDate.ofInstant(now.instant(), sessionZone).plusDays(DAYS.indexOf(word) - 1));
        } else if (kind != TypeKind.TIME && month(word) > 0) {
          parts.nameMonth(month(word));
        } else if (kind != TypeKind.TIME && WEEKDAY.matcher(word).matches()) {
          parts.set(Field.WEEKDAY, 0);
        } else {
          setZone(TimeZones.reading(word).orElseThrow(this::invalid));
        }
      }
    }
  }

  private void offset(String written) {
    ZoneOffset offset = TimeZones.isoOffset(written).orElseThrow(this::invalid);
    setZone(local -> local.toInstant(offset));
  }

  private void setZone(Function<LocalDateTime, Instant> reading) {
    if (zone != null) {
      throw invalid();
    }
    zone = reading;
  }

  private GatewayException invalid() {
    String typeName =
        kind == TypeKind.TIMESTAMPTZ ? kind.sqlName() : kind.name().toLowerCase(Locale.ROOT);
    return Errors.invalidText(ErrorCode.INVALID_DATETIME_FORMAT, typeName, text);
  }
}
