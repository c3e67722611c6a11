package io.lakegate.sql.value;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/**
 * Roots, powers and logarithms of numerics. As in PostgreSQL, a result has at least 16 significant
 * digits by an estimate of its size, and no fewer decimals than an argument.
 */
public final class DecimalMath {
  private static final int SIGNIFICANT = 16;
  private static final int MAX_SCALE = 1000;
  private static final int MAX_WHOLE_DIGITS = 131_072;
  private static final double MAX_EXPONENT = 6000;
  private static final int SPARE_DIGITS = 12;
  private static final double LN_10 = Math.log(10);
  private static final double LOG_E = 0.434294481903252;
  private static final BigDecimal TWO = BigDecimal.valueOf(2);

  private DecimalMath() {}

  private static int scale(int wanted, BigDecimal one, BigDecimal other) {
    return Math.min(MAX_SCALE, Math.max(wanted, Math.max(one.scale(), other.scale())));
  }

  /** The power of ten of the first digit. */
  private static int magnitude(BigDecimal value) {
    return value.precision() - value.scale() - 1;
  }

  /** PostgreSQL's bound, which also bounds the time that arithmetic takes. */
  public static BigDecimal checked(BigDecimal value) {
    if (magnitude(value) >= MAX_WHOLE_DIGITS) {
      throw overflow();
    }
    return value.scale() > 16_383 ? value.setScale(16_383, RoundingMode.HALF_UP) : value;
  }

  private static GatewayException overflow() {
    return new GatewayException(ErrorCode.NUMERIC_OUT_OF_RANGE, "value overflows numeric format");
  }

  /** A negative number of places rounds before the point. */
  public static BigDecimal rounded(BigDecimal value, long places, RoundingMode mode) {
    int scale = (int) Math.max(-2 * MAX_SCALE, Math.min(places, 2 * MAX_SCALE));
    return value.setScale(scale, mode).setScale(Math.max(scale, 0), mode);
  }

  public static BigDecimal sqrt(BigDecimal value) {
    if (value.signum() < 0) {
      throw new GatewayException(
          ErrorCode.INVALID_POWER_ARGUMENT, "cannot take square root of a negative number");
    }
    int groups = value.signum() == 0 ? 1 : Math.floorDiv(magnitude(value), 4) + 1;
    return sqrt(value, scale(SIGNIFICANT + 1 - 2 * groups, value, value));
  }

  private static BigDecimal sqrt(BigDecimal value, int scale) {
    BigInteger root = value.movePointRight(2 * scale + 2).toBigInteger().sqrt();
    return new BigDecimal(root, scale + 1).setScale(scale, RoundingMode.HALF_UP);
  }

  /**
   * A variance or a standard deviation, by the name of its function.
   *
   * @return null if there are too few values
   */
  public static @Nullable BigDecimal deviation(
      String name, long count, BigDecimal sum, BigDecimal squares) {
    BigDecimal n = BigDecimal.valueOf(count);
    BigDecimal divisor = n.multiply(name.endsWith("pop") ? n : n.subtract(BigDecimal.ONE));
    BigDecimal spread = n.multiply(squares).subtract(sum.multiply(sum));
    if (divisor.signum() == 0 || spread.signum() <= 0) {
      return divisor.signum() == 0 ? null : BigDecimal.ZERO;
    }
    BigDecimal variance = Numerics.divide(spread, divisor);
    return name.startsWith("var") ? variance : sqrt(variance, variance.scale());
  }

  public static BigDecimal exp(BigDecimal value) {
    double rough = value.doubleValue();
    int digits = (int) Math.max(-2000, Math.min(rough * LOG_E, 2000));
    return exp(value, scale(SIGNIFICANT - digits, value, value));
  }

  private static BigDecimal exp(BigDecimal value, int scale) {
    double rough = value.doubleValue();
    if (rough >= MAX_EXPONENT) {
      throw overflow();
    }
    int digits = (int) Math.max(rough * LOG_E, -MAX_EXPONENT) + scale;
    return digits < -2
        ? BigDecimal.valueOf(0, scale)
        : series(value, digits + SPARE_DIGITS).setScale(scale, RoundingMode.HALF_UP);
  }

  /** Sums the series for a small fraction of the exponent, and squares that back. */
  private static BigDecimal series(BigDecimal exponent, int digits) {
    int halvings = Math.max(0, Math.getExponent(exponent.doubleValue()) + 8);
    int bits = (int) (digits * 3.33) + halvings + 16;
    BigInteger one = BigInteger.ONE.shiftLeft(bits);
    BigInteger small =
        exponent.abs().multiply(new BigDecimal(one.shiftRight(halvings))).toBigInteger();
    BigInteger sum = one;
    BigInteger term = small;
    for (int n = 2; term.signum() > 0; n++) {
      sum = sum.add(term);
      term = term.multiply(small).shiftRight(bits).divide(BigInteger.valueOf(n));
    }
    for (int i = 0; i < halvings; i++) {
      sum = sum.multiply(sum).shiftRight(bits);
    }
    MathContext precision = new MathContext(digits);
    return exponent.signum() < 0
        ? new BigDecimal(one).divide(new BigDecimal(sum), precision)
        : new BigDecimal(sum).divide(new BigDecimal(one), precision);
  }

  public static BigDecimal ln(BigDecimal value) {
    int scale = scale(SIGNIFICANT - magnitudeOfLn(value), value, value);
    return ln(value, scale).setScale(scale, RoundingMode.HALF_UP);
  }

  public static BigDecimal log(BigDecimal base, BigDecimal value) {
    int ofBase = magnitudeOfLn(base);
    int magnitude = magnitudeOfLn(value) - ofBase;
    if (base.compareTo(BigDecimal.ONE) == 0) {
      throw new GatewayException(ErrorCode.DIVISION_BY_ZERO, "division by zero");
    }
    int scale = scale(SIGNIFICANT - magnitude, base, value);
    int decimals = Math.min(3 * MAX_SCALE, scale + Math.max(0, magnitude) - Math.min(0, ofBase));
    return ln(value, decimals).divide(ln(base, decimals), scale, RoundingMode.HALF_UP);
  }

  private static int magnitudeOfLn(BigDecimal value) {
    if (value.signum() <= 0) {
      throw new GatewayException(
          ErrorCode.INVALID_LOGARITHM_ARGUMENT,
          "cannot take logarithm of " + (value.signum() == 0 ? "zero" : "a negative number"));
    }
    BigDecimal offset = value.subtract(BigDecimal.ONE);
    if (offset.abs().compareTo(BigDecimal.valueOf(1, 1)) <= 0) {
      return offset.signum() == 0 ? 0 : magnitude(offset);
    }
    return (int) Math.log10(Math.abs(roughLn(value)));
  }

  private static double roughLn(BigDecimal value) {
    return Math.log(value.scaleByPowerOfTen(-magnitude(value)).doubleValue())
        + magnitude(value) * LN_10;
  }

  /** Each of Halley's steps triples the decimals that are right. */
  private static BigDecimal ln(BigDecimal value, int decimals) {
    int wanted = decimals + SPARE_DIGITS;
    BigDecimal guess = BigDecimal.valueOf(roughLn(value));
    for (int right = Math.abs(magnitude(value)) < 30 ? 13 : 9; right < wanted; right *= 3) {
      BigDecimal back = series(guess, wanted + 2);
      guess =
          guess.add(
              value
                  .subtract(back)
                  .multiply(TWO)
                  .divide(value.add(back), wanted, RoundingMode.HALF_UP));
    }
    return guess;
  }

  public static BigDecimal power(BigDecimal base, BigDecimal exponent) {
    boolean whole = exponent.stripTrailingZeros().scale() <= 0;
    if ((base.signum() == 0 && exponent.signum() < 0) || (base.signum() < 0 && !whole)) {
      throw new GatewayException(
          ErrorCode.INVALID_POWER_ARGUMENT,
          base.signum() == 0
              ? "zero raised to a negative power is undefined"
              : "a negative number raised to a non-integer power yields a complex result");
    }
    boolean small = whole && exponent.toBigInteger().bitLength() < Integer.SIZE;
    if (base.signum() == 0) {
      return BigDecimal.valueOf(exponent.signum() == 0 ? 1 : 0)
          .setScale(small ? scale(SIGNIFICANT, base, base) : SIGNIFICANT);
    }
    double size =
        (small
                ? roughLn(base.abs())
                : ln(base.abs(), 20 + Math.min(MAX_SCALE, base.scale())).doubleValue())
            * exponent.doubleValue();
    if (size > (small ? MAX_WHOLE_DIGITS * LN_10 : MAX_EXPONENT)) {
      throw overflow();
    }
    int digits = (int) Math.max(size * LOG_E, -2 * MAX_SCALE);
    int scale =
        small ? scale(SIGNIFICANT, base, base) : scale(SIGNIFICANT - digits, base, exponent);
    if (digits + scale < -2) {
      return BigDecimal.valueOf(0, scale);
    } else if (small && Math.abs(exponent.longValue()) < 1_000_000_000) {
      return base.pow(exponent.intValue(), new MathContext(digits + scale + 2 * SPARE_DIGITS))
          .setScale(scale, RoundingMode.HALF_UP);
    }
    int decimals = Math.min(4 * MAX_SCALE, digits + scale + Math.max(0, magnitude(exponent)) + 2);
    BigDecimal result = exp(ln(base.abs(), decimals).multiply(exponent), scale);
    return base.signum() < 0 && exponent.toBigInteger().testBit(0) ? result.negate() : result;
  }

  public static BigDecimal factorial(long number) {
    if (number < 0) {
      throw new GatewayException(
          ErrorCode.NUMERIC_OUT_OF_RANGE, "factorial of a negative number is undefined");
    } else if (number > 32_177) {
      throw overflow();
    }
    return new BigDecimal(product(2, number));
  }

  private static BigInteger product(long first, long last) {
    if (first >= last) {
      return BigInteger.valueOf(first == last ? first : 1);
    }
    long middle = (first + last) / 2;
    return product(first, middle).multiply(product(middle + 1, last));
  }
}
