package io.lakegate.api.table;

import java.util.Arrays;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * The key of {@link Mask#HASH}: the SHA-256 of a secret, so that the secret itself reaches no
 * engine. Not every engine has an HMAC function, so it is offered as RFC 2104's two padded blocks.
 */
public final class MaskKey {
  private static final int BLOCK_BYTES = 64;

  private final byte[] key;

  public MaskKey(String secret) {
    key = DigestUtils.sha256(secret);
  }

  public byte[] innerPad() {
    return padded(0x36);
  }

  public byte[] outerPad() {
    return padded(0x5c);
  }

  private byte[] padded(int pad) {
    byte[] block = Arrays.copyOf(key, BLOCK_BYTES);
    for (int i = 0; i < block.length; i++) {
      block[i] = (byte) (block[i] ^ pad);
    }
    return block;
  }

  @Override
  public String toString() {
    return "(hidden)";
  }
}
