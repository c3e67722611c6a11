package io.lakegate.wire.postgres.type;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.lakegate.wire.result.Ascii;
import io.netty.buffer.ByteBuf;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;

/**
 * Floats as PostgreSQL prints them: the fewest digits that lie strictly nearer to the value than to
 * its neighbours. Jackson finds the digits, because JDK 17 sometimes gives too many.
 */
final class FloatText {
  private static final BigDecimal HALF = new BigDecimal("0.5");

  /** The powers of ten from which each type is printed with an exponent. */
  private static final int DOUBLE_PLAIN_DIGITS = 15;

  private static final int FLOAT_PLAIN_DIGITS = 6;

  private FloatText() {}

  static void write(double value, ByteBuf out) {
    if (writeSignOrWhole(value, out)) {
      return;
    }
    double size = Math.abs(value);
    if (size >= 0x1p53 || size < Double.MIN_NORMAL) {
      layOut(search(size, size - Math.nextDown(size), Math.ulp(size)), DOUBLE_PLAIN_DIGITS, out);
    } else if (!Ascii.ifShort(size, out)) {
      layOut(NumberOutput.toString(size, true), DOUBLE_PLAIN_DIGITS, out);
    }
  }

  static void write(float value, ByteBuf out) {
    if (writeSignOrWhole(value, out)) {
      return;
    }
    float size = Math.abs(value);
    String digits =
        size >= 0x1p24f || size < Float.MIN_NORMAL
            ? search(size, size - Math.nextDown(size), Math.ulp(size))
            : NumberOutput.toString(size, true);
    layOut(digits, FLOAT_PLAIN_DIGITS, out);
  }

  /** Writes the sign, and returns true after also writing a value that has no digits to find. */
  private static boolean writeSignOrWhole(double value, ByteBuf out) {
    if (Double.isNaN(value)) {
      Ascii.word("NaN", out);
      return true;
    }
    if (Double.doubleToRawLongBits(value) < 0) {
      out.writeByte('-');
    }
    if (value == 0 || Double.isInfinite(value)) {
      Ascii.word(value == 0 ? "0" : "Infinity", out);
      return true;
    }
    return false;
  }

  /**
   * The exact way, for the ends of the range. There Java's rules differ from PostgreSQL's: they
   * allow a decimal that lies halfway to a neighbour, and never give fewer than two digits.
   */
  private static String search(double size, double gapBelow, double gapAbove) {
    BigDecimal exact = new BigDecimal(size);
    BigDecimal low = exact.subtract(new BigDecimal(gapBelow).multiply(HALF));
    BigDecimal high = exact.add(new BigDecimal(gapAbove).multiply(HALF));
    for (int digits = 1; ; digits++) {
      // Just above a power of two the gap below is smaller, so the nearest may miss where UP fits.
      for (RoundingMode mode : List.of(RoundingMode.HALF_EVEN, RoundingMode.UP)) {
        BigDecimal candidate = exact.round(new MathContext(digits, mode));
        if (candidate.compareTo(low) > 0 && candidate.compareTo(high) < 0) {
          return candidate.unscaledValue() + "E" + -candidate.scale();
        }
      }
    }
  }

  /** Rewrites a positive number in Java's notation, such as {@code 1.25E-7}. */
  private static void layOut(String number, int plainDigits, ByteBuf out) {
    int mark = number.indexOf('E');
    int end = mark < 0 ? number.length() : mark;
    int point = number.indexOf('.');
    int scale = point < 0 ? 0 : end - point - 1;
    if (mark >= 0) {
      scale -= Integer.parseInt(number, mark + 1, number.length(), 10);
    }
    long unscaled = 0;
    for (int i = 0; i < end; i++) {
      if (i != point) {
        unscaled = unscaled * 10 + (number.charAt(i) - '0');
      }
    }
    int digits = Ascii.digitCount(unscaled);
    int exponent = digits - 1 - scale;
    if (exponent < -4 || exponent >= plainDigits) {
      Ascii.trimmedDecimal(unscaled, digits - 1, out);
      Ascii.word(exponent < 0 ? "e-" : "e+", out);
      Ascii.padded(Math.abs(exponent), 2, out);
    } else if (scale < 0) {
      Ascii.integer(unscaled * Ascii.powerOfTen(-scale), out);
    } else {
      Ascii.trimmedDecimal(unscaled, scale, out);
    }
  }
}
