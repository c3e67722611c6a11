package io.lakegate.pipeline.catalog;

import io.lakegate.api.type.DataType;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A column's type under the name of the MySQL type that carries its values.
 *
 * @param arguments what follows the name in a definition, such as {@code (10,2)}
 * @param length of a string, in characters
 */
record MysqlType(
    String name,
    String arguments,
    @Nullable Long length,
    @Nullable Integer precision,
    @Nullable Integer scale) {
  private static final long TEXT_LENGTH = 65_535;
  private static final long BLOB_LENGTH = 0xFFFF_FFFFL;
  private static final int BYTES_PER_CHARACTER = 4;
  private static final int MICROSECONDS = 6;

  static MysqlType of(Relation.Attribute column) {
    int digits = Objects.requireNonNullElse(column.declaration().timePrecision(), MICROSECONDS);
    DataType type = column.column().type();
    return switch (type.kind()) {
      case BOOLEAN -> new MysqlType("tinyint", "(1)", null, 3, 0);
      case SMALLINT -> new MysqlType("smallint", "", null, 5, 0);
      case INTEGER -> new MysqlType("int", "", null, 10, 0);
      case BIGINT -> new MysqlType("bigint", "", null, 19, 0);
      case NUMERIC ->
          new MysqlType(
              "decimal",
              "(" + type.precision() + "," + type.scale() + ")",
              null,
              type.precision(),
              type.scale());
      case REAL -> new MysqlType("float", "", null, 12, null);
      case DOUBLE -> new MysqlType("double", "", null, 22, null);
      case CHAR -> string("char", type.precision());
      case VARCHAR -> string("varchar", type.precision());
      case TEXT, UNKNOWN -> string("text", 0);
      case UUID -> string("char", 36);
      case BYTEA -> new MysqlType("longblob", "", BLOB_LENGTH, null, null);
      case DATE -> plain("date", "");
      case TIME, INTERVAL -> time("time", digits);
      case TIMESTAMP -> time("datetime", digits);
      case TIMESTAMPTZ -> time("timestamp", digits);
      case JSON, JSONB, ARRAY, STRUCT, MAP -> plain("json", "");
    };
  }

  private static MysqlType plain(String name, String arguments) {
    return new MysqlType(name, arguments, null, null, null);
  }

  private static MysqlType time(String name, int digits) {
    return plain(name, digits == 0 ? "" : "(" + digits + ")");
  }

  private static MysqlType string(String name, int length) {
    return length == 0
        ? new MysqlType("text", "", TEXT_LENGTH, null, null)
        : new MysqlType(name, "(" + length + ")", (long) length, null, null);
  }

  String definition() {
    return name + arguments;
  }

  /** As in {@code SHOW CREATE TABLE}. Restoring a dump, MySQL would cut what outgrows a text. */
  String restorable() {
    return name.equals("text") ? "longtext" : definition();
  }

  /** Whether MySQL can index only a prefix, and takes a default only in parentheses. */
  boolean isLarge() {
    return name.equals("text") || name.equals("longblob") || name.equals("json");
  }

  /** Adds what {@code COLUMNS} says of the type. */
  Row describe(Row row) {
    boolean text = length != null && length != BLOB_LENGTH;
    return row.with("DATA_TYPE", name)
        .with("COLUMN_TYPE", definition())
        .with("CHARACTER_MAXIMUM_LENGTH", length)
        .with(
            "CHARACTER_OCTET_LENGTH",
            length == null || arguments.isEmpty()
                ? length
                : Long.valueOf(length * BYTES_PER_CHARACTER))
        .with("NUMERIC_PRECISION", precision)
        .with("NUMERIC_SCALE", scale)
        .with(
            "DATETIME_PRECISION",
            name.contains("time")
                ? Integer.valueOf(arguments.isEmpty() ? "0" : arguments.substring(1, 2))
                : null)
        .with("CHARACTER_SET_NAME", text ? MysqlFacts.CHARACTER_SET : null)
        .with("COLLATION_NAME", text ? MysqlFacts.COLLATION : null);
  }
}
