package io.lakegate.wire.mysql;

import static io.lakegate.wire.result.Ascii.twoDigits;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.wire.result.Ascii;
import io.netty.buffer.ByteBuf;
import java.time.Instant;
import java.time.LocalDate;
import java.time.zone.ZoneRules;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.IntervalMonthDayNanoVector;

/**
 * Dates and times in text and in binary. A fraction of a second has its type's digits, or six if it
 * needs more.
 */
final class Temporals {
  static final long MICROS_PER_SECOND = 1_000_000;
  static final long MICROS_PER_DAY = 86_400 * MICROS_PER_SECOND;

  private static final long FIRST_DAY = LocalDate.of(0, 1, 1).toEpochDay();
  private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();

  /** The microseconds in the last of so many digits. */
  private static final int[] LAST_DIGIT = {1_000_000, 100_000, 10_000, 1_000, 100, 10, 1};

  private Temporals() {}

  /** The wall-clock time in a zone, counted like an instant. */
  static long local(long micros, ZoneRules zone) {
    Instant second = Instant.ofEpochSecond(Math.floorDiv(micros, MICROS_PER_SECOND));
    return micros + zone.getOffset(second).getTotalSeconds() * MICROS_PER_SECOND;
  }

  /** MySQL's only kind of span is a {@code TIME}, which has no months. */
  static long span(ArrowBuf intervals, int index) {
    if (IntervalMonthDayNanoVector.getMonths(intervals, index) != 0) {
      throw new GatewayException(
          ErrorCode.DATETIME_OUT_OF_RANGE, "MySQL has no type for an interval of months");
    }
    return IntervalMonthDayNanoVector.getDays(intervals, index) * MICROS_PER_DAY
        + IntervalMonthDayNanoVector.getNanoseconds(intervals, index) / 1_000;
  }

  static void textDate(long epochDay, ByteBuf out) {
    LocalDate date = date(epochDay);
    Ascii.padded(date.getYear(), 4, out);
    twoDigits('-', date.getMonthValue(), out);
    twoDigits('-', date.getDayOfMonth(), out);
  }

  static void textTime(long micros, int digits, ByteBuf out) {
    if (micros < 0) {
      out.writeByte('-');
    }
    long seconds = Math.abs(micros / MICROS_PER_SECOND);
    Ascii.padded(seconds / 3600, 2, out);
    twoDigits(':', (int) (seconds / 60 % 60), out);
    twoDigits(':', (int) (seconds % 60), out);
    long fraction = Math.abs(micros % MICROS_PER_SECOND);
    int shown = fraction % LAST_DIGIT[Math.max(digits, 0)] == 0 ? digits : 6;
    if (shown > 0) {
      Ascii.padded(fraction / LAST_DIGIT[shown], shown, out.writeByte('.'));
    }
  }

  static void textDateTime(long micros, int digits, ByteBuf out) {
    textDate(Math.floorDiv(micros, MICROS_PER_DAY), out);
    textTime(Math.floorMod(micros, MICROS_PER_DAY), digits, out.writeByte(' '));
  }

  /** {@code int2 year | month | day} */
  static void binaryDate(long epochDay, ByteBuf out) {
    LocalDate date = date(epochDay);
    out.writeShortLE(date.getYear())
        .writeByte(date.getMonthValue())
        .writeByte(date.getDayOfMonth());
  }

  /** {@code negative | int4 days | hour | minute | second | [int4 microseconds]} */
  static void binaryTime(long micros, ByteBuf out) {
    out.writeBoolean(micros < 0).writeIntLE((int) Math.abs(micros / MICROS_PER_DAY));
    binaryClock(Math.abs(micros % MICROS_PER_DAY), out);
  }

  static void binaryDateTime(long micros, ByteBuf out) {
    binaryDate(Math.floorDiv(micros, MICROS_PER_DAY), out);
    binaryClock(Math.floorMod(micros, MICROS_PER_DAY), out);
  }

  private static void binaryClock(long micros, ByteBuf out) {
    int seconds = (int) (micros / MICROS_PER_SECOND);
    out.writeByte(seconds / 3600).writeByte(seconds / 60 % 60).writeByte(seconds % 60);
    if (micros % MICROS_PER_SECOND != 0) {
      out.writeIntLE((int) (micros % MICROS_PER_SECOND));
    }
  }

  /** Drivers read a year as four digits, and would misread any other. */
  private static LocalDate date(long epochDay) {
    if (epochDay < FIRST_DAY || epochDay > LAST_DAY) {
      throw new GatewayException(
              ErrorCode.DATETIME_OUT_OF_RANGE,
              "The result has a date outside the years 0000 to 9999, which MySQL clients cannot read")
          .withHint("Filter such rows out, or read them over the Postgres protocol.");
    }
    return LocalDate.ofEpochDay(epochDay);
  }
}
