package io.lakegate.sql.function;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Invocation;
import io.lakegate.sql.value.Errors;
import java.time.DayOfWeek;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Turns the format of {@code to_char} into an expression that any engine can run. */
final class DateFormat {
  static final List<String> ROMAN_MONTHS =
      List.of("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII");

  /** The numeric fields, from the parts that are named in capitals. */
  private static final Map<String, Digits> NUMBERS =
      Map.ofEntries(
          digits("hh24", "HOUR", 2),
          digits("hh12", "CLOCK", 2),
          digits("hh", "CLOCK", 2),
          digits("mi", "MINUTE", 2),
          digits("ss", "SECOND", 2),
          digits("ssss", "MICROS / 1000000", 1),
          digits("sssss", "MICROS / 1000000", 1),
          digits("ms", "MICROS % 1000000 / 1000", 3),
          digits("us", "MICROS % 1000000", 6),
          digits("ff1", "MICROS % 1000000 / 100000", 1),
          digits("ff2", "MICROS % 1000000 / 10000", 2),
          digits("ff3", "MICROS % 1000000 / 1000", 3),
          digits("ff4", "MICROS % 1000000 / 100", 4),
          digits("ff5", "MICROS % 1000000 / 10", 5),
          digits("ff6", "MICROS % 1000000", 6),
          digits("yyyy", "YEAR", 4),
          digits("yyy", "YEAR % 1000", 3),
          digits("yy", "YEAR % 100", 2),
          digits("y", "YEAR % 10", 1),
          digits("iyyy", "ISO", 4),
          digits("iyy", "ISO % 1000", 3),
          digits("iy", "ISO % 100", 2),
          digits("i", "ISO % 10", 1),
          digits("iddd", "_week($1) * 7 - 7 + _isodow($1)", 3),
          digits("iw", "_week($1)", 2),
          digits("id", "_isodow($1)", 1),
          digits("mm", "MONTH", 2),
          digits("ddd", "DOY", 3),
          digits("dd", "DAY", 2),
          digits("d", "_isodow($1) % 7 + 1", 1),
          digits("ww", "(DOY - 1) / 7 + 1", 2),
          digits("w", "(DAY - 1) / 7 + 1", 1),
          digits("cc", "CENTURY", 2),
          digits("q", "_quarter($1)", 1),
          digits("j", "$1::date - date '2000-01-01' + 2451545", 1));

  private static final Map<String, String> OF_TIMESTAMP =
      Map.ofEntries(
          Map.entry("HOUR", "_hour($1)"),
          Map.entry("CLOCK", "(_hour($1) + 11) % 12 + 1"),
          Map.entry("MINUTE", "_minute($1)"),
          Map.entry("SECOND", "_second($1)"),
          Map.entry("MICROS", "_micros($1::time)"),
          Map.entry("YEAR", "abs(_civil_year(_year($1)))"),
          Map.entry("ISO", "abs(_civil_year(_isoyear($1)))"),
          Map.entry("MONTH", "_month($1)"),
          Map.entry("DOY", "_doy($1)"),
          Map.entry("DAY", "_day($1)"),
          Map.entry("CENTURY", "extract(century from $1)::int"));

  private static final Map<String, String> OF_INTERVAL =
      Map.of(
          "HOUR", "_micros($1) / 3600000000",
          "CLOCK", "coalesce(nullif(_micros($1) / 3600000000 % 12, 0), 12)",
          "MINUTE", "_micros($1) / 60000000 % 60",
          "SECOND", "_micros($1) / 1000000 % 60",
          "MICROS", "_micros($1)",
          "YEAR", "_months($1) / 12",
          "MONTH", "_months($1) % 12",
          "DOY", "_months($1) * 30 + _days($1)",
          "DAY", "_days($1)",
          "CENTURY", "_months($1) / 1200");

  /** In these a minus sign counts among the field's characters. */
  private static final Set<String> SIGN_COUNTS =
      Set.of("dd", "ddd", "ww", "ms", "us", "ff2", "ff3", "ff4", "ff5", "ff6");

  private static final Set<String> ONLY_OF_DATES =
      Set.of("month mon day dy d id ad a.d. bc b.c. tz tzh tzm of".split(" ", -1));

  private final boolean span;
  private final boolean zoned;
  private final ZoneId zone;

  private record Digits(String expression, int width) {}

  private DateFormat(DataType type, ZoneId zone) {
    this.span = type.is(TypeKind.INTERVAL);
    this.zoned = type.is(TypeKind.TIMESTAMPTZ);
    this.zone = zone;
  }

  private static Map.Entry<String, Digits> digits(String field, String expression, int width) {
    return Map.entry(field, new Digits(expression, width));
  }

  static Expr toChar(Invocation call) {
    List<DateField> fields = DateField.of(call.text(1));
    Expr value = call.argument(0);
    DateFormat format = new DateFormat(value.type(), call.context().timeZone());
    List<Expr> operands =
        new ArrayList<>(List.of(format.span ? value : call.cast(value, DataType.TIMESTAMP), value));
    String present = format.span ? "$1 is not null" : "isfinite($2)";
    StringJoiner pieces = new StringJoiner(" || ", "case when " + present + " then ", " end");
    for (DateField field : fields) {
      if (field.name().isEmpty()) {
        operands.add(Expr.Literal.of(field.text()));
        pieces.add("$" + operands.size());
      } else {
        pieces.add("(" + format.withParts(format.field(field)) + ")::text");
      }
    }
    return fields.isEmpty()
        ? new Expr.Literal(DataType.TEXT, call.text(1).isEmpty() ? null : "")
        : call.sql(pieces.toString(), operands);
  }

  private String withParts(String expression) {
    String sql = expression;
    for (Map.Entry<String, String> part : (span ? OF_INTERVAL : OF_TIMESTAMP).entrySet()) {
      sql =
          sql.replaceAll(
              "(?<!')\\b" + part.getKey() + "\\b", "(" + part.getValue().replace("$", "\\$") + ")");
    }
    return sql;
  }

  private String field(DateField field) {
    if (span && ONLY_OF_DATES.contains(field.name())) {
      throw new GatewayException(
              ErrorCode.INVALID_DATETIME_FORMAT,
              "invalid format specification for an interval value")
          .withHint("Intervals are not tied to specific calendar dates.");
    } else if (span && field.name().matches("i.*|j|q|rm")) {
      throw Errors.unsupported(
          "the format field " + field.text() + " is not supported for an interval");
    }
    Digits digits = NUMBERS.get(field.name());
    if (digits != null) {
      boolean padded = field.padded() || digits.expression().startsWith("MICROS");
      boolean signed = span || field.name().equals("cc");
      String number = "(" + digits.expression() + ")";
      int width = padded ? digits.width() : 1;
      return (signed
              ? signed(number, width, SIGN_COUNTS.contains(field.name()))
              : padded(number, width, field.name().matches("[iy]yyy")))
          + ordinal(number, field.suffix());
    }
    return switch (field.name()) {
      case "fx" -> "''";
      case "y,yyy" ->
          "(YEAR / 1000)::text || ',' || "
              + signed("(YEAR % 1000)", 3, true)
              + ordinal("YEAR", field.suffix());
      case "month", "mon" ->
          name(field, "MONTH", Stream.of(Month.values()).map(Month::name).toList());
      case "day", "dy" ->
          name(field, "_isodow($1)", Stream.of(DayOfWeek.values()).map(DayOfWeek::name).toList());
      case "rm" -> name(field, "MONTH", ROMAN_MONTHS);
      case "am", "pm", "a.m.", "p.m." -> either(field, "HOUR % 24 < 12", "AM", "PM");
      case "ad", "bc", "a.d.", "b.c." -> either(field, "_year($1) > 0", "AD", "BC");
      default -> zone(field);
    };
  }

  private String zone(DateField field) {
    if (!zoned) {
      return Map.of("tz", "''", "tzm", "'00'")
          .getOrDefault(
              field.name(), field.name().equals("of") && !field.padded() ? "'+0'" : "'+00'");
    }
    String hours =
        "case when extract(timezone from $2) < 0 then '-' else '+' end || "
            + padded(
                "abs(extract(timezone_hour from $2))",
                field.padded() || field.name().equals("tzh") ? 2 : 1,
                false);
    String minutes = padded("abs(extract(timezone_minute from $2))", 2, false);
    return switch (field.name()) {
      case "tzh" -> hours;
      case "tzm" -> minutes;
      case "of" ->
          hours
              + " || case when extract(timezone from $2) % 3600 = 0 then '' else ':' || "
              + minutes
              + " end";
      default ->
          zone.normalized().equals(ZoneOffset.UTC)
              ? "'" + cased("UTC", field.text()) + "'"
              : (field.text().equals("tz") ? "lower" : "") + "(_zone_abbreviation($2))";
    };
  }

  private static String either(DateField field, String condition, String yes, String no) {
    String dots = field.name().endsWith(".") ? "$0." : "$0";
    return "case when %s then '%s' else '%s' end"
        .formatted(
            condition,
            cased(yes, field.text()).replaceAll("\\w", dots),
            cased(no, field.text()).replaceAll("\\w", dots));
  }

  private static String padded(String number, int width, boolean mayBeWider) {
    String text = number + "::text";
    if (width == 1) {
      return text;
    }
    String filled = "lpad(" + text + ", " + width + ", '0')";
    return mayBeWider
        ? "case when %s < 1e%d then %s else %s end".formatted(number, width, filled, text)
        : filled;
  }

  private static String signed(String number, int width, boolean signCounts) {
    return "case when %s < 0 then '-' || %s else %s end"
        .formatted(
            number,
            padded("(- " + number + ")", Math.max(1, width - (signCounts ? 1 : 0)), true),
            padded(number, width, true));
  }

  private static String ordinal(String number, String suffix) {
    if (suffix.isEmpty()) {
      return "";
    }
    String ending =
        "case when N % 100 / 10 = 1 then 'th' when N % 10 = 1 then 'st' when N % 10 = 2 then 'nd' when N % 10 = 3 then 'rd' else 'th' end";
    return " || "
        + (suffix.equals("TH") ? "upper(" : "(")
        + ending.replace("N", "abs(" + number + ")")
        + ")";
  }

  private static String name(DateField field, String number, List<String> names) {
    boolean cut = field.name().equals("mon") || field.name().equals("dy");
    int width = cut || !field.padded() ? 0 : field.name().equals("rm") ? 4 : 9;
    StringJoiner choice = new StringJoiner(" ", "case " + number + " ", " end");
    for (int i = 0; i < names.size(); i++) {
      String name = cased(cut ? names.get(i).substring(0, 3) : names.get(i), field.text());
      choice.add(
          "when %d then '%s'"
              .formatted(i + 1, name + " ".repeat(Math.max(0, width - name.length()))));
    }
    return choice.toString();
  }

  /** Gives a name in capitals the case that the field was written in. */
  private static String cased(String name, String written) {
    int capitals =
        Character.isLowerCase(written.charAt(0))
            ? 0
            : Character.isLowerCase(written.charAt(1)) ? 1 : name.length();
    return name.substring(0, capitals) + name.substring(capitals).toLowerCase(Locale.ROOT);
  }
}
