package io.lakegate.wire.postgres.type;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.Interval;
import io.lakegate.api.type.PostgresType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.api.type.WireType;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Turns the types and the binary values of a client's parameters into those that a session takes.
 */
public final class Parameters {
  private static final int UNKNOWN_OID = 705;

  private Parameters() {}

  /** Whether the client has left the type to the server. */
  public static boolean isUnspecified(int oid) {
    return oid == 0 || oid == UNKNOWN_OID;
  }

  /** A type that has no counterpart here is inferred, as if it had not been declared. */
  public static DataType declaredType(int oid) {
    PostgresType type = PostgresType.withOid(oid);
    if (type == null) {
      return DataType.UNKNOWN;
    }
    return oid == type.arrayOid ? DataType.array(type.dataType) : type.dataType;
  }

  /**
   * Gives the Java value, or the text form of one that Java's class cannot hold, such as an
   * infinite date.
   *
   * @param number the parameter's, from 1
   * @param target the type that the statement takes
   */
  public static Object decodeBinary(int number, int oid, DataType target, ByteBuffer bytes) {
    PostgresType type = PostgresType.withOid(oid);
    if (type == null) {
      throw unsupported(
              "binary format is not supported for type OID " + Integer.toUnsignedString(oid),
              number)
          .withHint("Send the parameter in text format.");
    }
    try {
      Object value =
          oid == type.arrayOid ? array(number, type, target, bytes) : scalar(type, bytes);
      require(!bytes.hasRemaining());
      return value;
    } catch (BufferUnderflowException | IllegalArgumentException e) {
      throw new GatewayException(
          ErrorCode.INVALID_BINARY_REPRESENTATION,
          "incorrect binary data format in bind parameter " + number,
          e);
    }
  }

  private static Object scalar(PostgresType type, ByteBuffer in) {
    return switch (type) {
      case BOOL -> in.get() != 0;
      case INT2 -> (long) in.getShort();
      case INT4 -> (long) in.getInt();
      case INT8 -> in.getLong();
      case OID -> Integer.toUnsignedLong(in.getInt());
      case NUMERIC -> Numerics.read(in);
      case FLOAT4 -> in.getFloat();
      case FLOAT8 -> in.getDouble();
      case CHAR -> character(Byte.toUnsignedInt(in.get()));
      case NAME, TEXT, BPCHAR, VARCHAR, JSON -> Utf8.decode(in);
      case JSONB -> {
        require(in.get() == BinaryWriters.JSONB_VERSION);
        yield Utf8.decode(in);
      }
      case BYTEA -> ByteBuffer.allocate(in.remaining()).put(in).flip();
      case DATE -> Epoch.readDate(in.getInt());
      case TIME -> time(in.getLong());
      case TIMESTAMP -> Epoch.readTimestamp(in.getLong());
      case TIMESTAMPTZ -> Epoch.readInstant(in.getLong());
      case INTERVAL -> {
        long micros = in.getLong();
        int days = in.getInt();
        yield new Interval(in.getInt(), days, micros);
      }
      case UUID -> new UUID(in.getLong(), in.getLong());
    };
  }

  /** The one-byte {@code "char"}, as PostgreSQL prints it. */
  private static String character(int value) {
    if (value == 0) {
      return "";
    }
    return value < 0x80 ? Character.toString(value) : "\\" + Integer.toOctalString(value);
  }

  private static Object time(long micros) {
    require(micros >= 0 && micros <= Epoch.MICROS_PER_DAY);
    return micros == Epoch.MICROS_PER_DAY ? "24:00:00" : LocalTime.ofNanoOfDay(micros * 1_000);
  }

  /** See {@link ArrayWriter} for the layout. */
  private static List<@Nullable Object> array(
      int number, PostgresType element, DataType target, ByteBuffer in) {
    int dimensions = in.getInt();
    int flags = in.getInt();
    require(dimensions >= 0 && (flags == 0 || flags == 1) && in.getInt() == element.oid);
    if (dimensions == 0) {
      return List.of();
    }
    if (dimensions != WireType.dimensions(target)) {
      throw unsupported(
          "an array of " + dimensions + " dimensions cannot be passed as " + target, number);
    }
    int[] sizes = new int[dimensions];
    boolean empty = false;
    for (int i = 0; i < dimensions; i++) {
      sizes[i] = in.getInt();
      require(sizes[i] >= 0);
      empty |= sizes[i] == 0;
      in.getInt(); // The lower bound: lists have none, and some drivers send 0 for no reason.
    }
    return empty ? List.of() : level(number, element, sizes, 0, in);
  }

  private static List<@Nullable Object> level(
      int number, PostgresType element, int[] sizes, int level, ByteBuffer in) {
    List<@Nullable Object> values = new ArrayList<>();
    for (int i = 0; i < sizes[level]; i++) {
      values.add(
          level + 1 < sizes.length
              ? level(number, element, sizes, level + 1, in)
              : element(number, element, in));
    }
    return values;
  }

  private static @Nullable Object element(int number, PostgresType type, ByteBuffer in) {
    int length = in.getInt();
    if (length == -1) {
      return null;
    }
    require(length >= 0 && length <= in.remaining());
    ByteBuffer bytes = in.slice(in.position(), length);
    in.position(in.position() + length);
    Object value = scalar(type, bytes);
    require(!bytes.hasRemaining());
    TypeKind kind = type.dataType.kind();
    if (value instanceof String && !kind.isString() && !kind.isJson()) {
      throw unsupported(value + " is not supported in a binary array", number)
          .withHint("Send the parameter in text format.");
    }
    return value;
  }

  private static void require(boolean wellFormed) {
    if (!wellFormed) {
      throw new IllegalArgumentException("malformed value");
    }
  }

  private static GatewayException unsupported(String problem, int number) {
    return new GatewayException(
        ErrorCode.FEATURE_NOT_SUPPORTED, "bind parameter " + number + ": " + problem);
  }
}
