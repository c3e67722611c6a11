package io.lakegate.wire.postgres.type;

import static io.lakegate.wire.result.Ascii.twoDigits;

import io.lakegate.wire.result.Ascii;
import io.netty.buffer.ByteBuf;
import java.time.Instant;
import java.time.zone.ZoneRules;
import org.jspecify.annotations.Nullable;

/** Dates and times in PostgreSQL's ISO style, and intervals in its {@code postgres} style. */
final class TimeText {
  private static final int SECONDS_PER_DAY = 86_400;
  private static final int DAYS_PER_400_YEARS = 146_097;
  private static final int DAYS_FROM_MARCH_OF_YEAR_0_TO_1970 = 719_468;

  /** JSON has a {@code T} before the time, and always the minutes of an offset. */
  enum Style {
    SQL,
    JSON
  }

  private TimeText() {}

  static void date(int days, ByteBuf out) {
    if (Epoch.isInfiniteDate(days)) {
      Ascii.word(Epoch.infinity(days), out);
    } else {
      era(calendarDate(days, out), out);
    }
  }

  /** Also for spans of more than a day. {@code micros} is not negative. */
  static void time(long micros, ByteBuf out) {
    long seconds = micros / Epoch.MICROS_PER_SECOND;
    Ascii.padded(seconds / 3600, 2, out);
    twoDigits(':', (int) (seconds / 60 % 60), out);
    twoDigits(':', (int) (seconds % 60), out);
    long fraction = micros % Epoch.MICROS_PER_SECOND;
    if (fraction != 0) {
      int width = 6;
      for (; fraction % 10 == 0; width--) {
        fraction /= 10;
      }
      Ascii.padded(fraction, width, out.writeByte('.'));
    }
  }

  /** With a zone, the time there and its offset. */
  static void timestamp(long micros, @Nullable ZoneRules zone, Style style, ByteBuf out) {
    if (Epoch.isInfiniteTimestamp(micros)) {
      Ascii.word(Epoch.infinity(micros), out);
      return;
    }
    long utcSeconds = Math.floorDiv(micros, Epoch.MICROS_PER_SECOND);
    int offset =
        zone == null ? 0 : zone.getOffset(Instant.ofEpochSecond(utcSeconds)).getTotalSeconds();
    long seconds = utcSeconds + offset;
    long year = calendarDate(Math.floorDiv(seconds, SECONDS_PER_DAY), out);
    out.writeByte(style == Style.JSON ? 'T' : ' ');
    time(
        Math.floorMod(seconds, SECONDS_PER_DAY) * Epoch.MICROS_PER_SECOND
            + Math.floorMod(micros, Epoch.MICROS_PER_SECOND),
        out);
    if (zone != null) {
      offset(offset, style, out);
    }
    era(year, out);
  }

  private static void offset(int seconds, Style style, ByteBuf out) {
    int size = Math.abs(seconds);
    twoDigits(seconds < 0 ? '-' : '+', size / 3600, out);
    if (size % 3600 != 0 || style == Style.JSON) {
      twoDigits(':', size / 60 % 60, out);
    }
    if (size % 60 != 0) {
      twoDigits(':', size % 60, out);
    }
  }

  /** Returns the year, in which 0 is 1 BC. Counting from March puts the leap day last. */
  private static long calendarDate(long epochDay, ByteBuf out) {
    long days = epochDay + DAYS_FROM_MARCH_OF_YEAR_0_TO_1970;
    int dayOfCycle = Math.floorMod(days, DAYS_PER_400_YEARS);
    int yearOfCycle =
        (dayOfCycle - dayOfCycle / 1_460 + dayOfCycle / 36_524 - dayOfCycle / 146_096) / 365;
    int dayOfYear = dayOfCycle - (365 * yearOfCycle + yearOfCycle / 4 - yearOfCycle / 100);
    int monthFromMarch = (5 * dayOfYear + 2) / 153;
    long year = Math.floorDiv(days, DAYS_PER_400_YEARS) * 400 + yearOfCycle + monthFromMarch / 10;
    Ascii.padded(year > 0 ? year : 1 - year, 4, out);
    twoDigits('-', (monthFromMarch + 2) % 12 + 1, out);
    twoDigits('-', dayOfYear - (153 * monthFromMarch + 2) / 5 + 1, out);
    return year;
  }

  private static void era(long year, ByteBuf out) {
    if (year <= 0) {
      Ascii.word(" BC", out);
    }
  }

  /** Such as {@code -1 years -2 mons +3 days 04:05:06}: a plus sign follows a negative part. */
  static void interval(int months, int days, long micros, ByteBuf out) {
    int previous = intervalPart(months / 12, " year", 0, out);
    previous = intervalPart(months % 12, " mon", previous, out);
    previous = intervalPart(days, " day", previous, out);
    if (micros != 0 || previous == 0) {
      beginPart(micros, previous, out);
      time(Math.abs(micros), out);
    }
  }

  /** Returns the last part written so far, or 0 for none. */
  private static int intervalPart(int value, String unit, int previous, ByteBuf out) {
    if (value == 0) {
      return previous;
    }
    beginPart(value, previous, out);
    Ascii.integer(Math.abs((long) value), out);
    Ascii.word(unit, out);
    if (value != 1) {
      out.writeByte('s');
    }
    return value;
  }

  private static void beginPart(long value, int previous, ByteBuf out) {
    if (previous != 0) {
      out.writeByte(' ');
    }
    if (value < 0 || previous < 0) {
      out.writeByte(value < 0 ? '-' : '+');
    }
  }
}
