package io.lakegate.wire.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Turns an upload's messages into UTF-8. What precedes an invalid byte is still given, so that the
 * error comes when the reader has reached its line.
 */
public final class Transcoder implements Supplier<@Nullable ByteBuffer> {
  private static final int CHARS = 16 << 10;

  private final Supplier<@Nullable ByteBuffer> messages;
  private final CharsetDecoder decoder;
  private ByteBuffer input = ByteBuffer.allocate(0);

  private Transcoder(Supplier<@Nullable ByteBuffer> messages, Charset encoding) {
    this.messages = messages;
    this.decoder = encoding.newDecoder();
  }

  /** The messages end with a null. */
  public static Supplier<@Nullable ByteBuffer> toUtf8(
      Supplier<@Nullable ByteBuffer> messages, Charset encoding) {
    return encoding.equals(UTF_8) ? messages : new Transcoder(messages, encoding);
  }

  @Override
  public @Nullable ByteBuffer get() {
    CharBuffer text = CharBuffer.allocate(CHARS);
    while (true) {
      CoderResult result = decoder.decode(input, text, false);
      if (text.position() > 0) {
        return UTF_8.encode(text.flip());
      }
      ByteBuffer next = result.isError() ? null : messages.get();
      if (next != null) {
        input =
            ByteBuffer.allocate(input.remaining() + next.remaining()).put(input).put(next).flip();
      } else if (input.hasRemaining()) {
        throw new GatewayException(
            ErrorCode.CHARACTER_NOT_IN_REPERTOIRE,
            "invalid byte sequence for encoding \"%s\": 0x%02x"
                .formatted(decoder.charset(), input.get()));
      } else {
        return null;
      }
    }
  }
}
