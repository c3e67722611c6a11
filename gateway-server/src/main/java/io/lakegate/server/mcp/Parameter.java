package io.lakegate.server.mcp;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One argument of a tool.
 *
 * @param schema its JSON Schema
 * @param expected what {@code accepts} takes, in words
 * @param fallback its value when it is left out, if it has one
 */
record Parameter(
    String name,
    boolean required,
    Map<String, Object> schema,
    String expected,
    Predicate<Object> accepts,
    @Nullable Object fallback) {
  static Parameter text(String name, String description) {
    return new Parameter(
        name, true, schema("string", description), "a string", String.class::isInstance, null);
  }

  static Parameter flag(String name, String description) {
    return new Parameter(
        name,
        false,
        schema("boolean", description),
        "true or false",
        Boolean.class::isInstance,
        false);
  }

  static Parameter number(String name, String description, int min, int fallback, int max) {
    Map<String, Object> schema = schema("integer", description);
    schema.put("minimum", min);
    schema.put("maximum", max);
    schema.put("default", fallback);
    return new Parameter(
        name,
        false,
        schema,
        "a whole number from " + min + " to " + max,
        value ->
            value instanceof Number number
                && number.doubleValue() >= min
                && number.doubleValue() <= max
                && number.doubleValue() % 1 == 0,
        fallback);
  }

  /** The first choice is the default. */
  static Parameter choice(String name, String description, List<String> choices) {
    Map<String, Object> schema = schema("string", description);
    schema.put("enum", choices);
    schema.put("default", choices.get(0));
    return new Parameter(
        name,
        false,
        schema,
        "one of " + String.join(", ", choices),
        choices::contains,
        choices.get(0));
  }

  static Parameter scalars(String name, String description) {
    Map<String, Object> schema = schema("array", description);
    schema.put(
        "items",
        Map.of(
            "anyOf",
            Stream.of("string", "number", "boolean", "null")
                .map(type -> Map.of("type", type))
                .toList()));
    return new Parameter(
        name,
        false,
        schema,
        "an array of strings, numbers, booleans and nulls",
        value ->
            value instanceof List<?> list
                && list.stream().noneMatch(each -> each instanceof List || each instanceof Map),
        List.of());
  }

  Parameter optional() {
    return new Parameter(name, false, schema, expected, accepts, fallback);
  }

  private static Map<String, Object> schema(String type, String description) {
    Map<String, Object> schema = new LinkedHashMap<>();
    schema.put("type", type);
    schema.put("description", description);
    return schema;
  }
}
