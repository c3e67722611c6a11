package io.lakegate.sql.value;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.DataType;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * JSON as PostgreSQL treats it: {@code json} keeps its text, and {@code jsonb} is text in one
 * canonical form. Either is taken apart one level at a time, into the texts of its members.
 */
public final class Json {
  private static final JsonFactory FACTORY = new JsonFactory();
  public static final Comparator<String> KEY_ORDER =
      Comparator.<String>comparingInt(key -> key.getBytes(StandardCharsets.UTF_8).length)
          .thenComparing(Ordering::compare);

  private Json() {}

  /** A member of an object, or with an empty key an element of an array. */
  public record Member(String key, String json) {}

  private interface Reader<T> {
    T read(JsonParser parser) throws IOException;
  }

  private static <T> T read(String json, Reader<T> reader) {
    try (JsonParser parser = FACTORY.createParser(json)) {
      if (parser.nextToken() != null) {
        T result = reader.read(parser);
        if (parser.nextToken() == null) {
          return result;
        }
      }
    } catch (IOException e) {
      throw Errors.invalidText(DataType.JSON, json);
    }
    throw Errors.invalidText(DataType.JSON, json);
  }

  public static String validated(String json) {
    read(json, JsonParser::skipChildren);
    return json;
  }

  /** Keys sorted and distinct, numbers plain, one blank after each comma and colon. */
  public static String canonical(String json) {
    return read(json, Json::canonicalValue);
  }

  private static String canonicalValue(JsonParser parser) throws IOException {
    if (parser.isExpectedStartObjectToken()) {
      Map<String, String> members = new TreeMap<>(KEY_ORDER);
      for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
        parser.nextToken();
        members.put(key, canonicalValue(parser));
      }
      return members.entrySet().stream()
          .map(member -> quoted(member.getKey()) + ": " + member.getValue())
          .collect(joining(", ", "{", "}"));
    }
    if (parser.isExpectedStartArrayToken()) {
      StringJoiner elements = new StringJoiner(", ", "[", "]");
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        elements.add(canonicalValue(parser));
      }
      return elements.toString();
    }
    if (parser.currentToken().isNumeric()) {
      return ((BigDecimal)
              ValueParser.parse(
                  parser.getText(),
                  DataType.NUMERIC,
                  ZoneOffset.UTC,
                  InstantSource.fixed(Instant.EPOCH)))
          .toPlainString();
    }
    return parser.hasToken(JsonToken.VALUE_STRING) ? quoted(parser.getText()) : parser.getText();
  }

  /**
   * One of {@code object}, {@code array}, {@code string}, {@code number}, {@code boolean}, {@code
   * null}.
   */
  public static String typeOf(String json) {
    return switch (json.strip().charAt(0)) {
      case '{' -> "object";
      case '[' -> "array";
      case '"' -> "string";
      case 't', 'f' -> "boolean";
      case 'n' -> "null";
      default -> "number";
    };
  }

  /** The members of an object or an array; none for a scalar. */
  public static List<Member> members(String json) {
    return read(
        json,
        parser -> {
          List<Member> members = new ArrayList<>();
          boolean object = parser.isExpectedStartObjectToken();
          boolean container = parser.currentToken().isStructStart();
          while (container && !parser.nextValue().isStructEnd()) {
            if (members.size() == TextLimit.MEMBERS) {
              throw new GatewayException(
                  ErrorCode.LIMIT_EXCEEDED,
                  "a JSON object or array has more than " + TextLimit.MEMBERS + " members");
            }
            String key = object ? parser.currentName() : "";
            int start = (int) parser.currentTokenLocation().getCharOffset();
            parser.skipChildren().finishToken();
            members.add(
                new Member(
                    key,
                    json.substring(start, (int) parser.currentLocation().getCharOffset()).strip()));
          }
          return members;
        });
  }

  /** A string without its quotes, null for JSON's null, and anything else as it stands. */
  public static @Nullable String asText(String json) {
    return switch (typeOf(json)) {
      case "null" -> null;
      case "string" -> read(json, JsonParser::getText);
      default -> json.strip();
    };
  }

  public static String quoted(String text) {
    StringBuilder json = new StringBuilder("\"");
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      int named = "\"\\\b\f\n\r\t".indexOf(c);
      if (named >= 0) {
        json.append('\\').append("\"\\bfnrt".charAt(named));
      } else if (c < ' ') {
        json.append("\\u00").append(HexFormat.of().toHexDigits((byte) c));
      } else {
        json.append(c);
      }
    }
    return json.append('"').toString();
  }
}
