package io.lakegate.wire.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.wire.transport.Text;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetDecoder;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One whole message from the client, read from front to back. Numbers are little-endian. */
final class Packet {
  /** A longer message continues in further packets, of which the last is shorter than this. */
  static final int MAX_PAYLOAD = 0xFF_FFFF;

  private final int sequence;
  private final int size;
  private ByteBuffer payload;
  private final @Nullable GatewayException refusal;
  private @Nullable GatewayException cut;

  Packet(int sequence, ByteBuffer payload) {
    this(sequence, payload, null);
  }

  private Packet(int sequence, ByteBuffer payload, @Nullable GatewayException refusal) {
    this.sequence = sequence;
    this.payload = payload.order(ByteOrder.LITTLE_ENDIAN);
    this.size = payload.limit();
    this.refusal = refusal;
  }

  /** Stands for bytes that were not read, after which the connection cannot go on. */
  static Packet refused(int sequence, GatewayException reason) {
    return new Packet(sequence, ByteBuffer.allocate(0), reason);
  }

  /**
   * With a reason, this is only the head of a message: its command fails, and the session goes on.
   */
  Packet cutFor(@Nullable GatewayException reason) {
    cut = reason;
    return this;
  }

  @Nullable GatewayException whyCut() {
    return cut;
  }

  static GatewayException malformed(String reason) {
    return new GatewayException(ErrorCode.PROTOCOL_VIOLATION, "Malformed packet: " + reason);
  }

  /** Consumes the bytes. Empty if they are not UTF-8. */
  static Optional<String> tryText(ByteBuffer bytes) {
    try {
      Optional<String> plain = Text.ifPlain(bytes);
      return plain.isPresent() ? plain : Optional.of(UTF_8.newDecoder().decode(bytes).toString());
    } catch (CharacterCodingException e) {
      return Optional.empty();
    }
  }

  static String text(ByteBuffer bytes) {
    return tryText(bytes)
        .orElseThrow(
            () ->
                new GatewayException(
                        ErrorCode.CHARACTER_NOT_IN_REPERTOIRE, "Invalid utf8mb4 character string")
                    .withHint("Set the client's character set to utf8mb4."));
  }

  /**
   * The rest as SQL. Drivers splice raw bytes into string constants, so each byte that is not UTF-8
   * becomes a lone surrogate from U+DC80 on, which the parser turns back.
   */
  String sql() {
    ByteBuffer bytes = rest();
    // The statement may yet wait long for its turn.
    payload = ByteBuffer.allocate(0);
    return Text.ifPlain(bytes).orElseGet(() -> withRawBytes(bytes));
  }

  private static String withRawBytes(ByteBuffer bytes) {
    CharBuffer text = CharBuffer.allocate(bytes.remaining());
    CharsetDecoder decoder = UTF_8.newDecoder();
    while (decoder.decode(bytes, text, true).isError()) {
      text.put((char) (0xDC00 | (bytes.get() & 0xFF)));
    }
    return text.flip().toString();
  }

  /** The number of the message's last packet, which the reply counts on from. */
  int sequence() {
    return sequence;
  }

  int size() {
    return size;
  }

  void throwIfRefused() {
    if (refusal != null) {
      throw refusal;
    }
  }

  boolean hasMore() {
    return payload.hasRemaining();
  }

  int int1() {
    return require(1).get() & 0xFF;
  }

  int int2() {
    return require(2).getShort() & 0xFFFF;
  }

  int int4() {
    return require(4).getInt();
  }

  long int8() {
    return require(8).getLong();
  }

  ByteBuffer slice(long length) {
    ByteBuffer slice = require(length).slice(payload.position(), (int) length);
    payload.position(payload.position() + (int) length);
    return slice;
  }

  byte[] bytes(long length) {
    ByteBuffer source = require(length);
    byte[] bytes = new byte[(int) length];
    source.get(bytes);
    return bytes;
  }

  byte[] restBytes() {
    return bytes(payload.remaining());
  }

  ByteBuffer rest() {
    return slice(payload.remaining());
  }

  /** A length-encoded integer. */
  long length() {
    int first = int1();
    return switch (first) {
      case 0xFC -> int2();
      case 0xFD -> int2() | (int1() << 16);
      case 0xFE -> int8();
      case 0xFB, 0xFF -> throw malformed("a length was expected");
      default -> first;
    };
  }

  /** Bytes after their length. */
  ByteBuffer sized() {
    return slice(length());
  }

  /** Text up to a zero byte, which some clients leave out at the end of a message. */
  String terminated() {
    int end = payload.position();
    while (end < payload.limit() && payload.get(end) != 0) {
      end++;
    }
    String text = text(slice(end - payload.position()));
    if (hasMore()) {
      int1();
    }
    return text;
  }

  private ByteBuffer require(long length) {
    if (length < 0 || length > payload.remaining()) {
      throw malformed("it ends too soon");
    }
    return payload;
  }
}
