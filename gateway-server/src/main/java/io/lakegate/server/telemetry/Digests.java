package io.lakegate.server.telemetry;

import java.util.HexFormat;
import org.apache.commons.codec.digest.DigestUtils;

/** Stands in for text that must be recognised again, and not be kept. */
final class Digests {
  private static final int BYTES = 16;

  private Digests() {}

  static String of(String text) {
    return HexFormat.of().formatHex(DigestUtils.sha256(text), 0, BYTES);
  }
}
