package io.lakegate.api.type;

/** The families of {@link DataType}, each with the Java class of a single value. */
public enum TypeKind {
  /** {@code Boolean}. */
  BOOLEAN("boolean"),
  /** {@code Long}. */
  SMALLINT("smallint"),
  /** {@code Long}. */
  INTEGER("integer"),
  /** {@code Long}. */
  BIGINT("bigint"),
  /** {@code BigDecimal}. */
  NUMERIC("numeric"),
  /** {@code Float}. */
  REAL("real"),
  /** {@code Double}. */
  DOUBLE("double precision"),
  /** {@code String}, already padded with blanks to the type's length. */
  CHAR("character"),
  /** {@code String}. */
  VARCHAR("character varying"),
  /** {@code String}. */
  TEXT("text"),
  /** {@code ByteBuffer}. */
  BYTEA("bytea"),
  /** {@code LocalDate}. */
  DATE("date"),
  /** {@code LocalTime}, to the microsecond like all times. */
  TIME("time without time zone"),
  /** {@code LocalDateTime}. */
  TIMESTAMP("timestamp without time zone"),
  /** {@code Instant}. */
  TIMESTAMPTZ("timestamp with time zone"),
  /** {@link Interval}. */
  INTERVAL("interval"),
  /** {@code java.util.UUID}. */
  UUID("uuid"),
  /** {@code String}. */
  JSON("json"),
  /** {@code String}. */
  JSONB("jsonb"),
  /** {@code List}, which may hold nulls. */
  ARRAY("array"),
  /** {@code List} of the fields' values. */
  STRUCT("record"),
  /** {@code Map}. */
  MAP("map"),
  /** A literal or parameter whose context has yet to give it a type. Never in a result. */
  UNKNOWN("unknown");

  private final String sqlName;

  TypeKind(String sqlName) {
    this.sqlName = sqlName;
  }

  public String sqlName() {
    return sqlName;
  }

  public boolean isInteger() {
    return this == SMALLINT || this == INTEGER || this == BIGINT;
  }

  public boolean isFloat() {
    return this == REAL || this == DOUBLE;
  }

  public boolean isNumber() {
    return isInteger() || isFloat() || this == NUMERIC;
  }

  public boolean isString() {
    return this == CHAR || this == VARCHAR || this == TEXT;
  }

  public boolean isJson() {
    return this == JSON || this == JSONB;
  }
}
