package io.lakegate.server.telemetry.sql;

/** Whose SQL a text is. Athena's is Trino's. */
public enum Dialect {
  TRINO,
  SNOWFLAKE,
  SPARK
}
