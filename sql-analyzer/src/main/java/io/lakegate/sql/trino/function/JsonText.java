package io.lakegate.sql.trino.function;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes JSON as Trino does. A tree is made of maps, lists, strings, booleans, nulls,
 * {@code BigInteger}s and other numbers. One with a fraction is read as a double.
 */
final class JsonText {
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
          .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
          .build();

  private JsonText() {}

  /** To the standard's functions a blank text is a value: not a scalar, yet written as null. */
  enum Blank {
    TEXT
  }

  static boolean isScalar(@Nullable Object tree) {
    return !(tree instanceof Map || tree instanceof List || tree == Blank.TEXT);
  }

  interface Reader {
    @Nullable Object read(JsonParser parser) throws IOException;
  }

  /** Answers for a text that is malformed. */
  interface Fallback {
    @Nullable Object get();
  }

  interface Writer {
    void write(JsonGenerator out) throws IOException;
  }

  /** The reader starts at the first token. */
  static @Nullable Object read(String json, Reader reader, Fallback malformed) {
    try (JsonParser parser = FACTORY.createParser(json)) {
      return parser.nextToken() == null ? malformed.get() : reader.read(parser);
    } catch (StreamConstraintsException e) {
      throw new GatewayException(
          ErrorCode.LIMIT_EXCEEDED, "the JSON is nested too deeply, or has too long a value", e);
    } catch (IOException e) {
      return malformed.get();
    }
  }

  /** As {@link #read}, where nothing may follow the value. */
  static @Nullable Object readWhole(String json, Reader reader, Fallback malformed) {
    return read(
        json,
        parser -> {
          Object value = reader.read(parser);
          return parser.nextToken() == null ? value : malformed.get();
        },
        malformed);
  }

  /** A character beyond the basic plane is escaped, as when Jackson writes bytes. */
  static String write(Writer writer) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator out = FACTORY.createGenerator(bytes)) {
      writer.write(out);
    }
    return bytes.toString(UTF_8);
  }

  static String of(Writer writer) {
    try {
      return write(writer);
    } catch (IOException e) {
      throw new GatewayException(ErrorCode.LIMIT_EXCEEDED, "the JSON is nested too deeply", e);
    }
  }

  /** The value at the parser, which keeps the order of its keys, and any that is repeated. */
  static String copy(JsonParser parser) throws IOException {
    return write(out -> out.copyCurrentStructure(parser));
  }

  /**
   * As {@link #copy}, but of repeated keys only the last counts, and only what must be is escaped.
   */
  static String copyTree(JsonParser parser) throws IOException {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = FACTORY.createGenerator(text)) {
      write(tree(parser, LinkedHashMap::new), out);
    }
    return text.toString();
  }

  static @Nullable Object tree(JsonParser parser, Supplier<Map<String, @Nullable Object>> objects)
      throws IOException {
    if (parser.isExpectedStartObjectToken()) {
      Map<String, @Nullable Object> members = objects.get();
      for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
        parser.nextToken();
        members.put(key, tree(parser, objects));
      }
      return members;
    } else if (parser.isExpectedStartArrayToken()) {
      List<@Nullable Object> elements = new ArrayList<>();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        elements.add(tree(parser, objects));
      }
      return elements;
    }
    return switch (parser.currentToken()) {
      case VALUE_NUMBER_INT -> parser.getBigIntegerValue();
      case VALUE_NUMBER_FLOAT -> parser.getDoubleValue();
      case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
      case VALUE_NULL -> null;
      default -> parser.getText();
    };
  }

  static void write(@Nullable Object tree, JsonGenerator out) throws IOException {
    if (tree instanceof Map<?, ?> members) {
      out.writeStartObject();
      for (Map.Entry<?, ?> member : members.entrySet()) {
        out.writeFieldName((String) member.getKey());
        write(member.getValue(), out);
      }
      out.writeEndObject();
    } else if (tree instanceof List<?> elements) {
      out.writeStartArray();
      for (Object element : elements) {
        write(element, out);
      }
      out.writeEndArray();
    } else {
      out.writeObject(tree == Blank.TEXT ? null : tree);
    }
  }

  static String text(@Nullable Object tree) {
    return of(out -> write(tree, out));
  }
}
