package io.lakegate.api.type;

import java.util.List;

/**
 * What MySQL's types say beyond the way that engines carry them, in a {@link DataType}'s detail.
 */
public final class MysqlTypes {
  /** The digits of a type that does not state them, such as that of another writer's column. */
  public static final int UNSTATED = -1;

  public static final DataType UNSIGNED = detailed(DataType.numeric(20, 0), "unsigned");

  /** The text of a decimal that has more digits than engines carry. */
  public static final DataType WIDE_DECIMAL = detailed(DataType.TEXT, "decimal");

  /** A float that is shown with six digits. A stored one has all, so that a dump loses none. */
  public static final DataType SHORT_FLOAT = detailed(DataType.REAL, "short");

  private MysqlTypes() {}

  public static DataType detailed(DataType type, String detail) {
    return new DataType(
        type.kind(), type.precision(), type.scale(), type.form(), List.of(), detail);
  }

  /** Whether its values have a time of day, or are durations. */
  public static boolean hasClock(DataType type) {
    return type.is(TypeKind.TIME)
        || type.is(TypeKind.INTERVAL)
        || type.is(TypeKind.TIMESTAMP)
        || type.is(TypeKind.TIMESTAMPTZ);
  }

  /**
   * A time or a number that is shown with so many decimals. The detail reads as in Trino's types.
   */
  public static DataType withDigits(DataType type, int digits) {
    return detailed(
        type, digits == UNSTATED ? "" : digits + (type.is(TypeKind.TIMESTAMPTZ) ? "UTC" : ""));
  }

  public static int digits(DataType type) {
    String detail = type.detail();
    return detail.isEmpty() || !Character.isDigit(detail.charAt(0))
        ? UNSTATED
        : Integer.parseInt(detail.replaceFirst("\\D.*", ""));
  }
}
