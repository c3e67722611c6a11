package io.lakegate.server.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** JSON Schemas for the types that routes take and return, as {@link Json} writes them. */
final class Schemas {
  private static final Map<Class<?>, List<String>> SCALARS =
      Map.ofEntries(
          Map.entry(String.class, List.of("string")),
          Map.entry(boolean.class, List.of("boolean")),
          Map.entry(Boolean.class, List.of("boolean")),
          Map.entry(int.class, List.of("integer", "int32")),
          Map.entry(Integer.class, List.of("integer", "int32")),
          Map.entry(long.class, List.of("integer", "int64")),
          Map.entry(Long.class, List.of("integer", "int64")),
          Map.entry(double.class, List.of("number", "double")),
          Map.entry(Double.class, List.of("number", "double")),
          Map.entry(Instant.class, List.of("string", "date-time")),
          Map.entry(LocalDate.class, List.of("string", "date")),
          Map.entry(Duration.class, List.of("string", "duration")));

  private final ObjectNode definitions = object();
  private final Map<Class<?>, String> names = new HashMap<>();

  /** Every record that a schema has referred to so far. */
  ObjectNode definitions() {
    return definitions;
  }

  ObjectNode of(Type type) {
    if (type instanceof ParameterizedType generic && generic.getRawType() instanceof Class<?> raw) {
      Type[] arguments = generic.getActualTypeArguments();
      if (Collection.class.isAssignableFrom(raw)) {
        return listOf(arguments[0]);
      } else if (Map.class.isAssignableFrom(raw)) {
        return typed("object").set("additionalProperties", of(arguments[1]));
      }
    } else if (type instanceof Class<?> plain) {
      return ofClass(plain);
    }
    return object();
  }

  ObjectNode listOf(Type element) {
    return typed("array").set("items", of(element));
  }

  ObjectNode pageOf(Type element) {
    ObjectNode page = typed("object");
    page.putArray("required").add("items");
    page.putObject("properties")
        .<ObjectNode>set("items", listOf(element))
        .<ObjectNode>set("next", orNull(of(String.class)))
        .set("total", orNull(of(Integer.class)));
    return page;
  }

  private ObjectNode ofClass(Class<?> type) {
    List<String> scalar = SCALARS.get(type);
    if (scalar != null) {
      ObjectNode schema = typed(scalar.get(0));
      return scalar.size() == 1 ? schema : schema.put("format", scalar.get(1));
    } else if (type.isEnum()) {
      ObjectNode schema = typed("string");
      ApiCall.labelsOf(type).forEach(schema.putArray("enum")::add);
      return schema;
    } else if (type.isRecord()) {
      return object().put("$ref", "#/components/schemas/" + define(type));
    } else if (type == ArrayNode.class) {
      return listOf(JsonNode.class);
    }
    return type == ObjectNode.class ? typed("object") : object();
  }

  private String define(Class<?> record) {
    String known = names.get(record);
    if (known != null) {
      return known;
    }
    String name = record.getSimpleName();
    for (int number = 2; definitions.has(name); number++) {
      name = record.getSimpleName() + number;
    }
    names.put(record, name);
    ObjectNode schema = definitions.putObject(name).put("type", "object");
    ObjectNode properties = schema.putObject("properties");
    for (RecordComponent component : record.getRecordComponents()) {
      ObjectNode property = of(component.getGenericType());
      properties.set(component.getName(), Json.isNullable(component) ? orNull(property) : property);
      if (Json.isRequired(component)) {
        schema.withArrayProperty("required").add(component.getName());
      }
    }
    return name;
  }

  private static ObjectNode orNull(ObjectNode schema) {
    ObjectNode either = object();
    either.putArray("anyOf").add(schema).add(typed("null"));
    return either;
  }

  private static ObjectNode typed(String type) {
    return object().put("type", type);
  }

  private static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }
}
