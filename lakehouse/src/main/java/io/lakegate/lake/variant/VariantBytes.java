package io.lakegate.lake.variant;

import com.fasterxml.jackson.core.io.NumberOutput;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.DataType;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Set;
import java.util.TreeSet;
import org.apache.iceberg.variants.PhysicalType;
import org.apache.iceberg.variants.ShreddedObject;
import org.apache.iceberg.variants.ValueArray;
import org.apache.iceberg.variants.VariantMetadata;
import org.apache.iceberg.variants.VariantValue;
import org.apache.iceberg.variants.Variants;

/**
 * A variant as a file stores it whole.
 *
 * @param metadata the dictionary of its objects' keys
 */
public record VariantBytes(ByteBuffer metadata, ByteBuffer value) {
  private static final JsonMapper JSON =
      JsonMapper.builder()
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  /** Each number gets the narrowest type that holds it exactly. */
  public static VariantBytes ofJson(String json) throws IOException {
    JsonNode root = JSON.readTree(json);
    Set<String> keys = new TreeSet<>();
    addKeys(root, keys);
    VariantMetadata metadata = Variants.metadata(keys);
    ByteBuffer dictionary = buffer(metadata.sizeInBytes());
    metadata.writeTo(dictionary, 0);
    return new VariantBytes(dictionary, encoded(value(root, metadata)));
  }

  static ByteBuffer encoded(VariantValue value) {
    ByteBuffer bytes = buffer(value.sizeInBytes());
    value.writeTo(bytes, 0);
    return bytes;
  }

  private static ByteBuffer buffer(int size) {
    return ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
  }

  private static void addKeys(JsonNode node, Set<String> keys) {
    node.fieldNames().forEachRemaining(keys::add);
    node.forEach(member -> addKeys(member, keys));
  }

  private static VariantValue value(JsonNode node, VariantMetadata metadata) {
    return switch (node.getNodeType()) {
      case OBJECT -> {
        ShreddedObject object = Variants.object(metadata);
        node.forEachEntry((key, member) -> object.put(key, value(member, metadata)));
        yield object;
      }
      case ARRAY -> {
        ValueArray array = Variants.array();
        node.forEach(element -> array.add(value(element, metadata)));
        yield array;
      }
      case STRING -> Variants.of(node.textValue());
      case BOOLEAN -> Variants.of(node.booleanValue());
      case NUMBER ->
          node.isIntegralNumber() && node.canConvertToLong()
              ? integer(node.longValue())
              : decimal(node.decimalValue());
      default -> Variants.ofNull();
    };
  }

  private static VariantValue integer(long number) {
    if (number == (byte) number) {
      return Variants.of((byte) number);
    } else if (number == (short) number) {
      return Variants.of((short) number);
    }
    return number == (int) number ? Variants.of((int) number) : Variants.of(number);
  }

  private static VariantValue decimal(BigDecimal number) {
    int digits = Math.max(number.precision(), number.scale());
    if (number.scale() >= 0 && digits <= DataType.MAX_PRECISION) {
      // A decimal's scale must fit its width too.
      return Variants.of(
          digits <= 9
              ? PhysicalType.DECIMAL4
              : digits <= 18 ? PhysicalType.DECIMAL8 : PhysicalType.DECIMAL16,
          number);
    }
    double nearest = number.doubleValue();
    if (Double.isInfinite(nearest)
        || new BigDecimal(NumberOutput.toString(nearest, true)).compareTo(number) != 0) {
      throw new GatewayException(
          ErrorCode.NUMERIC_OUT_OF_RANGE,
          "a variant cannot hold a number of more than 38 digits, unless a double does");
    }
    return Variants.of(nearest);
  }
}
