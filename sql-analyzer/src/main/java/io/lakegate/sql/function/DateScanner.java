package io.lakegate.sql.function;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.sql.value.Errors;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads a date or time by a format, for {@code to_date} and {@code to_timestamp}. */
final class DateScanner {
  private static final Map<String, Integer> WIDTHS =
      Map.ofEntries(
          Map.entry("yyyy", 4),
          Map.entry("yy", 2),
          Map.entry("mm", 2),
          Map.entry("dd", 2),
          Map.entry("ddd", 3),
          Map.entry("hh24", 2),
          Map.entry("hh12", 2),
          Map.entry("hh", 2),
          Map.entry("mi", 2),
          Map.entry("ss", 2),
          Map.entry("ms", 3),
          Map.entry("us", 6));

  private final String text;
  private final Map<String, Integer> fields = new HashMap<>();
  private int at;

  private DateScanner(String text) {
    this.text = text;
  }

  static LocalDateTime scan(String text, String format) {
    DateScanner scanner = new DateScanner(text);
    List<DateFormat.Token> tokens = DateFormat.tokens(format);
    for (int i = 0; i < tokens.size() && scanner.at < text.length(); i++) {
      scanner.read(
          tokens.get(i), i + 1 < tokens.size() && WIDTHS.containsKey(tokens.get(i + 1).field()));
    }
    try {
      return scanner.result();
    } catch (DateTimeException e) {
      throw Errors.fieldOutOfRange(text);
    }
  }

  private void read(DateFormat.Token token, boolean numberFollows) {
    if (token.field().isEmpty()) {
      boolean separator =
          token.text().length() == 1 && !Character.isLetterOrDigit(token.text().charAt(0));
      at += separator && Character.isLetterOrDigit(text.charAt(at)) ? 0 : token.text().length();
      return;
    }
    while (text.startsWith(" ", at)) {
      at++;
    }
    switch (token.field()) {
      case "month", "mon" -> fields.put("mm", name(token, Month.values()));
      case "day", "dy" -> name(token, DayOfWeek.values());
      case "am", "pm" -> fields.put("pm", oneOf(token, List.of("AM", "PM")));
      default -> number(token, numberFollows);
    }
  }

  private void number(DateFormat.Token token, boolean numberFollows) {
    Integer width = WIDTHS.get(token.field());
    if (width == null) {
      throw Errors.unsupported("the format field " + token.text() + " is not supported for input");
    }
    int start = at;
    while (at < text.length()
        && at - start < (numberFollows ? width : 9)
        && text.charAt(at) >= '0'
        && text.charAt(at) <= '9') {
      at++;
    }
    if (at == start) {
      throw invalid(token);
    }
    String digits = text.substring(start, at);
    boolean fraction = token.field().equals("ms") || token.field().equals("us");
    fields.put(
        token.field(),
        Integer.valueOf(
            fraction ? digits + "0".repeat(Math.max(0, width - digits.length())) : digits));
    at += token.suffix().length();
  }

  private int name(DateFormat.Token token, Enum<?>[] names) {
    boolean full = token.field().equals("month") || token.field().equals("day");
    return 1
        + oneOf(
            token,
            Arrays.stream(names)
                .map(name -> full ? name.name() : name.name().substring(0, 3))
                .toList());
  }

  private int oneOf(DateFormat.Token token, List<String> words) {
    for (int i = 0; i < words.size(); i++) {
      if (text.regionMatches(true, at, words.get(i), 0, words.get(i).length())) {
        at += words.get(i).length();
        return i;
      }
    }
    throw invalid(token);
  }

  private GatewayException invalid(DateFormat.Token token) {
    return new GatewayException(
        ErrorCode.INVALID_DATETIME_FORMAT,
        "invalid value \""
            + text.substring(at, Math.min(text.length(), at + token.text().length()))
            + "\" for \""
            + token.text()
            + "\"");
  }

  /** As in PostgreSQL, a missing or zero month or day is the first, and a missing year is 1 BC. */
  private LocalDateTime result() {
    int year = fields.getOrDefault("yyyy", 0);
    Integer shortYear = fields.get("yy");
    if (shortYear != null) {
      year = shortYear + (shortYear < 70 ? 2000 : shortYear < 100 ? 1900 : 0);
    }
    Integer dayOfYear = fields.get("ddd");
    LocalDate date =
        dayOfYear != null
            ? LocalDate.ofYearDay(year, dayOfYear)
            : LocalDate.of(
                year,
                Math.max(1, fields.getOrDefault("mm", 1)),
                Math.max(1, fields.getOrDefault("dd", 1)));
    int hour = fields.getOrDefault("hh24", 0);
    Integer clockHour = fields.containsKey("hh12") ? fields.get("hh12") : fields.get("hh");
    if (clockHour != null) {
      if (clockHour < 1 || clockHour > 12) {
        throw new GatewayException(
            ErrorCode.INVALID_DATETIME_FORMAT,
            "hour \"" + clockHour + "\" is invalid for the 12-hour clock");
      }
      hour = clockHour % 12 + 12 * fields.getOrDefault("pm", 0);
    }
    long micros = fields.getOrDefault("ms", 0) * 1000L + fields.getOrDefault("us", 0);
    return date.atTime(hour, fields.getOrDefault("mi", 0), fields.getOrDefault("ss", 0))
        .plus(micros, ChronoUnit.MICROS);
  }
}
