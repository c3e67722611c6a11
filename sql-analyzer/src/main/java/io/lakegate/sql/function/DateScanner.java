package io.lakegate.sql.function;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.sql.value.Errors;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Month;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads a date or time by a format, for {@code to_date} and {@code to_timestamp}. */
final class DateScanner {
  private static final Pattern NUMBER = Pattern.compile("\\s*[+-]?\\d+");
  private static final Pattern THOUSANDS = Pattern.compile("([+-]?\\d{1,6}),(\\d{1,3})");
  private static final Set<String> WORDS =
      Set.of("month mon day dy rm am pm a.m. p.m. ad bc a.d. b.c. fx tz tzh of".split(" ", -1));
  private static final Set<String> ISO = Set.of("iddd", "id", "iw", "iyyy", "iyy", "iy", "i");
  private static final Set<String> GREGORIAN =
      Set.of("ddd dd d mm month mon rm ww w y,yyy yyyy yyy yy y".split(" ", -1));

  private final String text;
  private final ScannedDate result = new ScannedDate();
  private final Set<Boolean> calendars = new HashSet<>();
  private int at;

  /** Whether each character of the format stands for exactly one of the text. */
  private boolean fixed;

  /** Blanks that were passed over, and that the format's next characters may stand for. */
  private int skipped;

  private boolean numberFollows;

  private DateScanner(String text) {
    this.text = text;
  }

  static ScannedDate scan(String text, String format) {
    DateScanner scanner = new DateScanner(text);
    List<DateField> fields = DateField.of(format);
    try {
      for (int i = 0; i < fields.size() && scanner.at < text.length(); i++) {
        DateField field = fields.get(i);
        if (i == 0 && !field.name().equals("fx")) {
          scanner.skipBlanks();
        }
        scanner.numberFollows = i + 1 < fields.size() && isNumber(fields.get(i + 1));
        if (field.name().isEmpty()) {
          field.text().codePoints().forEach(c -> scanner.pass(!field.quoted() && isSeparator(c)));
        } else {
          scanner.read(field);
        }
      }
    } catch (NumberFormatException e) {
      throw new DateTimeException(text, e);
    }
    return scanner.result;
  }

  private static boolean isNumber(DateField field) {
    return field.name().isEmpty()
        ? Character.isDigit(field.text().charAt(0))
        : !WORDS.contains(field.name());
  }

  private static boolean isSeparator(int c) {
    return c < 0x7f && !Character.isLetterOrDigit(c);
  }

  private void skipBlanks() {
    for (; !fixed && at < text.length() && Character.isWhitespace(text.charAt(at)); at++) {
      skipped++;
    }
  }

  private void pass(boolean separator) {
    if (at >= text.length()) {
      return;
    }
    if (!fixed && (separator ? !isSeparator(text.charAt(at)) : skipped > 0)) {
      skipped--;
    } else {
      at = text.offsetByCodePoints(at, 1);
    }
  }

  private void read(DateField field) {
    String name = field.name();
    fixed |= name.equals("fx");
    skipBlanks();
    if (ISO.contains(name) || GREGORIAN.contains(name)) {
      calendars.add(ISO.contains(name));
      result.iso = ISO.contains(name);
    }
    if (calendars.size() > 1) {
      throw invalid("invalid combination of date conventions");
    }
    if (WORDS.contains(name)) {
      word(field);
    } else {
      number(field);
      for (int i = 0; i < field.suffix().length() && at < text.length(); i++) {
        at = text.offsetByCodePoints(at, 1);
      }
    }
    skipped = 0;
    skipBlanks();
  }

  private void word(DateField field) {
    switch (field.name()) {
      case "fx" -> {}
      case "month", "mon" -> result.set("mm", 1 + name(field, Month.values()));
      case "day", "dy" -> result.set("id", 1 + name(field, DayOfWeek.values()));
      case "rm" -> result.set("mm", 1 + oneOf(field, DateFormat.ROMAN_MONTHS));
      case "am", "pm" -> result.setHalf(oneOf(field, List.of("am", "pm")));
      case "a.m.", "p.m." -> result.setHalf(oneOf(field, List.of("a.m.", "p.m.")));
      case "ad", "bc" -> result.set("bc", oneOf(field, List.of("ad", "bc")));
      case "a.d.", "b.c." -> result.set("bc", oneOf(field, List.of("a.d.", "b.c.")));
      case "tzh" -> {
        boolean signed = at < text.length() && "+- ".indexOf(text.charAt(at)) >= 0;
        // A separator of the format may have taken the minus sign.
        boolean west = text.startsWith("-", signed ? at++ : skipped > 0 ? at - 1 : -1);
        result.zoneSign = west ? -1 : 1;
        result.set("tzh", digits(field, 2));
      }
      default ->
          throw Errors.unsupported(
              "formatting field \"" + field.text() + "\" is only supported in to_char");
    }
  }

  private void number(DateField field) {
    String name = field.name();
    int start = at;
    switch (name) {
      case "hh", "hh12" -> {
        result.set("hh24", digits(field, 2));
        result.twelveHours = true;
      }
      case "ms", "us", "ff1", "ff2", "ff3", "ff4", "ff5", "ff6" -> {
        int unit = name.equals("ms") ? 3 : 6;
        int width = name.startsWith("ff") ? name.charAt(2) - '0' : unit;
        result.precision = name.startsWith("ff") ? width : result.precision;
        int value = digits(field, width);
        result.set(
            unit == 3 ? "ms" : "us", value * (int) Math.pow(10, Math.max(0, unit - (at - start))));
      }
      case "yyyy", "yyy", "yy", "y", "iyyy", "iyy", "iy", "i" -> {
        int year = digits(field, name.length());
        result.set("year", name.length() < 4 && at - start < 4 ? near2020(year) : year);
        result.shortYear = name.length() <= 2;
      }
      case "y,yyy" -> {
        Matcher parts = THOUSANDS.matcher(text).region(at, text.length());
        if (!parts.lookingAt()) {
          throw invalid(field);
        }
        result.set(
            "year", Integer.parseInt(parts.group(1)) * 1000 + Integer.parseInt(parts.group(2)));
        at = parts.end();
      }
      case "iddd" -> result.set("ddd", digits(field, 3));
      case "iw" -> result.set("ww", digits(field, 2));
      case "id" -> result.set("id", Math.min(7, digits(field, 1)));
      case "hh24", "tzm" -> {
        result.set(name, digits(field, 2));
        result.zoneSign = name.equals("tzm") && result.zoneSign == 0 ? 1 : result.zoneSign;
      }
      default -> result.set(name.equals("sssss") ? "ssss" : name, digits(field, name.length()));
    }
  }

  private static int near2020(int year) {
    return year
        + (year < 70 ? 2000 : year < 100 ? 1900 : year < 520 ? 2000 : year < 1000 ? 1000 : 0);
  }

  /** Takes all the digits that there are, unless another number follows at once. */
  private int digits(DateField field, int width) {
    boolean bounded = numberFollows && field.padded() && field.suffix().isEmpty();
    while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
      at++;
    }
    if (bounded && at + width > text.length()) {
      throw invalid("source string too short for \"" + field.text() + "\" formatting field");
    }
    Matcher number = NUMBER.matcher(text).region(at, bounded ? at + width : text.length());
    if (!(bounded ? number.matches() : number.lookingAt())) {
      throw invalid(field);
    }
    at = number.end();
    return Integer.parseInt(number.group());
  }

  private int name(DateField field, Enum<?>[] names) {
    boolean full = field.name().equals("month") || field.name().equals("day");
    return oneOf(
        field,
        Stream.of(names).map(name -> full ? name.name() : name.name().substring(0, 3)).toList());
  }

  /** The index of the longest word that comes next. */
  private int oneOf(DateField field, List<String> words) {
    int found = -1;
    for (int i = 0; i < words.size(); i++) {
      if (text.regionMatches(true, at, words.get(i), 0, words.get(i).length())
          && (found < 0 || words.get(i).length() > words.get(found).length())) {
        found = i;
      }
    }
    if (found < 0) {
      throw invalid(field);
    }
    at += words.get(found).length();
    return found;
  }

  private GatewayException invalid(DateField field) {
    String value = text.substring(at, Math.min(text.length(), at + field.text().length()));
    return invalid("invalid value \"" + value + "\" for \"" + field.text() + "\"");
  }

  static GatewayException invalid(String message) {
    return new GatewayException(ErrorCode.INVALID_DATETIME_FORMAT, message);
  }
}
