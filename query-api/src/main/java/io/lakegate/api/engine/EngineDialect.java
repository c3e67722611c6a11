package io.lakegate.api.engine;

/** The SQL dialects in which statements are rendered. */
public enum EngineDialect {
  DUCKDB,
  TRINO,
  SNOWFLAKE
}
