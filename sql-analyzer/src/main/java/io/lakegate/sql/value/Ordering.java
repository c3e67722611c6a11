package io.lakegate.sql.value;

import io.lakegate.api.type.DataType;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Set;

/** PostgreSQL's order of the values that both it and the gateway can compare without an engine. */
public final class Ordering {
  private Ordering() {}

  /** Refuses any of PostgreSQL's collations that is not the order of bytes. */
  public static void requireBytewise(String collation) {
    if (!Set.of("C", "POSIX", "default", "ucs_basic").contains(collation)) {
      throw Errors.unsupported("collation \"" + collation + "\" is not supported")
          .withHint("Strings always compare by their bytes, as in collation \"C\".");
    }
  }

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
