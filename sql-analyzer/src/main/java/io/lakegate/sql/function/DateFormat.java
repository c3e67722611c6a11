package io.lakegate.sql.function;

import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Invocation;
import io.lakegate.sql.value.Errors;
import java.time.DayOfWeek;
import java.time.Month;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** Reads the format of {@code to_char}, and turns it into an expression that any engine can run. */
final class DateFormat {
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?i)(fm|tm)?(hh24|hh12|hh|mi|sssss|ssss|ss|ms|us|ff[1-6]|[ap]m|[ap]\\.m\\.|yyyy|yyy|yy|y|iyyy|iyy|iy|iw|id|month|mon|mm|day|dy|ddd|dd|d|ww|w|cc|q|j|rm|tzh|tzm|tz|of)(th)?|\"((?:\\\\.|[^\"\\\\]){0,200})\"?|.",
          Pattern.DOTALL);
  private static final String FRACTION = "_micros($1::time) % 1000000";
  private static final String HOUR12 = "(_hour($1) + 11) % 12 + 1";
  private static final Map<String, Digits> NUMBERS =
      Map.ofEntries(
          digits("hh24", "_hour($1)", 2),
          digits("hh12", HOUR12, 2),
          digits("hh", HOUR12, 2),
          digits("mi", "_minute($1)", 2),
          digits("ss", "_second($1)", 2),
          digits("ssss", "_micros($1::time) / 1000000", 1),
          digits("sssss", "_micros($1::time) / 1000000", 1),
          digits("ms", FRACTION + " / 1000", 3),
          digits("us", FRACTION, 6),
          digits("yyyy", "_year($1)", 4),
          digits("yyy", "_year($1) % 1000", 3),
          digits("yy", "_year($1) % 100", 2),
          digits("y", "_year($1) % 10", 1),
          digits("iyyy", "_isoyear($1)", 4),
          digits("iyy", "_isoyear($1) % 1000", 3),
          digits("iy", "_isoyear($1) % 100", 2),
          digits("iw", "_week($1)", 2),
          digits("id", "_isodow($1)", 1),
          digits("mm", "_month($1)", 2),
          digits("ddd", "_doy($1)", 3),
          digits("dd", "_day($1)", 2),
          digits("d", "_isodow($1) % 7 + 1", 1),
          digits("ww", "(_doy($1) + 6) / 7", 2),
          digits("w", "(_day($1) + 6) / 7", 1),
          digits("cc", "(_year($1) + 99) / 100", 2),
          digits("q", "_quarter($1)", 1),
          digits("j", "$1::date - date '2000-01-01' + 2451545", 1));

  private DateFormat() {}

  private record Digits(String expression, int width) {}

  private static Map.Entry<String, Digits> digits(String field, String expression, int width) {
    return Map.entry(field, new Digits(expression, width));
  }

  /**
   * A field, or else text to copy.
   *
   * @param field in lower case; empty for text
   * @param text as it was written
   * @param suffix {@code th} or {@code TH} for an ordinal, else empty
   */
  record Token(String field, String text, boolean padded, String suffix) {}

  static List<Token> tokens(String format) {
    return TOKEN
        .matcher(format)
        .results()
        .map(
            match ->
                match.group(2) == null
                    ? new Token(
                        "",
                        match.group(4) == null
                            ? match.group()
                            : match.group(4).replaceAll("\\\\(.)", "$1"),
                        false,
                        "")
                    : new Token(
                        match.group(2).toLowerCase(Locale.ROOT),
                        match.group(2),
                        match.group(1) == null,
                        Objects.requireNonNullElse(match.group(3), "")))
        .toList();
  }

  static Expr toChar(Invocation call) {
    List<Token> tokens = tokens(call.text(1));
    Expr value = call.argument(0);
    boolean span = value.type().is(TypeKind.INTERVAL);
    List<Expr> operands =
        new ArrayList<>(List.of(span ? value : call.cast(value, DataType.TIMESTAMP), value));
    StringJoiner pieces = new StringJoiner(" || ", "case when $1 is not null then ", " end");
    for (Token token : tokens) {
      if (token.field().isEmpty()) {
        operands.add(Expr.Literal.of(token.text()));
        pieces.add("$" + operands.size());
      } else {
        pieces.add("(" + (span ? spanField(token) : field(token, call)) + ")");
      }
    }
    return tokens.isEmpty()
        ? new Expr.Literal(DataType.TEXT, null)
        : call.sql(pieces.toString(), operands);
  }

  private static String spanField(Token token) {
    String unit =
        Map.of("dd", "day", "hh24", "hour", "mi", "minute", "ss", "second").get(token.field());
    if (unit == null) {
      throw Errors.unsupported(
          "the format field " + token.text() + " is not supported for an interval");
    }
    String amount = "trunc(extract(" + unit + " from $1))::int8";
    // A negative day counts its sign among its two characters; the other fields do not.
    String zero = unit.equals("day") ? amount + " between 0 and 9" : "abs(" + amount + ") < 10";
    return "case when "
        + amount
        + " < 0 then '-' else '' end || case when "
        + token.padded()
        + " and "
        + zero
        + " then '0' else '' end || abs("
        + amount
        + ")";
  }

  private static String field(Token token, Invocation call) {
    Digits digits = NUMBERS.get(token.field());
    if (digits != null) {
      boolean padded = token.padded() || token.field().equals("ms") || token.field().equals("us");
      return number(digits.expression(), padded ? digits.width() : 1)
          + ordinal(digits.expression(), token.suffix());
    }
    boolean zoned = call.argument(0).type().is(TypeKind.TIMESTAMPTZ);
    return switch (token.field()) {
      case "month", "mon" -> name(token, "_month($1)", Month.values());
      case "day", "dy" -> name(token, "_isodow($1)", DayOfWeek.values());
      case "am", "pm", "a.m.", "p.m." ->
          "case when _hour($1) < 12 then '"
              + token.text().replace('P', 'A').replace('p', 'a')
              + "' else '"
              + token.text().replace('A', 'P').replace('a', 'p')
              + "' end";
      case "ff1", "ff2", "ff3", "ff4", "ff5", "ff6" ->
          "left(" + number(FRACTION, 6) + ", " + token.field().charAt(2) + ")";
      case "tzh" ->
          zoned
              ? "case when extract(timezone from $2) < 0 then '-' else '+' end || "
                  + number("abs(extract(timezone_hour from $2))", 2)
              : "'+00'";
      case "tzm" -> zoned ? number("abs(extract(timezone_minute from $2))", 2) : "'00'";
      case "of" -> "regexp_replace(to_char($2, 'TZH:TZM'), ':00$', '')";
      default -> {
        if (!token.field().equals("tz")
            || (zoned && !call.context().timeZone().normalized().equals(ZoneOffset.UTC))) {
          throw Errors.unsupported("the format field " + token.text() + " is not supported");
        }
        yield zoned ? "'" + cased("UTC", token.text()) + "'" : "''";
      }
    };
  }

  private static String number(String expression, int width) {
    String text = "(" + expression + ")::text";
    return width == 1
        ? text
        : width == 4
            ? "repeat('0', 4 - length(" + text + ")) || " + text
            : "lpad(" + text + ", " + width + ", '0')";
  }

  private static String ordinal(String expression, String suffix) {
    if (suffix.isEmpty()) {
      return "";
    }
    String ending =
        "case when (N) % 100 / 10 = 1 then 'th' when (N) % 10 = 1 then 'st' when (N) % 10 = 2 then 'nd' when (N) % 10 = 3 then 'rd' else 'th' end";
    return " || " + (suffix.equals("TH") ? "upper(" : "(") + ending.replace("N", expression) + ")";
  }

  private static String name(Token token, String number, Enum<?>[] names) {
    boolean full = token.field().equals("month") || token.field().equals("day");
    StringJoiner choice = new StringJoiner(" ", "case " + number + " ", " end");
    for (int i = 0; i < names.length; i++) {
      String name = cased(full ? names[i].name() : names[i].name().substring(0, 3), token.text());
      choice.add(
          "when "
              + (i + 1)
              + " then '"
              + name
              + (full && token.padded() ? " ".repeat(9 - name.length()) : "")
              + "'");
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
