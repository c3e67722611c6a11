package io.lakegate.pipeline.catalog;

import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TrinoTypes;
import io.lakegate.api.type.TypeKind;
import java.sql.DatabaseMetaData;
import java.sql.Types;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Trino's types as {@code system.jdbc} describes them. */
final class JdbcTypes {
  private JdbcTypes() {}

  static Stream<Row> rows() {
    return Stream.of(
            DataType.BOOLEAN,
            TrinoTypes.TINYINT,
            DataType.SMALLINT,
            DataType.INTEGER,
            DataType.BIGINT,
            DataType.REAL,
            DataType.DOUBLE,
            DataType.numeric(DataType.MAX_PRECISION, 0),
            DataType.character(65_536),
            DataType.TEXT,
            DataType.BYTEA,
            DataType.DATE,
            DataType.TIME,
            DataType.TIMESTAMP,
            DataType.TIMESTAMPTZ,
            TrinoTypes.YEAR_MONTH,
            TrinoTypes.DAY_SECOND,
            DataType.UUID,
            DataType.JSON,
            DataType.array(DataType.TEXT),
            DataType.map(DataType.TEXT, DataType.TEXT),
            TrinoTypes.row(List.of(DataType.TEXT)))
        .map(
            type ->
                describe(type, new Row())
                    .with("type_name", TrinoTypes.name(type).replaceAll("\\(.*\\)", ""))
                    .with("precision", size(type))
                    .with("nullable", DatabaseMetaData.typeNullable)
                    .with("case_sensitive", type.kind().isString())
                    .with("searchable", DatabaseMetaData.typeSearchable)
                    .with("fixed_prec_scale", false)
                    .with("minimum_scale", 0)
                    .with("maximum_scale", type.is(TypeKind.NUMERIC) ? DataType.MAX_PRECISION : 0));
  }

  static Row describe(DataType type, Row row) {
    boolean sized = type.kind().isString() || type.is(TypeKind.BYTEA);
    return row.with("data_type", code(type))
        .with("type_name", TrinoTypes.name(type))
        .with("column_size", size(type))
        .with("buffer_length", 0)
        .with("decimal_digits", digits(type))
        .with("num_prec_radix", radix(type))
        .with("char_octet_length", sized ? size(type) : null);
  }

  private static int code(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN -> Types.BOOLEAN;
      case SMALLINT -> type.equals(TrinoTypes.TINYINT) ? Types.TINYINT : Types.SMALLINT;
      case INTEGER -> Types.INTEGER;
      case BIGINT -> Types.BIGINT;
      case NUMERIC -> Types.DECIMAL;
      case REAL -> Types.REAL;
      case DOUBLE -> Types.DOUBLE;
      case CHAR -> Types.CHAR;
      case VARCHAR, TEXT -> Types.VARCHAR;
      case BYTEA -> Types.VARBINARY;
      case DATE -> Types.DATE;
      case TIME -> Types.TIME;
      case TIMESTAMP -> Types.TIMESTAMP;
      case TIMESTAMPTZ -> Types.TIMESTAMP_WITH_TIMEZONE;
      case ARRAY -> Types.ARRAY;
      case INTERVAL, UUID, JSON, JSONB, STRUCT, MAP, UNKNOWN -> Types.JAVA_OBJECT;
    };
  }

  /** For dates and times, the characters of the longest text. */
  private static @Nullable Integer size(DataType type) {
    return switch (type.kind()) {
      case SMALLINT -> type.equals(TrinoTypes.TINYINT) ? 3 : 5;
      case INTEGER -> 10;
      case BIGINT -> 19;
      case NUMERIC -> type.precision();
      case REAL -> 24;
      case DOUBLE -> 53;
      case CHAR, VARCHAR, TEXT -> TrinoTypes.length(type);
      case BYTEA -> Integer.MAX_VALUE;
      case DATE -> 14;
      case TIME -> 8 + fraction(type);
      case TIMESTAMP -> 21 + fraction(type);
      case TIMESTAMPTZ -> 55 + fraction(type);
      default -> null;
    };
  }

  private static int fraction(DataType type) {
    return TrinoTypes.digits(type) == 0 ? 0 : 1 + TrinoTypes.digits(type);
  }

  private static @Nullable Integer digits(DataType type) {
    return switch (type.kind()) {
      case NUMERIC -> type.scale();
      case TIME, TIMESTAMP, TIMESTAMPTZ -> TrinoTypes.digits(type);
      default -> null;
    };
  }

  private static @Nullable Integer radix(DataType type) {
    return type.kind().isNumber() ? Integer.valueOf(type.kind().isFloat() ? 2 : 10) : null;
  }
}
