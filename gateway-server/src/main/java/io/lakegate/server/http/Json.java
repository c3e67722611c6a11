package io.lakegate.server.http;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.cfg.EnumFeature;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.RecordComponent;
import java.nio.charset.StandardCharsets;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The API's JSON: a record is an object, an enum's constant is its name in lower case, and times
 * are ISO 8601. In a request, a component may be left out if it is nullable or a boolean.
 */
public final class Json {
  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .addModule(new JavaTimeModule())
          .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
          .disable(SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
          .disable(MapperFeature.AUTO_DETECT_IS_GETTERS)
          .enable(EnumFeature.WRITE_ENUMS_TO_LOWERCASE)
          .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .build();

  private Json() {}

  public static JsonNode tree(Object value) {
    return MAPPER.valueToTree(value);
  }

  public static byte[] bytes(Object value) {
    try {
      return MAPPER.writeValueAsBytes(value);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static String text(Object value) {
    return new String(bytes(value), StandardCharsets.UTF_8);
  }

  /** Reads JSON that a gateway wrote. */
  public static JsonNode parse(String text) {
    try {
      return MAPPER.readTree(text);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static <T> T parse(String text, Class<T> type) {
    try {
      return MAPPER.readValue(text, type);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Reads a request's body. No message quotes a value, which might be a password. */
  static <T> T request(byte[] body, Class<T> type) {
    try {
      JsonNode tree = MAPPER.readTree(body);
      if (type.isRecord()) {
        tree = tree.isMissingNode() ? MAPPER.createObjectNode() : tree;
        requireComponents(tree, type, "");
      } else if (tree.isMissingNode() || tree.isNull()) {
        throw Problem.badRequest("The request needs a JSON body.");
      }
      return MAPPER.treeToValue(tree, type);
    } catch (UnrecognizedPropertyException e) {
      throw Problem.badRequest(
          "The body has an unknown field \"%s\"; the fields there are: %s."
              .formatted(pathOf(e), namesOf(e.getReferringClass())));
    } catch (JsonMappingException e) {
      throw Problem.badRequest(
          "The field \"%s\" has a value of the wrong kind; see /openapi.json."
              .formatted(pathOf(e)));
    } catch (IOException e) {
      throw Problem.badRequest("The body is not valid JSON" + placeOf(e) + ".");
    }
  }

  static boolean isNullable(RecordComponent component) {
    return component.getAnnotatedType().isAnnotationPresent(Nullable.class);
  }

  static boolean isRequired(RecordComponent component) {
    return !isNullable(component) && component.getType() != boolean.class;
  }

  private static void requireComponents(JsonNode tree, Class<?> type, String prefix) {
    if (!tree.isObject()) {
      throw Problem.badRequest("Expected a JSON object with the fields: " + namesOf(type) + ".");
    }
    for (RecordComponent component : type.getRecordComponents()) {
      String name = component.getName();
      if (!tree.hasNonNull(name)) {
        if (isRequired(component)) {
          throw Problem.badRequest("The body needs the field \"" + prefix + name + "\".");
        }
      } else if (component.getType().isRecord()) {
        requireComponents(tree.get(name), component.getType(), prefix + name + ".");
      }
    }
  }

  private static String namesOf(Class<?> record) {
    return Stream.of(record.getRecordComponents())
        .map(RecordComponent::getName)
        .collect(Collectors.joining(", "));
  }

  private static String pathOf(JsonMappingException failure) {
    return failure.getPath().stream()
        .map(step -> step.getFieldName() == null ? "" + step.getIndex() : step.getFieldName())
        .collect(Collectors.joining("."));
  }

  private static String placeOf(IOException failure) {
    return failure instanceof JacksonException json && json.getLocation() != null
        ? ", or repeats a key, at line %d, column %d"
            .formatted(json.getLocation().getLineNr(), json.getLocation().getColumnNr())
        : "";
  }
}
