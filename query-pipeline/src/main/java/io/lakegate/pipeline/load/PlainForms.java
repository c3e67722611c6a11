package io.lakegate.pipeline.load;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads, straight from bytes, the forms that programs write and that mean the same in every
 * dialect. For any other text, valid or not, the answer is {@link #OTHER}, and the dialect decides.
 */
final class PlainForms {
  static final long OTHER = Long.MIN_VALUE;

  /** So many digits always fit a long. */
  static final int MAX_DIGITS = 18;

  private static final long[] POWERS =
      LongStream.iterate(1, n -> n * 10).limit(MAX_DIGITS + 1).toArray();
  private static final int DATE_LENGTH = "2000-01-01".length();
  private static final int TIME_LENGTH = "00:00:00".length();
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ZEROS = 0x3030303030303030L;
  private static final long MICROS = 1_000_000;

  /** In days since 1970, by the number of months since the year 0. */
  private static final int[] MONTH_STARTS =
      IntStream.rangeClosed(0, 10_000 * 12)
          .map(n -> (int) LocalDate.of(n / 12, n % 12 + 1, 1).toEpochDay())
          .toArray();

  private PlainForms() {}

  static boolean isAscii(byte[] text, int from, int to) {
    long bits = 0;
    int at = from;
    while (to - at > Long.BYTES) {
      bits |= (long) WORDS.get(text, at);
      at += Long.BYTES;
    }
    return at == to || ((bits | lastBytes(text, at, to, 0)) & 0x8080808080808080L) == 0;
  }

  /** One to eight bytes as the upper ones of a word, whose lower ones are the filler's. */
  private static long lastBytes(byte[] text, int from, int to, long filler) {
    long word =
        from + Long.BYTES <= text.length
            ? (long) WORDS.get(text, from)
            : (long) WORDS.get(Arrays.copyOfRange(text, from, from + Long.BYTES), 0);
    int spare = Long.SIZE - (to - from) * Byte.SIZE;
    return word << spare | (filler & ((1L << spare) - 1));
  }

  static long powerOfTen(int exponent) {
    return POWERS[exponent];
  }

  /** {@code [-]digits}. */
  static long integer(byte[] text, int from, int to) {
    boolean negative = from < to && text[from] == '-';
    long value = digits(text, negative ? from + 1 : from, to);
    return value < 0 ? OTHER : negative ? -value : value;
  }

  /** {@code [-]digits[.digits]} times ten to the scale, if that needs no rounding. */
  static long decimal(byte[] text, int from, int to, int scale) {
    boolean negative = from < to && text[from] == '-';
    int first = negative ? from + 1 : from;
    // Most values have just as many decimals as their column.
    int point = to - scale - 1;
    if (point < first || text[point] != '.') {
      int decimals = decimals(text, first, to);
      point = decimals == 0 ? to : to - decimals - 1;
    }
    int decimals = Math.max(0, to - point - 1);
    long whole = digits(text, first, point);
    long fraction = decimals == 0 ? 0 : digits(text, point + 1, to);
    if ((whole | fraction) < 0
        || decimals > scale
        || point - first + scale > MAX_DIGITS
        || (decimals == 0 && point < to)) {
      return OTHER;
    }
    long value = whole * POWERS[scale] + fraction * POWERS[scale - decimals];
    return negative ? -value : value;
  }

  /** How many characters follow the point; 0 if there is none. */
  static int decimals(byte[] text, int from, int to) {
    for (int at = to - 1; at >= from; at--) {
      if (text[at] == '.') {
        return to - at - 1;
      }
    }
    return 0;
  }

  /** {@code yyyy-mm-dd}, as days since 1970. */
  static long date(byte[] text, int from, int to) {
    if (to - from != DATE_LENGTH || text[from + 4] != '-' || text[from + 7] != '-') {
      return OTHER;
    }
    int year = pair(text, from) * 100 + pair(text, from + 2);
    int month = pair(text, from + 5);
    int day = pair(text, from + 8);
    if (year < 1 || month < 1 || month > 12 || day < 1) {
      return OTHER;
    }
    int index = year * 12 + month - 1;
    int days = MONTH_STARTS[index] + day - 1;
    return days < MONTH_STARTS[index + 1] ? days : OTHER;
  }

  /** {@code hh:mm:ss[.ffffff]}, as microseconds. */
  static long time(byte[] text, int from, int to) {
    int decimals = Math.max(0, to - from - TIME_LENGTH - 1);
    if (to - from < TIME_LENGTH || text[from + 2] != ':' || text[from + 5] != ':' || decimals > 6) {
      return OTHER;
    }
    long hour = pair(text, from);
    long minute = pair(text, from + 3);
    long second = pair(text, from + 6);
    long fraction =
        to - from == TIME_LENGTH
            ? 0
            : text[from + TIME_LENGTH] == '.' ? digits(text, to - decimals, to) : -1;
    return (hour | minute | second | fraction) < 0 || hour > 23 || minute > 59 || second > 59
        ? OTHER
        : ((hour * 60 + minute) * 60 + second) * MICROS + fraction * POWERS[6 - decimals];
  }

  /** A date, a blank or a {@code T}, and a time, as microseconds since 1970. */
  static long timestamp(byte[] text, int from, int to) {
    int gap = from + DATE_LENGTH;
    if (gap >= to || (text[gap] != ' ' && text[gap] != 'T')) {
      return OTHER;
    }
    long days = date(text, from, gap);
    long micros = time(text, gap + 1, to);
    return days == OTHER || micros == OTHER ? OTHER : days * 86_400 * MICROS + micros;
  }

  /**
   * A timestamp with {@code Z}, {@code ±hh} or {@code ±hh:mm}.
   *
   * @param zone of one that has none of them; null if its offset varies
   */
  static long instant(byte[] text, int from, int to, @Nullable ZoneOffset zone) {
    int sign = from + DATE_LENGTH + 1 + TIME_LENGTH;
    while (sign < to && text[sign] != '+' && text[sign] != '-' && text[sign] != 'Z') {
      sign++;
    }
    long local = timestamp(text, from, Math.min(sign, to));
    long seconds =
        sign < to ? offset(text, sign, to) : zone == null ? OTHER : zone.getTotalSeconds();
    return local == OTHER || seconds == OTHER ? OTHER : local - seconds * MICROS;
  }

  private static long offset(byte[] text, int from, int to) {
    if (text[from] == 'Z') {
      return to == from + 1 ? 0 : OTHER;
    } else if (to != from + 3 && (to != from + 6 || text[from + 3] != ':')) {
      return OTHER;
    }
    long hours = digits(text, from + 1, from + 3);
    long minutes = to == from + 3 ? 0 : digits(text, from + 4, to);
    return hours < 0 || hours > 13 || minutes < 0 || minutes > 59
        ? OTHER
        : (hours * 60 + minutes) * (text[from] == '-' ? -60 : 60);
  }

  /** Two digits, or else a number so low that a year with it is below zero too. */
  private static int pair(byte[] text, int at) {
    int tens = text[at] - '0';
    int ones = text[at + 1] - '0';
    return (tens | ones | (9 - tens) | (9 - ones)) < 0 ? -10_000 : tens * 10 + ones;
  }

  /** -1 unless there are only digits, and neither none nor too many. */
  private static long digits(byte[] text, int from, int to) {
    if (from >= to || to - from > MAX_DIGITS) {
      return -1;
    } else if (to - from > Long.BYTES) {
      long high = digits(text, from, to - Long.BYTES);
      long low = digits(text, to - Long.BYTES, to);
      return (high | low) < 0 ? -1 : high * POWERS[Long.BYTES] + low;
    }
    // All eight at once, since a loop of a few turns costs more than its work.
    long word = lastBytes(text, from, to, ZEROS) ^ ZEROS;
    if (((word | (word + 0x7676767676767676L)) & 0x8080808080808080L) != 0) {
      return -1;
    }
    word = (word * 10 + (word >>> 8)) & 0x00FF00FF00FF00FFL;
    word = (word * 100 + (word >>> 16)) & 0x0000FFFF0000FFFFL;
    return (word * 10_000 + (word >>> 32)) & 0xFFFFFFFFL;
  }
}
