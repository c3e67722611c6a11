package io.lakegate.wire.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Optional;

/** Reads a message's text without the copies of a strict decoder, which triple a long one. */
public final class Text {
  private Text() {}

  /** Consumes the bytes if they are plainly UTF-8. Else a strict decoder has to tell. */
  public static Optional<String> ifPlain(ByteBuffer bytes) {
    String text =
        new String(bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining(), UTF_8);
    if (text.indexOf('\uFFFD') >= 0) {
      return Optional.empty();
    }
    bytes.position(bytes.limit());
    return Optional.of(text);
  }
}
