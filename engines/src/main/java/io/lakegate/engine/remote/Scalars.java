package io.lakegate.engine.remote;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.NumericForm;
import io.lakegate.api.type.TypeKind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeParseException;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Turns what drivers give for a scalar into the Java class of its {@link TypeKind}. Dates and times
 * are taken as text, because the classes of {@code java.sql} depend on the JVM's zone, switch to
 * the Julian calendar before 1582, and drop the microseconds of a time.
 */
public final class Scalars {
  private static final Pattern MOMENT =
      Pattern.compile("([-+]?\\d{4,9})-(\\d\\d)-(\\d\\d)(?:[ T]([\\d:.]+) ?(\\S+)?)?");

  private Scalars() {}

  /** Reads a column with standard JDBC calls. */
  public static @Nullable Object read(ResultSet row, int column, DataType type)
      throws SQLException {
    Object value =
        switch (type.kind()) {
          case BOOLEAN -> row.getBoolean(column);
          case REAL -> row.getFloat(column);
          case DOUBLE -> row.getDouble(column);
          case SMALLINT, INTEGER, BIGINT -> row.getObject(column);
          case NUMERIC ->
              type.form() == NumericForm.FLOATING
                  ? (Object) row.getDouble(column)
                  : row.getBigDecimal(column);
          case BYTEA -> row.getBytes(column);
          default -> row.getString(column);
        };
    return value == null || row.wasNull() ? null : convert(value, type);
  }

  /** Takes a {@code Boolean}, a {@code Number}, a {@code byte[]}, or text for all other types. */
  public static Object convert(Object value, DataType type) {
    return switch (type.kind()) {
      case BOOLEAN -> (Boolean) value;
      case SMALLINT -> integer(value, Short.MAX_VALUE, type);
      case INTEGER -> integer(value, Integer.MAX_VALUE, type);
      case BIGINT -> integer(value, Long.MAX_VALUE, type);
      case NUMERIC ->
          type.form() == NumericForm.FLOATING
              ? convert(value, DataType.DOUBLE)
              : decimal(value, type);
      case REAL -> ((Number) value).floatValue();
      case DOUBLE -> ((Number) value).doubleValue();
      case CHAR, VARCHAR, TEXT, JSON, JSONB, UNKNOWN -> value.toString();
      case BYTEA -> ByteBuffer.wrap((byte[]) value);
      case UUID -> UUID.fromString(value.toString());
      case DATE -> moment((String) value).toLocalDate();
      case TIME -> LocalTime.parse((String) value);
      case TIMESTAMP -> moment((String) value).toLocalDateTime();
      case TIMESTAMPTZ -> moment((String) value).toInstant();
      case INTERVAL, ARRAY, STRUCT, MAP ->
          throw new IllegalArgumentException(type + " is no scalar");
    };
  }

  private static long integer(Object value, long max, DataType type) {
    try {
      long number =
          value instanceof Long || value instanceof Integer || value instanceof Short
              ? ((Number) value).longValue()
              : new BigDecimal(value.toString()).longValueExact();
      if (number <= max && number >= -max - 1) {
        return number;
      }
    } catch (ArithmeticException e) {
      throw outOfRange(type);
    }
    throw outOfRange(type);
  }

  private static GatewayException outOfRange(DataType type) {
    return new GatewayException(ErrorCode.NUMERIC_OUT_OF_RANGE, type + " out of range");
  }

  private static BigDecimal decimal(Object value, DataType type) {
    BigDecimal number =
        (value instanceof BigDecimal exact ? exact : new BigDecimal(value.toString()))
            .setScale(type.scale(), RoundingMode.HALF_UP);
    if (number.precision() > type.precision()) {
      throw new GatewayException(ErrorCode.NUMERIC_OUT_OF_RANGE, "numeric field overflow");
    }
    return number;
  }

  private static ZonedDateTime moment(String text) {
    Matcher parts = MOMENT.matcher(text);
    if (!parts.matches()) {
      throw new DateTimeParseException("not a date or a timestamp", text, 0);
    }
    return ZonedDateTime.of(
        LocalDate.of(
            Integer.parseInt(parts.group(1)),
            Integer.parseInt(parts.group(2)),
            Integer.parseInt(parts.group(3))),
        parts.group(4) == null ? LocalTime.MIDNIGHT : LocalTime.parse(parts.group(4)),
        parts.group(5) == null || parts.group(5).equals("UTC")
            ? ZoneOffset.UTC
            : ZoneId.of(parts.group(5)));
  }
}
