package io.lakegate.lake.duckdb;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.engine.EngineSql;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.NumericForm;
import java.util.Optional;
import java.util.UUID;
import org.apache.iceberg.types.Types.NestedField;

/** The pieces of DuckDB's SQL that carry names, text and types. */
public final class DuckDbSql {
  private DuckDbSql() {}

  public static String string(String text) {
    String quoted = "'" + text.replace("'", "''") + "'";
    return text.indexOf(0) < 0 ? quoted : "(" + quoted.replace("\0", "' || chr(0) || '") + ")";
  }

  public static String identifier(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  public static String member(String struct, NestedField field) {
    return "struct_extract(" + struct + ", " + string(field.name()) + ")";
  }

  /** The expression for a field that is the column or lies, through structs, below it. */
  public static Optional<String> path(NestedField column, String sql, int fieldId) {
    if (column.fieldId() == fieldId) {
      return Optional.of(sql);
    } else if (!column.type().isStructType()) {
      return Optional.empty();
    }
    return column.type().asStructType().fields().stream()
        .flatMap(child -> path(child, member(sql, child), fieldId).stream())
        .findFirst();
  }

  /** An expression that fails with the given error when it is evaluated. */
  public static String raise(ErrorCode code, String message) {
    return "error(" + string(EngineSql.RAISED + code.sqlState() + ":" + message) + ")";
  }

  /** The type that holds a value inside DuckDB. */
  public static String type(DataType type) {
    return type(type, "UUID");
  }

  /** The type whose Arrow form is the one that {@link ArrowTypes} names. */
  public static String resultType(DataType type) {
    return type(type, "VARCHAR");
  }

  private static String type(DataType type, String uuid) {
    return switch (type.kind()) {
      case BOOLEAN,
          SMALLINT,
          INTEGER,
          BIGINT,
          DOUBLE,
          DATE,
          TIME,
          TIMESTAMP,
          TIMESTAMPTZ,
          INTERVAL ->
          type.kind().name();
      case NUMERIC ->
          type.form() == NumericForm.FLOATING
              ? "DOUBLE"
              : "DECIMAL(" + type.precision() + "," + type.scale() + ")";
      case REAL -> "FLOAT";
      case CHAR, VARCHAR, TEXT, JSON, JSONB, UNKNOWN -> "VARCHAR";
      case BYTEA -> "BLOB";
      case UUID -> uuid;
      case ARRAY -> type(type.element(), uuid) + "[]";
      case STRUCT ->
          type.fields().stream()
              .map(field -> identifier(field.name()) + " " + type(field.type(), uuid))
              .collect(joining(", ", "STRUCT(", ")"));
      case MAP ->
          type.fields().stream()
              .map(field -> type(field.type(), uuid))
              .collect(joining(", ", "MAP(", ")"));
    };
  }

  /** A path as a literal for {@code read_parquet}, which takes every path as a pattern. */
  public static String pathPattern(String path) {
    return string(isPattern(path) ? path.replaceAll("[*?\\[]", "[$0]") : path);
  }

  static boolean isPattern(String path) {
    return path.indexOf('*') >= 0 || path.indexOf('?') >= 0 || path.indexOf('[') >= 0;
  }
}
