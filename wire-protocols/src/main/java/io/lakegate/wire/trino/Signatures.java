package io.lakegate.wire.trino;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonGenerator;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TrinoTypes;
import io.lakegate.api.type.TypeKind;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A result's columns, each with its type as text and as a tree.
 *
 * @param precise whether the client takes times with a precision; the others get milliseconds
 */
record Signatures(List<Column> columns, boolean precise) implements Pages.Fields {
  private static final Pattern PLAIN_NAME = Pattern.compile("[a-zA-Z_]\\w*");

  @Override
  public void write(JsonGenerator json) throws IOException {
    json.writeArrayFieldStart("columns");
    for (Column column : columns) {
      json.writeStartObject();
      json.writeStringField("name", column.name());
      json.writeStringField("type", text(column.type()));
      signature(json, "typeSignature", column.type());
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  private String text(DataType type) {
    return switch (type.kind()) {
      case NUMERIC -> "decimal(" + type.precision() + ", " + type.scale() + ")";
      case INTERVAL -> TrinoTypes.name(type).toUpperCase(Locale.ROOT);
      case TIME, TIMESTAMP, TIMESTAMPTZ -> precise ? TrinoTypes.name(type) : rawType(type);
      case ARRAY, MAP, STRUCT ->
          type.fields().stream()
              .map(field -> (type.is(TypeKind.STRUCT) ? label(field) : "") + text(field.type()))
              .collect(joining(", ", rawType(type) + "(", ")"));
      default -> TrinoTypes.name(type);
    };
  }

  private static String label(Column field) {
    return TrinoTypes.fieldName(field)
        .map(
            name ->
                (PLAIN_NAME.matcher(name).matches() ? name : '"' + name.replace("\"", "\"\"") + '"')
                    + " ")
        .orElse("");
  }

  private static String rawType(DataType type) {
    String name = TrinoTypes.name(type);
    return type.is(TypeKind.TIMESTAMPTZ)
        ? "timestamp with time zone"
        : name.contains("(") ? name.substring(0, name.indexOf('(')) : name;
  }

  private List<Integer> numbers(DataType type) {
    return switch (type.kind()) {
      case NUMERIC -> List.of(type.precision(), type.scale());
      case CHAR, VARCHAR, TEXT ->
          TrinoTypes.isUnknown(type) ? List.of() : List.of(TrinoTypes.length(type));
      case TIME, TIMESTAMP, TIMESTAMPTZ -> precise ? List.of(TrinoTypes.digits(type)) : List.of();
      default -> List.of();
    };
  }

  private void signature(JsonGenerator json, String key, DataType type) throws IOException {
    json.writeObjectFieldStart(key);
    json.writeStringField("rawType", rawType(type));
    json.writeArrayFieldStart("arguments");
    for (int number : numbers(type)) {
      json.writeStartObject();
      json.writeStringField("kind", "LONG");
      json.writeNumberField("value", number);
      json.writeEndObject();
    }
    for (Column field : type.fields()) {
      json.writeStartObject();
      json.writeStringField("kind", type.is(TypeKind.STRUCT) ? "NAMED_TYPE" : "TYPE");
      if (type.is(TypeKind.STRUCT)) {
        field(json, field);
      } else {
        signature(json, "value", field.type());
      }
      json.writeEndObject();
    }
    json.writeEndArray();
    json.writeEndObject();
  }

  private void field(JsonGenerator json, Column field) throws IOException {
    json.writeObjectFieldStart("value");
    Optional<String> name = TrinoTypes.fieldName(field);
    if (name.isPresent()) {
      json.writeObjectFieldStart("fieldName");
      json.writeStringField("name", name.get());
      json.writeEndObject();
    }
    signature(json, "typeSignature", field.type());
    json.writeEndObject();
  }
}
