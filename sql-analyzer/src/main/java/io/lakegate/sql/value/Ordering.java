package io.lakegate.sql.value;

import io.lakegate.api.type.DataType;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** PostgreSQL's order of the values that both it and the gateway can compare without an engine. */
public final class Ordering {
  private Ordering() {}

  public static boolean covers(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN,
          SMALLINT,
          INTEGER,
          BIGINT,
          REAL,
          DOUBLE,
          NUMERIC,
          VARCHAR,
          TEXT,
          DATE,
          TIME,
          TIMESTAMP,
          TIMESTAMPTZ ->
          true;
      default -> false;
    };
  }

  /** Compares two values of one {@linkplain #covers covered} kind. */
  @SuppressWarnings("unchecked") // Both values are of the same Comparable class.
  public static int compare(Object left, Object right) {
    if (left instanceof String text) {
      return Arrays.compareUnsigned(
          text.getBytes(StandardCharsets.UTF_8), ((String) right).getBytes(StandardCharsets.UTF_8));
    }
    if (left instanceof Double || left instanceof Float) {
      // Adding zero turns -0.0 into 0.0.
      return Double.compare(
          ((Number) left).doubleValue() + 0.0, ((Number) right).doubleValue() + 0.0);
    }
    return ((Comparable<Object>) left).compareTo(right);
  }
}
