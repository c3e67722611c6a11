package io.lakegate.sql.value;

import io.lakegate.api.type.DataType;
import io.lakegate.api.type.NumericForm;
import io.lakegate.api.type.TextCarriers;
import io.lakegate.api.type.TypeKind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;

/**
 * The types of numeric results. PostgreSQL's numerics are unbounded; here each expression gets a
 * decimal type of at most 38 digits, and a value that outgrows it is an error.
 */
public final class Numerics {
  /** The most decimals that a computed value keeps, which leaves 16 digits before the point. */
  public static final int MAX_SCALE = 22;

  public static final int QUOTIENT_SCALE = 20;
  private static final int MAX = DataType.MAX_PRECISION;

  private static final String MIXED = "mixed";

  private Numerics() {}

  public static boolean isFloating(DataType type) {
    return type.form() == NumericForm.FLOATING;
  }

  public static int bits(DataType integer) {
    return integer.is(TypeKind.SMALLINT) ? 16 : integer.is(TypeKind.INTEGER) ? 32 : 64;
  }

  /** The numeric type that holds every value of an integer or numeric type. */
  public static DataType holding(DataType type) {
    return switch (type.kind()) {
      case SMALLINT -> DataType.numeric(5, 0);
      case INTEGER -> DataType.numeric(10, 0);
      case BIGINT -> DataType.numeric(19, 0);
      default -> type;
    };
  }

  /** The narrowest type for a constant. */
  public static DataType of(BigDecimal value) {
    int digits = Math.max(value.precision(), value.scale() + 1);
    if (digits <= MAX && value.scale() <= MAX_SCALE) {
      return DataType.numeric(digits, value.scale());
    }
    BigDecimal trimmed = NumericForm.TRIMMED.shown(value);
    if (trimmed.scale() < value.scale()) {
      return of(trimmed);
    }
    return digits <= MAX ? DataType.numeric(digits, value.scale()) : DataType.FLOATING_NUMERIC;
  }

  public static int integerDigits(DataType type) {
    return type.precision() - type.scale();
  }

  public static DataType bounded(int integerDigits, int scale, NumericForm form) {
    return DataType.numeric(Math.max(1, Math.min(MAX, integerDigits + scale)), scale, form);
  }

  /** The type of a value that may come from either type, with room for so many more digits. */
  public static DataType common(DataType left, DataType right, int carry) {
    if (isFloating(left) || isFloating(right)) {
      return DataType.FLOATING_NUMERIC;
    }
    return bounded(
        Math.max(integerDigits(left), integerDigits(right)) + carry,
        Math.max(left.scale(), right.scale()),
        form(left, right));
  }

  public static DataType product(DataType left, DataType right) {
    int scale = left.scale() + right.scale();
    int digits = integerDigits(left) + integerDigits(right);
    if (scale <= MAX_SCALE || digits + scale <= MAX) {
      return bounded(digits, scale, form(left, right));
    }
    NumericForm form =
        form(left, right) == NumericForm.FIXED ? NumericForm.TRIMMED : form(left, right);
    return bounded(
        digits,
        Math.max(
            QUOTIENT_SCALE - 2, Math.min(QUOTIENT_SCALE, Math.max(left.scale(), right.scale()))),
        form);
  }

  private static NumericForm form(DataType left, DataType right) {
    return left.form().compareTo(right.form()) >= 0 ? left.form() : right.form();
  }

  /** Divides to PostgreSQL's scale: at least 16 significant digits, by whole groups of four. */
  public static BigDecimal divide(BigDecimal dividend, BigDecimal divisor) {
    int weight =
        weight(dividend)
            - weight(divisor)
            - (leadingGroup(dividend) <= leadingGroup(divisor) ? 1 : 0);
    int scale = Math.max(16 - 4 * weight, Math.max(dividend.scale(), divisor.scale()));
    return dividend.divide(divisor, Math.min(scale, 1000), RoundingMode.HALF_UP);
  }

  private static int weight(BigDecimal value) {
    return value.signum() == 0 ? 0 : Math.floorDiv(value.precision() - value.scale() - 1, 4);
  }

  private static int leadingGroup(BigDecimal value) {
    return value.abs().scaleByPowerOfTen(-4 * weight(value)).intValue();
  }

  /** A constant of a floating or a {@linkplain #mixed mixed} type has its own digits. */
  public static BigDecimal shown(BigDecimal value, DataType type) {
    return isFloating(type) || isMixed(type) ? value : type.form().shown(value);
  }

  /** The common type of values that each keep their own scale, as the branches of a CASE do. */
  public static DataType mixed(DataType type) {
    return new DataType(
        TypeKind.NUMERIC, type.precision(), type.scale(), type.form(), List.of(), MIXED);
  }

  public static boolean isMixed(DataType type) {
    return type.detail().equals(MIXED);
  }

  /** The type as which Java code sees a numeric that travels as text. */
  public static DataType uncarried(DataType type) {
    if (type.is(TypeKind.ARRAY)) {
      return type.element().equals(uncarried(type.element()))
          ? type
          : DataType.array(uncarried(type.element()));
    }
    return type.equals(TextCarriers.NUMERIC) ? mixed(DataType.numeric(MAX, 0)) : type;
  }
}
