package io.lakegate.lake.scan;

import io.lakegate.lake.type.IcebergValues;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Encodes values as bytes whose unsigned order is SQL's order. A key is the same before and after a
 * column's type is widened.
 */
public final class SortKeys {
  private static final int DECIMAL_BYTES = 17;

  private SortKeys() {}

  /** The key of a value in the class that {@link TypeKind} gives; null if there is none. */
  static byte @Nullable [] ofValue(Type type, Object value) {
    if (type.typeId() == Type.TypeID.TIMESTAMP_NANO) {
      return ofValue(Types.TimestampType.withoutZone(), value);
    }
    return IcebergValues.toIceberg(type, value)
        .map(stored -> ofBound(type, Conversions.toByteBuffer(type, stored)))
        .orElse(null);
  }

  /** The key of a bound in a manifest; null for one that proves nothing. */
  public static byte @Nullable [] ofBound(Type type, @Nullable ByteBuffer bound) {
    if (bound == null) {
      return null;
    }
    ByteBuffer bytes = bound.slice().order(ByteOrder.LITTLE_ENDIAN);
    boolean narrow = bytes.remaining() == Integer.BYTES;
    boolean wide = bytes.remaining() == Long.BYTES;
    return switch (type.typeId()) {
      case INTEGER, LONG, DATE ->
          narrow || wide ? ofLong(narrow ? bytes.getInt() : bytes.getLong()) : null;
      case TIME, TIMESTAMP -> wide ? ofLong(bytes.getLong()) : null;
      case TIMESTAMP_NANO -> wide ? ofLong(Math.floorDiv(bytes.getLong(), 1000)) : null;
      case FLOAT, DOUBLE ->
          narrow || wide ? ofDouble(narrow ? bytes.getFloat() : bytes.getDouble()) : null;
      case DECIMAL -> ofUnscaled(copy(bytes));
      case BOOLEAN -> bytes.hasRemaining() ? new byte[] {(byte) (bytes.get() == 0 ? 0 : 1)} : null;
      case STRING, BINARY, FIXED, UUID -> copy(bytes);
      default -> null;
    };
  }

  private static byte[] copy(ByteBuffer bytes) {
    byte[] copy = new byte[bytes.remaining()];
    bytes.get(copy);
    return copy;
  }

  private static byte[] ofLong(long value) {
    return ByteBuffer.allocate(Long.BYTES).putLong(value ^ Long.MIN_VALUE).array();
  }

  /** The number behind the key of an integer or a timestamp. */
  static long toLong(byte[] key) {
    return ByteBuffer.wrap(key).getLong() ^ Long.MIN_VALUE;
  }

  private static byte @Nullable [] ofDouble(double value) {
    long bits = value == 0 ? 0 : Double.doubleToLongBits(value);
    return Double.isNaN(value) ? null : ofLong(bits < 0 ? bits ^ Long.MAX_VALUE : bits);
  }

  private static byte @Nullable [] ofUnscaled(byte[] twosComplement) {
    int padding = DECIMAL_BYTES - twosComplement.length;
    if (padding < 0 || twosComplement.length == 0) {
      return null;
    }
    byte[] key = new byte[DECIMAL_BYTES];
    Arrays.fill(key, 0, padding, (byte) (twosComplement[0] < 0 ? -1 : 0));
    System.arraycopy(twosComplement, 0, key, padding, twosComplement.length);
    key[0] ^= Byte.MIN_VALUE;
    return key;
  }
}
