package io.lakegate.wire.postgres;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.wire.postgres.type.Utf8;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** One message from the client, read front to back. Reading past its end is a protocol error. */
final class Frame {
  /** The type given to the first messages of a connection, which have none on the wire. */
  static final char STARTUP = 0x100;

  /** The type given to bytes in which no message boundary can be found. */
  static final char GARBAGE = 0x101;

  private final char type;
  private final int size;
  private ByteBuffer body;
  private final @Nullable GatewayException refusal;

  Frame(char type, byte[] body) {
    this(type, body, null);
  }

  private Frame(char type, byte[] body, @Nullable GatewayException refusal) {
    this.type = type;
    this.body = ByteBuffer.wrap(body);
    this.size = body.length;
    this.refusal = refusal;
  }

  /** Stands in for a message whose body was thrown away. */
  static Frame refused(char type, GatewayException reason) {
    return new Frame(type, new byte[0], reason);
  }

  static GatewayException violation(String message) {
    return new GatewayException(ErrorCode.PROTOCOL_VIOLATION, message);
  }

  char type() {
    return type;
  }

  int size() {
    return size;
  }

  void throwIfRefused() {
    if (refusal != null) {
      throw refusal;
    }
  }

  int int8() {
    require(1);
    return Byte.toUnsignedInt(body.get());
  }

  int uint16() {
    require(2);
    return Short.toUnsignedInt(body.getShort());
  }

  int int32() {
    require(4);
    return body.getInt();
  }

  /** Text that ends in a zero byte. */
  String string() {
    for (int i = body.position(); i < body.limit(); i++) {
      if (body.get(i) == 0) {
        ByteBuffer text = bytes(i - body.position());
        body.get();
        return Utf8.decode(text);
      }
    }
    throw violation("invalid string in message");
  }

  /** Bytes that follow their length; null where that is -1. */
  @Nullable ByteBuffer value() {
    int length = int32();
    return length == -1 ? null : bytes(length);
  }

  ByteBuffer rest() {
    return bytes(body.remaining());
  }

  /** Also lets go of the bytes, since the message may yet wait long for its turn. */
  void end() {
    if (body.hasRemaining()) {
      throw violation("invalid message format");
    }
    body = ByteBuffer.allocate(0);
  }

  private ByteBuffer bytes(int length) {
    require(length);
    ByteBuffer slice = body.slice(body.position(), length);
    body.position(body.position() + length);
    return slice;
  }

  private void require(int length) {
    if (length < 0 || length > body.remaining()) {
      throw violation("insufficient data left in message");
    }
  }
}
