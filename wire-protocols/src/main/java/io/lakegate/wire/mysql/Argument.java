package io.lakegate.wire.mysql;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoField;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A parameter's value, with the type that the client gave it. A NULL has none. */
record Argument(DataType type, @Nullable Object value) {
  static final Argument NULL = new Argument(DataType.UNKNOWN, null);

  private static final int UNSIGNED = 0x8000;
  private static final int MAX_DECIMAL_CHARACTERS = 100;

  /**
   * Reads a value in binary form.
   *
   * @param expected the type that the statement suggests for the parameter
   */
  static Argument read(Packet in, int wireType, DataType expected) {
    boolean unsigned = (wireType & UNSIGNED) != 0;
    return switch (wireType & 0xFF) {
      case ColumnType.NULL -> NULL;
      case ColumnType.TINY -> integer(unsigned ? in.int1() : (byte) in.int1());
      case ColumnType.SHORT, ColumnType.YEAR -> integer(unsigned ? in.int2() : (short) in.int2());
      case ColumnType.LONG, ColumnType.INT24 ->
          integer(unsigned ? Integer.toUnsignedLong(in.int4()) : in.int4());
      case ColumnType.LONGLONG -> {
        long bits = in.int8();
        yield unsigned && bits < 0 ? decimal(Long.toUnsignedString(bits)) : integer(bits);
      }
      case ColumnType.FLOAT -> new Argument(DataType.REAL, Float.intBitsToFloat(in.int4()));
      case ColumnType.DOUBLE -> new Argument(DataType.DOUBLE, Double.longBitsToDouble(in.int8()));
      case ColumnType.DECIMAL, ColumnType.NEWDECIMAL -> decimal(Packet.text(in.sized()));
      case ColumnType.DATE -> new Argument(DataType.DATE, dateTime(in).toLocalDate());
      case ColumnType.DATETIME, ColumnType.TIMESTAMP ->
          new Argument(DataType.TIMESTAMP, dateTime(in));
      case ColumnType.TIME -> time(new Packet(0, in.sized()));
      case ColumnType.VARCHAR,
          ColumnType.BIT,
          ColumnType.JSON,
          ColumnType.ENUM,
          ColumnType.SET,
          ColumnType.TINY_BLOB,
          ColumnType.MEDIUM_BLOB,
          ColumnType.LONG_BLOB,
          ColumnType.BLOB,
          ColumnType.VAR_STRING,
          ColumnType.STRING ->
          string(in.sized(), expected);
      default ->
          throw new GatewayException(
              ErrorCode.FEATURE_NOT_SUPPORTED,
              "Parameters of type " + (wireType & 0xFF) + " are not supported");
    };
  }

  /** Drivers send bytes as strings and text as blobs, so the type code cannot tell them apart. */
  static Argument string(ByteBuffer bytes, DataType expected) {
    Optional<String> text =
        expected.is(TypeKind.BYTEA) ? Optional.empty() : Packet.tryText(bytes.duplicate());
    return text.map(value -> new Argument(DataType.TEXT, value))
        .orElseGet(() -> new Argument(DataType.BYTEA, copy(bytes)));
  }

  private static ByteBuffer copy(ByteBuffer bytes) {
    return ByteBuffer.allocate(bytes.remaining()).put(bytes).flip();
  }

  private static Argument integer(long value) {
    return new Argument(DataType.BIGINT, value);
  }

  private static Argument decimal(String text) {
    BigDecimal value;
    try {
      value = text.length() > MAX_DECIMAL_CHARACTERS ? null : new BigDecimal(text);
    } catch (NumberFormatException e) {
      throw new GatewayException(
          ErrorCode.INVALID_TEXT_REPRESENTATION, "Incorrect DECIMAL value: '" + text + "'", e);
    }
    if (value != null) {
      int scale = Math.max(0, value.scale());
      long digits = Math.max(0, (long) value.precision() - value.scale()) + scale;
      if (digits <= DataType.MAX_PRECISION) {
        return new Argument(DataType.numeric((int) digits, scale), value.setScale(scale));
      }
    }
    throw new GatewayException(
        ErrorCode.NUMERIC_OUT_OF_RANGE,
        "A DECIMAL parameter may have at most " + DataType.MAX_PRECISION + " digits");
  }

  /** The parts that are zero may be left off the end. */
  private static LocalDateTime dateTime(Packet packet) {
    Packet in = new Packet(0, packet.sized());
    if (!in.hasMore()) {
      throw new GatewayException(
          ErrorCode.INVALID_DATETIME_FORMAT, "Incorrect date value: '0000-00-00'");
    }
    try {
      return LocalDate.of(in.int2(), in.int1(), in.int1()).atTime(clock(in));
    } catch (DateTimeException e) {
      throw invalidTime(e);
    }
  }

  private static Argument time(Packet in) {
    boolean negative = in.hasMore() && in.int1() != 0;
    long days = in.hasMore() ? Integer.toUnsignedLong(in.int4()) : 0;
    LocalTime clock = clock(in);
    if (!negative && days == 0) {
      return new Argument(DataType.TIME, clock);
    }
    String text =
        String.format(
            Locale.ROOT,
            "%s%02d:%02d:%02d.%06d",
            negative ? "-" : "",
            days * 24 + clock.getHour(),
            clock.getMinute(),
            clock.getSecond(),
            clock.getNano() / 1_000);
    return new Argument(DataType.TEXT, text);
  }

  private static LocalTime clock(Packet in) {
    try {
      LocalTime time =
          in.hasMore() ? LocalTime.of(in.int1(), in.int1(), in.int1()) : LocalTime.MIDNIGHT;
      return in.hasMore() ? time.with(ChronoField.MICRO_OF_SECOND, in.int4()) : time;
    } catch (DateTimeException e) {
      throw invalidTime(e);
    }
  }

  private static GatewayException invalidTime(DateTimeException cause) {
    return new GatewayException(
        ErrorCode.INVALID_DATETIME_FORMAT,
        "Incorrect date or time in a parameter: " + cause.getMessage(),
        cause);
  }
}
