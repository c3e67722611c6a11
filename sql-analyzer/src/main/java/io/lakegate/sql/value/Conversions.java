package io.lakegate.sql.value;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.Interval;
import io.lakegate.api.type.NumericForm;
import io.lakegate.api.type.TypeKind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.InstantSource;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** Casts constants, in one session's time zone and at one moment. */
public record Conversions(ZoneId zone, InstantSource now) {
  /**
   * Converts between two types that PostgreSQL can cast between.
   *
   * @param explicit whether a string that is too long is cut short, as {@code CAST} does
   */
  public Object convert(Object value, DataType from, DataType to, boolean explicit) {
    if (Infinities.sign(value) != 0 && !to.kind().isString()) {
      return Infinities.as(value, to);
    } else if (to.kind().isString()) {
      return fitted(text(value, from, to), to, explicit);
    }
    if (from.kind().isString() || from.kind().isJson() || from.is(TypeKind.UNKNOWN)) {
      Object parsed = parse((String) value, to);
      return to.is(TypeKind.NUMERIC) || to.is(TypeKind.ARRAY)
          ? convert(parsed, to, to, explicit)
          : parsed;
    }
    return switch (to.kind()) {
      case BOOLEAN -> value instanceof Long number ? number != 0 : value;
      case SMALLINT, INTEGER, BIGINT -> integer(value, to);
      case NUMERIC ->
          numeric(
              value instanceof BigDecimal number && Numerics.isMixed(to)
                  ? Numerics.shown(number, from)
                  : value,
              to);
      case REAL -> real(((Number) value).doubleValue(), ((Number) value).floatValue());
      case DOUBLE -> wide((Number) value);
      case DATE -> local(value).toLocalDate();
      case TIME ->
          value instanceof LocalTime
              ? value
              : value instanceof Interval span
                  ? LocalTime.MIDNIGHT.plus(span.micros(), ChronoUnit.MICROS)
                  : local(value).toLocalTime();
      case TIMESTAMP -> local(value);
      case TIMESTAMPTZ ->
          value instanceof Instant ? value : TimeZones.toInstant(local(value), zone);
      case INTERVAL ->
          value instanceof LocalTime time ? new Interval(0, 0, time.toNanoOfDay() / 1000) : value;
      case ARRAY ->
          ((List<?>) value)
              .stream()
                  .map(
                      element ->
                          element == null
                              ? null
                              : convert(element, from.element(), to.element(), explicit))
                  .toList();
      default -> value;
    };
  }

  /** Reads a text form. A numeric keeps the scale that it was written with. */
  public Object parse(String text, DataType type) {
    return ValueParser.parse(text, type, zone, now);
  }

  private String text(Object value, DataType from, DataType to) {
    if (from.is(TypeKind.CHAR) && !to.is(TypeKind.CHAR)) {
      return withoutPadding((String) value);
    }
    return from.is(TypeKind.BOOLEAN) ? value.toString() : ValueFormatter.format(value, from, zone);
  }

  public static String withoutPadding(String text) {
    int end = text.length();
    while (end > 0 && text.charAt(end - 1) == ' ') {
      end--;
    }
    return text.substring(0, end);
  }

  private static String fitted(String text, DataType type, boolean explicit) {
    int limit = type.precision();
    int length = limit == 0 ? 0 : text.codePointCount(0, text.length());
    if (length <= limit) {
      return type.is(TypeKind.CHAR) ? text + " ".repeat(limit - length) : text;
    }
    int end = text.offsetByCodePoints(0, limit);
    if (!explicit && withoutPadding(text).length() > end) {
      throw new GatewayException(ErrorCode.STRING_TOO_LONG, "value too long for type " + type);
    }
    return text.substring(0, end);
  }

  private static long integer(Object value, DataType type) {
    BigInteger whole;
    if (value instanceof Boolean flag) {
      whole = flag ? BigInteger.ONE : BigInteger.ZERO;
    } else if (value instanceof Long number) {
      whole = BigInteger.valueOf(number);
    } else if (value instanceof BigDecimal number) {
      whole = number.setScale(0, RoundingMode.HALF_UP).toBigInteger();
    } else if (Double.isFinite(((Number) value).doubleValue())) {
      whole = new BigDecimal(Math.rint(((Number) value).doubleValue())).toBigInteger();
    } else {
      throw Errors.outOfRange(type);
    }
    if (whole.bitLength() >= Numerics.bits(type)) {
      throw Errors.outOfRange(type);
    }
    return whole.longValue();
  }

  /** A number as a decimal of its own scale. Floats keep the digits that they are sure to have. */
  public static BigDecimal decimal(Object value) {
    if (value instanceof BigDecimal number) {
      return number;
    }
    if (value instanceof Long number) {
      return BigDecimal.valueOf(number);
    }
    double number = ((Number) value).doubleValue();
    if (!Double.isFinite(number)) {
      throw Errors.unsupported("a numeric cannot be NaN or infinite here");
    }
    return NumericForm.TRIMMED.shown(
        new BigDecimal(
            number, new MathContext(value instanceof Float ? 6 : 15, RoundingMode.HALF_EVEN)));
  }

  private static BigDecimal numeric(Object value, DataType type) {
    if (Numerics.isFloating(type)) {
      return decimal(value);
    }
    BigDecimal scaled = decimal(value).setScale(type.scale(), RoundingMode.HALF_UP);
    if (scaled.precision() > type.precision()) {
      throw Errors.outOfRange(type);
    }
    return Numerics.isMixed(type) && decimal(value).compareTo(scaled) == 0
        ? decimal(value)
        : scaled;
  }

  private static double wide(Number value) {
    double wide = value.doubleValue();
    if (value instanceof BigDecimal number
        && (Double.isInfinite(wide) || (wide == 0 && number.signum() != 0))) {
      throw Errors.outOfRange(DataType.DOUBLE);
    }
    return wide;
  }

  private static float real(double wide, float narrow) {
    if ((Float.isInfinite(narrow) && Double.isFinite(wide)) || (narrow == 0 && wide != 0)) {
      throw Errors.outOfRange(DataType.REAL);
    }
    return narrow;
  }

  private LocalDateTime local(Object value) {
    if (value instanceof LocalDate date) {
      return date.atStartOfDay();
    }
    return value instanceof Instant instant
        ? LocalDateTime.ofInstant(instant, zone)
        : (LocalDateTime) value;
  }
}
