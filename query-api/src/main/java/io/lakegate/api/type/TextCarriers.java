package io.lakegate.api.type;

import java.util.List;

/**
 * Types whose values travel as text, because Arrow's and the engines' own types would lose a part.
 */
public final class TextCarriers {
  /** A numeric of any size, with its own scale. */
  public static final DataType NUMERIC = carrier("numeric");

  /** Months, days and microseconds, between blanks. Arrow's nanoseconds span only 292 years. */
  public static final DataType INTERVAL = carrier("interval");

  private TextCarriers() {}

  private static DataType carrier(String of) {
    return new DataType(TypeKind.TEXT, 0, 0, NumericForm.FIXED, List.of(), of);
  }

  public static Interval interval(String text) {
    String[] parts = text.split(" ", -1);
    return new Interval(
        Integer.parseInt(parts[0]), Integer.parseInt(parts[1]), Long.parseLong(parts[2]));
  }
}
