package io.lakegate.wire.result;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;

/** Appends digits and words without making strings. */
public final class Ascii {
  private static final long[] POWERS_OF_TEN = new long[19];

  static {
    POWERS_OF_TEN[0] = 1;
    for (int i = 1; i < POWERS_OF_TEN.length; i++) {
      POWERS_OF_TEN[i] = POWERS_OF_TEN[i - 1] * 10;
    }
  }

  private Ascii() {}

  /** For exponents from 0 to 18. */
  public static long powerOfTen(int exponent) {
    return POWERS_OF_TEN[exponent];
  }

  public static void word(String word, ByteBuf out) {
    ByteBufUtil.writeAscii(out, word);
  }

  public static void integer(long value, ByteBuf out) {
    if (value == Long.MIN_VALUE) {
      word("-9223372036854775808", out);
      return;
    }
    if (value < 0) {
      out.writeByte('-');
    }
    padded(Math.abs(value), 1, out);
  }

  /** A value that is not negative, with zeros before it up to the width. */
  public static void padded(long value, int width, ByteBuf out) {
    int length = Math.max(width, digitCount(value));
    int start = reserve(length, out);
    byte[] bytes = out.array();
    long rest = value;
    for (int i = start + length - 1; i >= start; i--) {
      bytes[i] = (byte) ('0' + rest % 10);
      rest /= 10;
    }
  }

  /** {@code unscaled / 10^scale}, with exactly {@code scale} digits after the point. */
  public static void decimal(long unscaled, int scale, ByteBuf out) {
    if (scale == 0) {
      integer(unscaled, out);
      return;
    }
    if (unscaled < 0) {
      out.writeByte('-');
    }
    long rest = Math.abs(unscaled);
    int length = Math.max(digitCount(rest), scale + 1) + 1;
    int start = reserve(length, out);
    int point = start + length - 1 - scale;
    byte[] bytes = out.array();
    for (int i = start + length - 1; i >= start; i--) {
      if (i == point) {
        bytes[i] = '.';
      } else {
        bytes[i] = (byte) ('0' + rest % 10);
        rest /= 10;
      }
    }
  }

  /** Like {@link #decimal}, less the zeros that end the fraction. */
  public static void trimmedDecimal(long unscaled, int scale, ByteBuf out) {
    long digits = unscaled;
    int places = scale;
    while (places > 0 && digits % 10 == 0) {
      digits /= 10;
      places--;
    }
    decimal(digits, places, out);
  }

  /**
   * Appends a double of ordinary size and at most 15 digits, and else returns false. No two such
   * decimals share a double, so one that reads back right is the shortest.
   */
  public static boolean ifShort(double value, ByteBuf out) {
    double size = Math.abs(value);
    if (!(size >= 1e-4 && size < 1e14)) {
      return false;
    }
    int scale = 15 - digitCount((long) size);
    double factor = (double) powerOfTen(scale);
    long unscaled = Math.round(size * factor);
    if ((double) unscaled / factor != size) {
      return false;
    }
    trimmedDecimal(value < 0 ? -unscaled : unscaled, scale, out);
    return true;
  }

  /** A separator, then a number below 100 with a leading zero. */
  public static void twoDigits(char separator, int value, ByteBuf out) {
    out.writeMedium((separator << 16) | (('0' + value / 10) << 8) | ('0' + value % 10));
  }

  public static int digitCount(long value) {
    int count = 1;
    while (count < POWERS_OF_TEN.length && value >= POWERS_OF_TEN[count]) {
      count++;
    }
    return count;
  }

  /** Extends the buffer, and returns where in {@code out.array()} the new bytes go. */
  public static int reserve(int length, ByteBuf out) {
    int start = out.ensureWritable(length).writerIndex();
    out.writerIndex(start + length);
    return out.arrayOffset() + start;
  }

  /** Takes back what was appended since {@code start}. */
  public static byte[] takeBack(int start, ByteBuf out) {
    byte[] bytes = ByteBufUtil.getBytes(out, start, out.writerIndex() - start);
    out.writerIndex(start);
    return bytes;
  }
}
