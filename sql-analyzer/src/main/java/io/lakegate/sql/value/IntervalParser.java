package io.lakegate.sql.value;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.Interval;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads intervals in PostgreSQL's, the SQL standard's and ISO 8601's forms. */
public final class IntervalParser {
  private static final String NUMBER = "[+-]?\\s*(?:\\d+\\.?\\d*|\\.\\d+)";
  private static final Pattern PART =
      Pattern.compile(
          "[\\s,]*(?:(?<sign>[+-]?)(?<first>\\d+)(?:-(?<months>\\d+)|:(?<minutes>\\d+)(?::(?<seconds>\\d+))?(?<fraction>\\.\\d*)?)|(?<amount>"
              + NUMBER
              + ")\\s*(?<unit>[a-z]+)?)");
  private static final Pattern ISO_PART = Pattern.compile("(t)?(" + NUMBER + ")([ymwdhs])");

  private static final Pattern ISO_FIELDS =
      Pattern.compile("p(\\d{1,4})-(\\d+)(?:-(\\d+))?(?:t(\\d+):(\\d+)(?::(\\d+\\.?\\d*))?)?");

  private final String text;
  private final Set<String> seen = new HashSet<>();
  private long months;
  private long days;
  private long micros;

  private IntervalParser(String text) {
    this.text = text;
  }

  static Interval parse(String text) {
    return parse(text, "second", "second");
  }

  /**
   * Reads an interval whose type names its fields.
   *
   * @param lastField the unit of a bare number; anything smaller is cut off
   */
  public static Interval parse(String text, String firstField, String lastField) {
    IntervalParser parser = new IntervalParser(text);
    String lower = text.strip().toLowerCase(Locale.ROOT);
    if (lower.isEmpty() || lower.length() > 256) {
      throw parser.invalid();
    }
    try {
      if (text.startsWith("P")) {
        parser.readIso(lower);
      } else {
        parser.readWords(
            lower, firstField.equals("minute") && lastField.equals("second"), lastField);
      }
      return parser.truncatedTo(lastField);
    } catch (ArithmeticException e) {
      throw parser.overflow();
    }
  }

  private GatewayException overflow() {
    return new GatewayException(
        ErrorCode.INTERVAL_FIELD_OVERFLOW,
        "interval field value out of range: " + Errors.quoted(text));
  }

  private void readIso(String lower) {
    Matcher fields = ISO_FIELDS.matcher(lower);
    if (fields.matches()) {
      List<String> units = List.of("year", "month", "day", "hour", "minute", "second");
      IntStream.range(0, 6)
          .filter(i -> fields.group(i + 1) != null)
          .forEach(i -> add(new BigDecimal(fields.group(i + 1)), units.get(i)));
      return;
    }
    Matcher part = ISO_PART.matcher(lower);
    boolean inTime = false;
    int at = 1;
    do {
      if (!part.region(at, lower.length()).lookingAt()) {
        throw invalid();
      }
      inTime |= part.group(1) != null;
      add(
          new BigDecimal(part.group(2)),
          part.group(3).equals("m") && !inTime ? "month" : Times.unit(part.group(3)));
      at = part.end();
    } while (at < lower.length());
  }

  private void readWords(String lower, boolean minutesFirst, String bareUnit) {
    if (!lower.matches("(?s).*\\d.*")) {
      throw invalid();
    }
    boolean ago = lower.endsWith(" ago");
    int end = lower.length() - (ago ? 4 : 0);
    Matcher part = PART.matcher(lower);
    for (int at = lower.startsWith("@") ? 1 : 0; at < end; at = part.end()) {
      if (!part.region(at, end).lookingAt()) {
        throw invalid();
      }
      if (part.group("amount") == null) {
        addCompound(part, minutesFirst);
      } else {
        // A bare number before a time of day, or before hours, counts days.
        boolean beforeHours = part.end() < end;
        if (part.group("unit") == null
            && (beforeHours ? !startsWithHours(lower.substring(part.end(), end), bareUnit) : ago)) {
          throw invalid();
        }
        String unit =
            part.group("unit") != null
                ? Times.unit(part.group("unit"))
                : beforeHours ? "day" : bareUnit;
        add(new BigDecimal(part.group("amount").replaceAll("\\s", "")), unit);
      }
    }
    if (ago) {
      months = -months;
      days = -days;
      micros = -micros;
    }
  }

  private static boolean startsWithHours(String rest, String bareUnit) {
    Matcher next = PART.matcher(rest);
    return next.lookingAt()
        && (next.group("minutes") != null
            || (next.group("amount") != null
                && Times.unit(Objects.requireNonNullElse(next.group("unit"), bareUnit))
                    .equals("hour")));
  }

  private void addCompound(Matcher part, boolean minutesFirst) {
    String sign = part.group("sign");
    String fraction = Objects.requireNonNullElse(part.group("fraction"), "");
    List<String> units =
        part.group("months") != null
            ? List.of("year", "month")
            : part.group("seconds") == null && (minutesFirst || !fraction.isEmpty())
                ? List.of("minute", "second")
                : List.of("hour", "minute", "second");
    List<String> amounts =
        Stream.of("first", "months", "minutes", "seconds")
            .map(part::group)
            .filter(Objects::nonNull)
            .toList();
    for (int i = 0; i < amounts.size(); i++) {
      BigDecimal amount =
          new BigDecimal(sign + amounts.get(i) + (i == amounts.size() - 1 ? fraction : ""));
      int most = units.get(i).equals("month") ? 11 : units.get(i).equals("second") ? 60 : 59;
      if ((i > 0 || units.get(i).equals("minute"))
          && amount.abs().toBigInteger().intValueExact() > most) {
        throw overflow();
      }
      add(amount, units.get(i));
    }
    // A time of day stands for all of its units, written or not.
    for (String unit :
        part.group("months") != null
            ? List.<String>of()
            : List.of("hour", "minute", "second", "millisecond", "microsecond")) {
      if (!units.subList(0, amounts.size()).contains(unit) && !seen.add(unit)) {
        throw invalid();
      }
    }
  }

  private void add(BigDecimal amount, String unit) {
    if (!seen.add(unit)) {
      throw invalid();
    }
    switch (unit) {
      case "millennium" -> months += rounded(amount, 12_000);
      case "century" -> months += rounded(amount, 1200);
      case "decade" -> months += rounded(amount, 120);
      case "year" -> months += rounded(amount, 12);
      case "month" -> {
        months += amount.toBigInteger().intValueExact();
        addDays(amount.remainder(BigDecimal.ONE).multiply(BigDecimal.valueOf(30)));
      }
      case "week" -> addDays(amount.multiply(BigDecimal.valueOf(7)));
      case "day" -> addDays(amount);
      case "hour" -> addMicros(amount, 3600 * Times.MICROS_PER_SECOND);
      case "minute" -> addMicros(amount, 60 * Times.MICROS_PER_SECOND);
      case "second" -> addMicros(amount, Times.MICROS_PER_SECOND);
      case "millisecond" -> addMicros(amount, 1000);
      case "microsecond" -> addMicros(amount, 1);
      default -> throw invalid();
    }
  }

  private void addDays(BigDecimal amount) {
    days += amount.toBigInteger().intValueExact();
    addMicros(amount.remainder(BigDecimal.ONE), Times.MICROS_PER_DAY);
  }

  private void addMicros(BigDecimal amount, long perUnit) {
    micros = Math.addExact(micros, rounded(amount, perUnit));
  }

  private static long rounded(BigDecimal amount, long factor) {
    return amount
        .multiply(BigDecimal.valueOf(factor))
        .setScale(0, RoundingMode.HALF_EVEN)
        .longValueExact();
  }

  private Interval truncatedTo(String field) {
    int allMonths = Math.toIntExact(months);
    int allDays = Math.toIntExact(days);
    return switch (field) {
      case "year" -> new Interval(allMonths / 12 * 12, 0, 0);
      case "month" -> new Interval(allMonths, 0, 0);
      case "day" -> new Interval(allMonths, allDays, 0);
      case "hour" ->
          new Interval(allMonths, allDays, micros - micros % (3600 * Times.MICROS_PER_SECOND));
      case "minute" ->
          new Interval(allMonths, allDays, micros - micros % (60 * Times.MICROS_PER_SECOND));
      default -> new Interval(allMonths, allDays, micros);
    };
  }

  private GatewayException invalid() {
    return Errors.invalidText(ErrorCode.INVALID_DATETIME_FORMAT, "interval", text);
  }
}
