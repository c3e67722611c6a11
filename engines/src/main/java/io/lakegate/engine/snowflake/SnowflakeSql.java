package io.lakegate.engine.snowflake;

import io.lakegate.api.table.Quoting;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.NumericForm;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;

/** Snowflake's spelling of types, names and strings. */
final class SnowflakeSql {
  private SnowflakeSql() {}

  /** The type that carries a value; empty if there is none. */
  static Optional<String> carrier(DataType type) {
    return Optional.ofNullable(
        switch (type.kind()) {
          case BOOLEAN, DATE -> type.kind().name();
          case SMALLINT -> "NUMBER(5,0)";
          case INTEGER -> "NUMBER(10,0)";
          case BIGINT -> "NUMBER(19,0)";
          case NUMERIC ->
              type.form() == NumericForm.FLOATING
                  ? "DOUBLE"
                  : type.scale() < DataType.MAX_PRECISION
                      ? "NUMBER(" + type.precision() + "," + type.scale() + ")"
                      : null;
          case REAL, DOUBLE -> "DOUBLE";
          case CHAR, VARCHAR, TEXT, JSON, JSONB, UNKNOWN -> "VARCHAR";
          case BYTEA -> "BINARY";
          case TIME -> "TIME(6)";
          case TIMESTAMP -> "TIMESTAMP_NTZ(6)";
          case TIMESTAMPTZ -> "TIMESTAMP_LTZ(6)";
          case UUID, INTERVAL, ARRAY, STRUCT, MAP -> null;
        });
  }

  /** The name that an identifier from the configuration stands for: upper case unless quoted. */
  static String stored(String identifier) {
    return identifier.length() > 2 && identifier.startsWith("\"") && identifier.endsWith("\"")
        ? identifier.substring(1, identifier.length() - 1).replace("\"\"", "\"")
        : identifier.toUpperCase(Locale.ROOT);
  }

  static String string(String text) {
    return Quoting.literal(text.replace("\\", "\\\\"));
  }

  /** A pattern for {@code SHOW} that matches the name in any case, and maybe other names. */
  static String like(String name) {
    return string(name.replaceAll("[^A-Za-z0-9_]+", "%"));
  }
}
