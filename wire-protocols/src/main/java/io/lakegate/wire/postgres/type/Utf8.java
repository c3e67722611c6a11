package io.lakegate.wire.postgres.type;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.wire.transport.Text;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;

/** Reads the client's text, refusing what PostgreSQL refuses instead of altering it. */
public final class Utf8 {
  private Utf8() {}

  /** Consumes the bytes. */
  public static String decode(ByteBuffer bytes) {
    String text = Text.ifPlain(bytes).orElseGet(() -> strictly(bytes));
    if (text.indexOf('\0') >= 0) {
      throw invalid((byte) 0);
    }
    return text;
  }

  private static String strictly(ByteBuffer bytes) {
    try {
      return StandardCharsets.UTF_8.newDecoder().decode(bytes).toString();
    } catch (CharacterCodingException e) {
      throw invalid(bytes.get(bytes.position()));
    }
  }

  public static GatewayException invalid(byte first) {
    return new GatewayException(
        ErrorCode.CHARACTER_NOT_IN_REPERTOIRE,
        "invalid byte sequence for encoding \"UTF8\": 0x" + HexFormat.of().toHexDigits(first));
  }
}
