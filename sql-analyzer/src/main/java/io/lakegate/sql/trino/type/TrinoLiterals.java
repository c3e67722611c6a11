package io.lakegate.sql.trino.type;

import io.lakegate.api.error.GatewayException;
import io.lakegate.api.error.TrinoError;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.Interval;
import io.lakegate.api.type.TrinoTypes;
import io.lakegate.sql.bind.Binding;
import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.value.Errors;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads Trino's constants. */
public record TrinoLiterals(Binding binding) {
  private static final Pattern DECIMAL = Pattern.compile("[+-]?(?:\\d+\\.?\\d*|\\.\\d+)");
  private static final int MAX_DECIMAL_LENGTH = 1000;
  private static final List<String> FIELDS =
      List.of("year", "month", "day", "hour", "minute", "second");

  /** By field: what stands in front of it, and the months or the milliseconds that it counts. */
  private static final List<String> SEPARATORS = List.of("", "-", "", " ", ":", ":");

  private static final List<Long> UNITS = List.of(12L, 1L, 86_400_000L, 3_600_000L, 60_000L, 1000L);

  public static Expr text(String value) {
    return new Expr.Literal(TrinoTypes.varchar(value.codePointCount(0, value.length())), value);
  }

  public static Expr number(String digits) {
    if (digits.contains("e")) {
      return new Expr.Literal(DataType.DOUBLE, Double.valueOf(digits));
    } else if (digits.contains(".")) {
      return decimal(digits);
    }
    try {
      return Expr.Literal.of(Long.parseLong(digits));
    } catch (NumberFormatException e) {
      throw TrinoError.SYNTAX_ERROR.error("Invalid numeric literal: " + Errors.quoted(digits));
    }
  }

  public static Expr decimal(String text) {
    if (text.length() <= MAX_DECIMAL_LENGTH && DECIMAL.matcher(text).matches()) {
      BigDecimal value = new BigDecimal(text);
      int precision = Math.max(value.precision(), value.scale());
      if (precision <= DataType.MAX_PRECISION) {
        return new Expr.Literal(DataType.numeric(precision, value.scale()), value);
      }
    }
    throw invalid(text, "decimal");
  }

  private static GatewayException invalid(String text, String type) {
    return TrinoError.INVALID_LITERAL.error(
        Errors.quoted(text) + " is not a valid " + type.toUpperCase(Locale.ROOT) + " literal");
  }

  public static Expr time(String text) {
    TimeText time = TimeText.time(text).orElseThrow(() -> invalid(text, "time"));
    return new Expr.Literal(
        TrinoTypes.time(time.digits()), time.local(time.digits()).toLocalTime());
  }

  public static Expr timestamp(String text) {
    TimeText time = TimeText.timestamp(text).orElseThrow(() -> invalid(text, "timestamp"));
    ZoneId zone = time.zone();
    if (zone == null) {
      return new Expr.Literal(TrinoTypes.timestamp(time.digits()), time.local(time.digits()));
    }
    return valid(
        new Expr.Literal(TrinoTypes.zoned(time.digits(), zone), time.instant(time.digits(), zone)),
        text);
  }

  /** A constant of any other type is a cast of its text. */
  public Expr of(DataType type, String text) {
    return valid(new TrinoCasts(binding).tryCast(text(text), type), text);
  }

  private static Expr valid(Expr constant, String text) {
    if (constant.isNullConstant()) {
      throw invalid(text, TrinoTypes.name(constant.type()));
    }
    return constant;
  }

  /** Fields may be left out at the end, and none has an upper bound. */
  public static Expr interval(Syntax.QualifiedInterval written) {
    int first = FIELDS.indexOf(written.from());
    int last = FIELDS.indexOf(written.to());
    boolean months = first <= FIELDS.indexOf("month");
    StringBuilder form = new StringBuilder("([+-]?)");
    for (int field = first; field <= last; field++) {
      String number =
          FIELDS.get(field).equals("second") ? "(\\d{1,9}(?:\\.\\d{0,100})?)" : "(\\d{1,9})";
      form.append(field == first ? number : "(?:" + SEPARATORS.get(field) + number);
    }
    Matcher parts =
        Pattern.compile(form + ")?".repeat(Math.max(0, last - first))).matcher(written.text());
    if (last < first || months != (last <= FIELDS.indexOf("month"))) {
      throw invalid(written.text(), "interval " + written.from() + " to " + written.to());
    } else if (!parts.matches()) {
      throw written.text().matches("(?s).*\\d{10}.*") || first != last
          ? Errors.unsupported(
              "an interval in the form " + Errors.quoted(written.text()) + " is not supported")
          : invalid(written.text(), "interval " + written.from());
    }
    long amount = 0;
    for (int field = first; field <= last && parts.group(field - first + 2) != null; field++) {
      amount +=
          new BigDecimal(parts.group(field - first + 2))
              .multiply(BigDecimal.valueOf(UNITS.get(field)))
              .longValue();
    }
    if (amount > (months ? Integer.MAX_VALUE : Long.MAX_VALUE / 1000)) {
      throw Errors.unsupported("so long an interval is not supported");
    }
    long signed = parts.group(1).equals("-") ? -amount : amount;
    return months
        ? new Expr.Literal(TrinoTypes.YEAR_MONTH, new Interval((int) signed, 0, 0))
        : new Expr.Literal(TrinoTypes.DAY_SECOND, new Interval(0, 0, signed * 1000));
  }
}
