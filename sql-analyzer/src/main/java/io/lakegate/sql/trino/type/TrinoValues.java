package io.lakegate.sql.trino.type;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.Interval;
import io.lakegate.api.type.TrinoTypes;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.value.Conversions;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.Numerics;
import io.lakegate.sql.value.Times;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Trino's casts of single values. */
public final class TrinoValues {
  private static final Pattern UUID_FORM =
      Pattern.compile("\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
  private static final int LAST_YEAR = 9999;

  /** No number that fits any type is written with more characters, but for idle zeros. */
  private static final int MAX_NUMBER_LENGTH = 1000;

  private TrinoValues() {}

  /** From text or from a number; null if the type has no such value. */
  public static @Nullable Object cast(Object value, DataType type, ZoneId session) {
    if (value instanceof String text) {
      try {
        return parse(text, type, session);
      } catch (NumberFormatException e) {
        return null;
      }
    } else if (value instanceof Double || value instanceof Float) {
      double number = ((Number) value).doubleValue();
      if (type.kind().isFloat() || !Double.isFinite(number)) {
        return type.is(TypeKind.REAL)
            ? (Object) (float) number
            : type.is(TypeKind.DOUBLE) ? (Object) number : null;
      }
      return exact(
          type.kind().isInteger() ? new BigDecimal(number) : shortest((Number) value), type);
    }
    BigDecimal number = Conversions.decimal(value);
    return type.is(TypeKind.REAL)
        ? (Object) number.floatValue()
        : type.is(TypeKind.DOUBLE) ? (Object) number.doubleValue() : exact(number, type);
  }

  /** Before Java 19, {@code toString} may give more digits than are needed. */
  private static BigDecimal shortest(Number value) {
    return new BigDecimal(
        value instanceof Float real
            ? NumberOutput.toString(real, true)
            : NumberOutput.toString(value.doubleValue(), true));
  }

  private static @Nullable Object exact(BigDecimal number, DataType type) {
    int whole = number.signum() == 0 ? 0 : number.precision() - number.scale();
    if (whole > DataType.MAX_PRECISION) {
      return null;
    }
    BigDecimal rounded =
        (whole < -DataType.MAX_PRECISION ? BigDecimal.ZERO : number)
            .setScale(type.scale(), RoundingMode.HALF_UP);
    if (type.is(TypeKind.NUMERIC)) {
      return rounded.precision() <= type.precision() ? rounded : null;
    }
    return rounded.toBigInteger().bitLength() < bits(type) ? rounded.longValue() : null;
  }

  static int bits(DataType integer) {
    return integer.equals(TrinoTypes.TINYINT) ? Byte.SIZE : Numerics.bits(integer);
  }

  private static @Nullable Object parse(String text, DataType type, ZoneId session) {
    if (type.kind().isNumber() && text.length() > MAX_NUMBER_LENGTH) {
      throw Errors.unsupported(
          "a number of more than " + MAX_NUMBER_LENGTH + " characters is not supported");
    }
    return switch (type.kind()) {
      case BOOLEAN ->
          switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "t", "1" -> true;
            case "false", "f", "0" -> false;
            default -> null;
          };
      case SMALLINT, INTEGER, BIGINT ->
          exact(BigDecimal.valueOf(Long.parseLong(text.trim())), type);
      case NUMERIC -> exact(new BigDecimal(text), type);
      case REAL -> Float.parseFloat(text);
      case DOUBLE -> Double.parseDouble(text);
      case UUID -> UUID_FORM.matcher(text).matches() ? java.util.UUID.fromString(text) : null;
      case DATE -> TimeText.date(text).orElse(null);
      case TIME ->
          TimeText.time(text.strip())
              .map(time -> time.local(TrinoTypes.digits(type)).toLocalTime())
              .orElse(null);
      case TIMESTAMP ->
          TimeText.timestamp(text.strip())
              .map(time -> time.local(TrinoTypes.digits(type)))
              .orElse(null);
      case TIMESTAMPTZ ->
          TimeText.timestamp(text.strip())
              .map(time -> time.instant(TrinoTypes.digits(type), session))
              .orElse(null);
      default -> throw new IllegalArgumentException(type.toString());
    };
  }

  static LocalDate ordinary(LocalDate date) {
    if (date.getYear() < 1 || date.getYear() > LAST_YEAR) {
      throw Errors.unsupported("the text of a year outside 1 to 9999 is not supported");
    }
    return date;
  }

  /** What a cast to {@code varchar} gives. */
  public static String text(Object value, DataType type) {
    return switch (type.kind()) {
      case NUMERIC -> ((BigDecimal) value).toPlainString();
      case REAL -> scientific((Float) value, "0.0#####E0");
      case DOUBLE -> scientific((Double) value, "0.0###################E0");
      case DATE -> ordinary((LocalDate) value).toString();
      case TIME -> clock((LocalTime) value, TrinoTypes.digits(type));
      case TIMESTAMP ->
          ordinary(((LocalDateTime) value).toLocalDate())
              + " "
              + clock(((LocalDateTime) value).toLocalTime(), TrinoTypes.digits(type));
      case TIMESTAMPTZ -> {
        ZoneId zone = TrinoTypes.requireZone(type);
        yield text(
                LocalDateTime.ofInstant((Instant) value, zone),
                TrinoTypes.timestamp(TrinoTypes.digits(type)))
            + " "
            + zone.getId();
      }
      case INTERVAL -> span((Interval) value, type);
      default -> value.toString();
    };
  }

  private static String scientific(double number, String pattern) {
    if (number == 0) {
      return 1 / number < 0 ? "-0E0" : "0E0";
    }
    return Double.isFinite(number)
        ? new DecimalFormat(pattern, DecimalFormatSymbols.getInstance(Locale.ROOT)).format(number)
        : Double.toString(number);
  }

  private static String clock(LocalTime time, int digits) {
    return String.format(Locale.ROOT, "%1$tT.%1$tN", time).substring(0, clockLength(digits));
  }

  static int clockLength(int digits) {
    return "00:00:00".length() + (digits == 0 ? 0 : digits + 1);
  }

  private static String span(Interval span, DataType type) {
    String sign = span.months() < 0 || span.micros() < 0 ? "-" : "";
    long months = Math.abs((long) span.months());
    long micros = Math.abs(span.micros());
    return type.equals(TrinoTypes.YEAR_MONTH)
        ? sign + months / 12 + "-" + months % 12
        : sign
            + micros / Times.MICROS_PER_DAY
            + " "
            + clock(LocalTime.ofNanoOfDay(micros % Times.MICROS_PER_DAY * 1000), 3);
  }
}
