package io.lakegate.engine.trino;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One response of Trino's client protocol. Its rows are counted, and not otherwise read.
 *
 * @param json the response byte for byte, but without the URIs of the server that sent it
 * @param head all its members but {@code data}
 */
@SuppressWarnings("ArrayRecordComponent")
public record TrinoPage(byte[] json, JsonNode head, long rows) {
  private static final Set<String> URIS = Set.of("nextUri", "infoUri", "partialCancelUri");
  private static final ObjectMapper MAPPER =
      new ObjectMapper(
          JsonFactory.builder()
              .streamReadConstraints(
                  StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
              .build());

  public static TrinoPage of(byte[] response) {
    ObjectNode head = MAPPER.createObjectNode();
    ByteArrayOutputStream kept = new ByteArrayOutputStream(response.length);
    long rows = 0;
    try (JsonParser parser = MAPPER.createParser(response)) {
      parser.nextToken();
      for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
        int start = (int) parser.currentTokenLocation().getByteOffset();
        if (parser.nextToken() == JsonToken.START_ARRAY && name.equals("data")) {
          for (; parser.nextToken() != JsonToken.END_ARRAY; parser.skipChildren()) {
            rows++;
          }
        } else {
          head.set(name, parser.readValueAsTree());
        }
        if (!URIS.contains(name)) {
          kept.write(kept.size() == 0 ? '{' : ',');
          kept.write(response, start, (int) parser.currentLocation().getByteOffset() - start);
        }
      }
    } catch (IOException e) {
      throw unreadable(e);
    }
    if (!head.has("stats")) {
      throw unreadable(null);
    }
    kept.write('}');
    return new TrinoPage(kept.toByteArray(), head, rows);
  }

  /** Null on the last page. */
  public @Nullable String nextUri() {
    return head.path("nextUri").textValue();
  }

  public boolean failed() {
    return head.hasNonNull("error");
  }

  /** Reads the rows. */
  public JsonNode data() {
    return tree(json).path("data");
  }

  static JsonNode tree(byte[] json) {
    try {
      return MAPPER.readTree(json);
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  private static GatewayException unreadable(@Nullable IOException cause) {
    return new GatewayException(
        ErrorCode.ENGINE_UNAVAILABLE, "the cluster's response is not in Trino's protocol", cause);
  }
}
