package io.lakegate.sql.value;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.Interval;
import io.lakegate.api.type.TypeKind;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes a value as PostgreSQL's output functions do. */
public final class ValueFormatter {
  private static final Pattern NEEDS_QUOTES = Pattern.compile("(?i)^$|^null$|[{},\"\\\\\\s]");

  private ValueFormatter() {}

  public static String format(Object value, DataType type, ZoneId zone) {
    if (Infinities.sign(value) != 0) {
      return Infinities.sign(value) > 0 ? "infinity" : "-infinity";
    }
    return switch (type.kind()) {
      case BOOLEAN -> (Boolean) value ? "t" : "f";
      case NUMERIC -> Numerics.shown((BigDecimal) value, type).toPlainString();
      case REAL -> floating((Float) value, NumberOutput.toString((Float) value, true), 6);
      case DOUBLE -> floating((Double) value, NumberOutput.toString((Double) value, true), 15);
      case BYTEA -> "\\x" + HexFormat.of().formatHex(bytes((ByteBuffer) value));
      case DATE -> date((LocalDate) value) + era((LocalDate) value);
      case TIME -> time(((LocalTime) value).toNanoOfDay() / 1000);
      case TIMESTAMP -> timestamp((LocalDateTime) value, "");
      case TIMESTAMPTZ -> {
        ZonedDateTime zoned = ((Instant) value).atZone(zone);
        yield timestamp(zoned.toLocalDateTime(), offset(zoned.getOffset()));
      }
      case INTERVAL -> interval((Interval) value);
      case ARRAY ->
          ((List<?>) value)
              .stream()
                  .map(element -> element(element, type.element(), zone))
                  .collect(joining(",", "{", "}"));
      case STRUCT, MAP -> {
        if (!Records.is(type)) {
          throw Errors.unsupported("a value of type " + type + " has no text form");
        }
        yield Records.text((List<?>) value, type, zone);
      }
      case SMALLINT, INTEGER, BIGINT, CHAR, VARCHAR, TEXT, UUID, JSON, JSONB, UNKNOWN ->
          value.toString();
    };
  }

  public static byte[] bytes(ByteBuffer buffer) {
    byte[] bytes = new byte[buffer.remaining()];
    buffer.duplicate().get(bytes);
    return bytes;
  }

  private static String element(@Nullable Object value, DataType type, ZoneId zone) {
    if (value == null) {
      return "NULL";
    }
    String text = format(value, type, zone);
    boolean quoted = !type.is(TypeKind.ARRAY) && NEEDS_QUOTES.matcher(text).find();
    return quoted ? '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"' : text;
  }

  private static String floating(double value, String shortest, int plainDigits) {
    if (!Double.isFinite(value)) {
      return shortest;
    }
    if (value == 0) {
      return shortest.startsWith("-") ? "-0" : "0";
    }
    BigDecimal decimal = new BigDecimal(shortest).stripTrailingZeros();
    int exponent = decimal.precision() - decimal.scale() - 1;
    if (exponent >= -4 && exponent < plainDigits) {
      return decimal.toPlainString();
    }
    return decimal.scaleByPowerOfTen(-exponent).toPlainString()
        + (exponent < 0 ? "e-" : "e+")
        + padded(Math.abs(exponent), 2);
  }

  private static String padded(long number, int width) {
    String digits = Long.toString(number);
    return "0".repeat(Math.max(0, width - digits.length())) + digits;
  }

  private static String date(LocalDate date) {
    int year = date.getYear() > 0 ? date.getYear() : 1 - date.getYear();
    return padded(year, 4)
        + "-"
        + padded(date.getMonthValue(), 2)
        + "-"
        + padded(date.getDayOfMonth(), 2);
  }

  private static String era(LocalDate date) {
    return date.getYear() > 0 ? "" : " BC";
  }

  private static String time(long micros) {
    long seconds = micros / Times.MICROS_PER_SECOND;
    long fraction = micros % Times.MICROS_PER_SECOND;
    String tail =
        fraction == 0
            ? ""
            : BigDecimal.valueOf(fraction, 6).stripTrailingZeros().toPlainString().substring(1);
    return padded(seconds / 3600, 2)
        + ":"
        + padded(seconds / 60 % 60, 2)
        + ":"
        + padded(seconds % 60, 2)
        + tail;
  }

  private static String timestamp(LocalDateTime value, String offset) {
    return date(value.toLocalDate())
        + " "
        + time(value.toLocalTime().toNanoOfDay() / 1000)
        + offset
        + era(value.toLocalDate());
  }

  private static String offset(ZoneOffset offset) {
    String id = offset.getTotalSeconds() == 0 ? "+00:00" : offset.getId();
    return id.endsWith(":00") ? id.substring(0, 3) : id;
  }

  /** A positive field that follows a negative one carries its sign. */
  private static String interval(Interval value) {
    StringJoiner text = new StringJoiner(" ");
    int[] amounts = {value.months() / 12, value.months() % 12, value.days()};
    String[] units = {" year", " mon", " day"};
    boolean afterNegative = false;
    for (int i = 0; i < amounts.length; i++) {
      if (amounts[i] != 0) {
        text.add(
            (afterNegative && amounts[i] > 0 ? "+" : "")
                + amounts[i]
                + units[i]
                + (amounts[i] == 1 ? "" : "s"));
        afterNegative = amounts[i] < 0;
      }
    }
    if (value.micros() != 0 || text.length() == 0) {
      text.add(
          (value.micros() < 0 ? "-" : afterNegative ? "+" : "") + time(Math.abs(value.micros())));
    }
    return text.toString();
  }
}
