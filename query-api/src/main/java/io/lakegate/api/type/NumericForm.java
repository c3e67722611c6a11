package io.lakegate.api.type;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/**
 * How a numeric is carried and shown. In PostgreSQL each value has its own scale; engines give one
 * scale to a whole column, so the digits to show are worked out again on the way to the client.
 */
public enum NumericForm {
  /** A decimal, shown with exactly its type's scale. */
  FIXED,
  /** A decimal whose type has room to spare, shown without trailing zeros. */
  TRIMMED,
  /** A decimal that came from a division, shown to PostgreSQL's 16 to 19 significant digits. */
  QUOTIENT,
  /** A double, for results such as {@code sqrt} whose size no decimal type can bound. */
  FLOATING;

  private static final MathContext DOUBLE_DIGITS = new MathContext(16, RoundingMode.HALF_UP);

  /** The value to show for a carried decimal. Its scale is never negative. */
  public BigDecimal shown(BigDecimal value) {
    return switch (this) {
      case FIXED -> value;
      case TRIMMED, FLOATING -> trimmed(value);
      case QUOTIENT ->
          value.setScale(Math.min(value.scale(), quotientScale(value)), RoundingMode.HALF_UP);
    };
  }

  /** The value to show for a finite {@link #FLOATING} numeric. */
  public static BigDecimal shown(double value) {
    return trimmed(BigDecimal.valueOf(value).round(DOUBLE_DIGITS));
  }

  private static BigDecimal trimmed(BigDecimal value) {
    BigDecimal stripped = value.stripTrailingZeros();
    return stripped.scale() < 0 ? stripped.setScale(0) : stripped;
  }

  /** PostgreSQL counts in groups of four digits, and keeps four groups after the leading one. */
  private static int quotientScale(BigDecimal value) {
    int weight = value.signum() == 0 ? -1 : Math.floorDiv(value.precision() - value.scale() - 1, 4);
    return Math.max(16 - 4 * weight, Math.min(4, value.stripTrailingZeros().scale()));
  }
}
