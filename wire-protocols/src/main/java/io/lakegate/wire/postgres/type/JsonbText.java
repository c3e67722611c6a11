package io.lakegate.wire.postgres.type;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.wire.result.Ascii;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Map;
import java.util.TreeMap;

/**
 * Prints JSON as {@code jsonb} does, whatever the engine's layout: keys by length and then by
 * bytes, the last of equal keys, a blank after each separator, numbers without exponents.
 */
final class JsonbText {
  /** The most digits that PostgreSQL's numeric has before the point. */
  private static final int MAX_DIGITS = 131_072;

  private static final JsonFactory JSON =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxStringLength(Integer.MAX_VALUE)
                  .maxNameLength(Integer.MAX_VALUE)
                  .maxNumberLength(MAX_DIGITS)
                  .build())
          .build();
  private static final Comparator<byte[]> KEY_ORDER =
      Comparator.<byte[]>comparingInt(key -> key.length).thenComparing(Arrays::compareUnsigned);

  private JsonbText() {}

  static void write(byte[] json, ByteBuf out) {
    try (JsonParser parser = JSON.createParser(json)) {
      if (parser.nextToken() == null) {
        throw new IOException("no value");
      }
      value(parser, out);
      if (parser.nextToken() != null) {
        throw new IOException("more than one value");
      }
    } catch (IOException | NumberFormatException e) {
      throw new GatewayException(
          ErrorCode.INVALID_TEXT_REPRESENTATION, "invalid input syntax for type json", e);
    }
  }

  private static void value(JsonParser parser, ByteBuf out) throws IOException {
    switch (parser.currentToken()) {
      case START_OBJECT -> object(parser, out);
      case START_ARRAY -> array(parser, out);
      case VALUE_STRING ->
          JsonWriters.string(parser.getText().getBytes(StandardCharsets.UTF_8), out);
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> number(parser.getDecimalValue(), out);
      default -> Ascii.word(parser.getText(), out);
    }
  }

  private static void number(BigDecimal value, ByteBuf out) {
    if (Math.abs((long) value.scale()) > MAX_DIGITS) {
      throw new GatewayException(ErrorCode.NUMERIC_OUT_OF_RANGE, "value overflows numeric format");
    }
    Ascii.word(value.toPlainString(), out);
  }

  private static void array(JsonParser parser, ByteBuf out) throws IOException {
    out.writeByte('[');
    for (String separator = ""; parser.nextToken() != JsonToken.END_ARRAY; separator = ", ") {
      Ascii.word(separator, out);
      value(parser, out);
    }
    out.writeByte(']');
  }

  private static void object(JsonParser parser, ByteBuf out) throws IOException {
    Map<byte[], byte[]> members = new TreeMap<>(KEY_ORDER);
    while (parser.nextToken() != JsonToken.END_OBJECT) {
      byte[] key = parser.currentName().getBytes(StandardCharsets.UTF_8);
      int start = out.writerIndex();
      parser.nextToken();
      value(parser, out);
      members.put(key, Ascii.takeBack(start, out));
    }
    out.writeByte('{');
    String separator = "";
    for (Map.Entry<byte[], byte[]> member : members.entrySet()) {
      Ascii.word(separator, out);
      JsonWriters.string(member.getKey(), out);
      Ascii.word(": ", out);
      out.writeBytes(member.getValue());
      separator = ", ";
    }
    out.writeByte('}');
  }
}
