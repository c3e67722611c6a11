package io.lakegate.sql.foreign;

/** Whose SQL a text is. Athena's is Trino's. */
public enum Dialect {
  TRINO,
  SNOWFLAKE,
  SPARK
}
