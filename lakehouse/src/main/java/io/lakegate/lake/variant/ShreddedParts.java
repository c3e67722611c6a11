package io.lakegate.lake.variant;

import com.google.common.base.Splitter;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Base64;
import java.util.Deque;
import org.apache.iceberg.util.UUIDUtil;
import org.apache.iceberg.variants.PhysicalType;
import org.apache.iceberg.variants.ShreddedObject;
import org.apache.iceberg.variants.ValueArray;
import org.apache.iceberg.variants.VariantMetadata;
import org.apache.iceberg.variants.VariantValue;
import org.apache.iceberg.variants.Variants;
import org.jspecify.annotations.Nullable;

/**
 * Puts a shredded variant together again. DuckDB hands Java no nested value, so the parts come as
 * words, with bytes and keys in Base64:
 *
 * <pre>
 * part = "-"                            missing
 *      | "=" bytes                      not shredded
 *      | "{" part (key part)* "}"       the fields that were not shredded, and the others
 *      | "[" part* "]"
 *      | type [scale] value             a {@link PhysicalType}, and Parquet's physical value
 * </pre>
 */
public final class ShreddedParts {
  private final VariantMetadata metadata;
  private final Deque<String> words;

  private ShreddedParts(ByteBuffer metadata, String parts) {
    this.metadata = Variants.metadata(metadata.order(ByteOrder.LITTLE_ENDIAN));
    this.words = new ArrayDeque<>(Splitter.on(' ').splitToList(parts));
  }

  /** The bytes of the whole value. */
  public static ByteBuffer joined(ByteBuffer metadata, String parts) {
    return VariantBytes.encoded(new ShreddedParts(metadata, parts).partOrNull());
  }

  private VariantValue partOrNull() {
    VariantValue value = part();
    return value == null ? Variants.ofNull() : value;
  }

  private @Nullable VariantValue part() {
    String kind = words.remove();
    return switch (kind) {
      case "-" -> null;
      case "=" -> Variants.value(metadata, ByteBuffer.wrap(bytes()).order(ByteOrder.LITTLE_ENDIAN));
      case "{" -> object();
      case "[" -> array();
      default -> primitive(PhysicalType.valueOf(kind));
    };
  }

  private VariantValue object() {
    VariantValue rest = part();
    ShreddedObject object =
        rest == null ? Variants.object(metadata) : Variants.object(metadata, rest.asObject());
    while (!words.element().equals("}")) {
      String key = new String(bytes(), StandardCharsets.UTF_8);
      VariantValue value = part();
      if (value == null) {
        object.remove(key);
      } else {
        object.put(key, value);
      }
    }
    words.remove();
    return object;
  }

  private VariantValue array() {
    ValueArray array = Variants.array();
    while (!words.element().equals("]")) {
      array.add(partOrNull());
    }
    words.remove();
    return array;
  }

  private VariantValue primitive(PhysicalType type) {
    Object value =
        switch (type) {
          case BOOLEAN_TRUE, BOOLEAN_FALSE -> Boolean.valueOf(words.remove());
          case INT8 -> Byte.valueOf(words.remove());
          case INT16 -> Short.valueOf(words.remove());
          case INT32, DATE -> Integer.valueOf(words.remove());
          case FLOAT -> Float.valueOf(floating());
          case DOUBLE -> Double.valueOf(floating());
          case DECIMAL4, DECIMAL8, DECIMAL16 -> {
            int scale = Integer.parseInt(words.remove());
            yield new BigDecimal(
                type == PhysicalType.DECIMAL16
                    ? new BigInteger(bytes())
                    : new BigInteger(words.remove()),
                scale);
          }
          case STRING -> new String(bytes(), StandardCharsets.UTF_8);
          case BINARY -> ByteBuffer.wrap(bytes());
          case UUID -> UUIDUtil.convert(bytes());
          default -> Long.valueOf(words.remove());
        };
    return value instanceof Boolean truth ? Variants.of(truth) : Variants.of(type, value);
  }

  private String floating() {
    String text = words.remove();
    return text.endsWith("nan") ? "NaN" : text.replace("inf", "Infinity");
  }

  private byte[] bytes() {
    return Base64.getDecoder().decode(words.remove());
  }
}
