package io.lakegate.wire.mysql;

import io.lakegate.api.type.DataType;
import io.lakegate.api.type.MysqlTypes;
import io.lakegate.api.type.NumericForm;
import java.util.UUID;

/**
 * A type as a column definition states it.
 *
 * @param length the most bytes of a value's text, from which drivers work out its precision
 */
record ColumnType(int code, int collation, long length, int flags, int decimals) {
  static final int DECIMAL = 0;
  static final int TINY = 1;
  static final int SHORT = 2;
  static final int LONG = 3;
  static final int FLOAT = 4;
  static final int DOUBLE = 5;
  static final int NULL = 6;
  static final int TIMESTAMP = 7;
  static final int LONGLONG = 8;
  static final int INT24 = 9;
  static final int DATE = 10;
  static final int TIME = 11;
  static final int DATETIME = 12;
  static final int YEAR = 13;
  static final int VARCHAR = 15;
  static final int BIT = 16;
  static final int JSON = 245;
  static final int NEWDECIMAL = 246;
  static final int ENUM = 247;
  static final int SET = 248;
  static final int TINY_BLOB = 249;
  static final int MEDIUM_BLOB = 250;
  static final int LONG_BLOB = 251;
  static final int BLOB = 252;
  static final int VAR_STRING = 253;
  static final int STRING = 254;

  /** {@code utf8mb4_bin}: text compares by its bytes. */
  static final int TEXT_COLLATION = 46;

  private static final int BINARY_COLLATION = 63;
  private static final int BLOB_FLAG = 16;
  private static final int UNSIGNED_FLAG = 32;
  private static final int BINARY_FLAG = 128;
  private static final int FLOATING_DECIMALS = 31;
  private static final int MICROSECONDS = 6;
  private static final int BYTES_PER_CHARACTER = 4;
  private static final int UNBOUNDED_CHARACTERS = 65_535;
  private static final long MAX_LENGTH = 0xFFFF_FFFFL;

  /** Only bytes get the binary collation among strings: Python's drivers leave those undecoded. */
  static ColumnType of(DataType type) {
    if (type.equals(MysqlTypes.UNSIGNED)) {
      return new ColumnType(LONGLONG, BINARY_COLLATION, 20, BINARY_FLAG | UNSIGNED_FLAG, 0);
    } else if (type.equals(MysqlTypes.WIDE_DECIMAL)) {
      return binary(NEWDECIMAL, 67, 0);
    }
    return switch (type.kind()) {
      case BOOLEAN -> binary(TINY, 1, 0);
      case SMALLINT -> binary(SHORT, 6, 0);
      case INTEGER -> binary(LONG, 11, 0);
      case BIGINT -> binary(LONGLONG, 20, 0);
      case NUMERIC ->
          type.form() == NumericForm.FLOATING
              ? of(DataType.DOUBLE)
              : binary(NEWDECIMAL, type.precision() + (type.scale() > 0 ? 2 : 1), type.scale());
      case REAL -> binary(FLOAT, 12, FLOATING_DECIMALS);
      case DOUBLE -> binary(DOUBLE, 22, FLOATING_DECIMALS);
      case CHAR -> text(STRING, type.precision());
      case VARCHAR, TEXT, UNKNOWN -> text(VAR_STRING, type.precision());
      case UUID -> text(STRING, 36);
      case BYTEA -> new ColumnType(BLOB, BINARY_COLLATION, MAX_LENGTH, BLOB_FLAG | BINARY_FLAG, 0);
      case DATE -> binary(DATE, 10, 0);
      case TIME, INTERVAL -> clock(TIME, 10, type);
      case TIMESTAMP -> clock(DATETIME, 19, type);
      case TIMESTAMPTZ -> clock(TIMESTAMP, 19, type);
      case JSON, JSONB, ARRAY, STRUCT, MAP ->
          new ColumnType(JSON, TEXT_COLLATION, MAX_LENGTH, BLOB_FLAG, 0);
    };
  }

  private static ColumnType clock(int code, int length, DataType type) {
    int digits =
        MysqlTypes.digits(type) == MysqlTypes.UNSTATED ? MICROSECONDS : MysqlTypes.digits(type);
    return binary(code, digits == 0 ? length : length + 1 + digits, digits);
  }

  private static ColumnType binary(int code, int length, int decimals) {
    return new ColumnType(code, BINARY_COLLATION, length, BINARY_FLAG, decimals);
  }

  private static ColumnType text(int code, int characters) {
    long length =
        (long) BYTES_PER_CHARACTER * (characters == 0 ? UNBOUNDED_CHARACTERS : characters);
    return new ColumnType(code, TEXT_COLLATION, Math.min(length, MAX_LENGTH), 0, 0);
  }
}
