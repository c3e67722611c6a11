package io.lakegate.sql.foreign;

import java.util.Locale;

/** Whose SQL a text is. Athena's is Trino's. */
public enum Dialect {
  TRINO,
  SNOWFLAKE,
  SPARK;

  /** The one whose quotes and strings are most like those of a view in the named dialect. */
  public static Dialect nearest(String label) {
    return switch (label.toLowerCase(Locale.ROOT)) {
      case "snowflake" -> SNOWFLAKE;
      case "spark", "hive", "flink", "mysql" -> SPARK;
      default -> TRINO;
    };
  }
}
