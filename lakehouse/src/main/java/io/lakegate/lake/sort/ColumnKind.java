package io.lakegate.lake.sort;

import org.apache.parquet.format.SchemaElement;

/** How a column's values lie in DuckDB's vectors, and what Parquet makes of them. */
enum ColumnKind {
  BOOLEAN(1),
  /** A decimal of up to four digits, which Parquet widens. */
  SHORT(2),
  INT(4),
  LONG(8),
  FLOAT(4),
  DOUBLE(8),
  WIDE_DECIMAL(16),
  UUID(16),
  TEXT(16),
  BINARY(16);

  private static final int SHORT_DIGITS = 4;

  /** The bytes of a row in a vector. */
  final int width;

  ColumnKind(int width) {
    this.width = width;
  }

  /** For a column as DuckDB's own writer declares it. */
  static ColumnKind of(SchemaElement column) {
    return switch (column.getType()) {
      case BOOLEAN -> BOOLEAN;
      case INT32 -> column.isSetPrecision() && column.getPrecision() <= SHORT_DIGITS ? SHORT : INT;
      case INT64 -> LONG;
      case FLOAT -> FLOAT;
      case DOUBLE -> DOUBLE;
      case FIXED_LEN_BYTE_ARRAY -> column.isSetPrecision() ? WIDE_DECIMAL : UUID;
      case BYTE_ARRAY -> column.isSetConverted_type() ? TEXT : BINARY;
      case INT96 -> throw new IllegalArgumentException("Iceberg has no INT96");
    };
  }

  boolean isNumber() {
    return width <= Long.BYTES;
  }

  boolean hasLength() {
    return this == TEXT || this == BINARY;
  }
}
