package io.lakegate.engine.trino;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.table.Quoting;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.NumericForm;
import java.util.UUID;

/** The Trino type that carries each {@link DataType}. */
final class ReportedTypes {
  private ReportedTypes() {}

  static String carrier(DataType type) {
    return name(type, false);
  }

  /** The carrier, with text in place of every date and time. */
  static String withTimesAsText(DataType type) {
    return name(type, true);
  }

  private static String name(DataType type, boolean text) {
    return switch (type.kind()) {
      case BOOLEAN, SMALLINT, INTEGER, BIGINT, REAL, DOUBLE -> type.kind().name();
      case NUMERIC ->
          type.form() == NumericForm.FLOATING
              ? "DOUBLE"
              : "DECIMAL(" + type.precision() + "," + type.scale() + ")";
      case CHAR, VARCHAR, TEXT, JSON, JSONB, UNKNOWN -> "VARCHAR";
      case BYTEA -> "VARBINARY";
      case UUID -> text ? "VARCHAR" : "UUID";
      case DATE -> text ? "VARCHAR" : "DATE";
      case TIME -> text ? "VARCHAR" : "TIME(6)";
      case TIMESTAMP -> text ? "VARCHAR" : "TIMESTAMP(6)";
      case TIMESTAMPTZ -> text ? "VARCHAR" : "TIMESTAMP(6) WITH TIME ZONE";
      case INTERVAL -> "ARRAY(BIGINT)";
      case ARRAY -> "ARRAY(" + name(type.element(), text) + ")";
      case MAP ->
          type.fields().stream()
              .map(field -> name(field.type(), text))
              .collect(joining(", ", "MAP(", ")"));
      case STRUCT ->
          type.fields().stream()
              .map(
                  field ->
                      (text ? "" : Quoting.identifier(field.name()) + " ")
                          + name(field.type(), text))
              .collect(joining(", ", "ROW(", ")"));
    };
  }
}
