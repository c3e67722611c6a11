package io.lakegate.wire.mysql;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.util.Base64;
import javax.crypto.Cipher;
import org.jspecify.annotations.Nullable;

/**
 * The RSA key under which a client without TLS sends its password. It is made when first needed,
 * and lasts as long as the server runs. Thread-safe.
 */
final class PasswordKey {
  private static final int BITS = 2048;
  private static final int PEM_LINE = 64;

  private @Nullable KeyPair pair;

  byte[] publicPem() {
    String body =
        Base64.getMimeEncoder(PEM_LINE, new byte[] {'\n'})
            .encodeToString(pair().getPublic().getEncoded());
    return ("-----BEGIN PUBLIC KEY-----\n" + body + "\n-----END PUBLIC KEY-----\n")
        .getBytes(US_ASCII);
  }

  /** Gives no bytes for what this key did not encrypt, which then fails like a wrong password. */
  byte[] decrypt(byte[] encrypted, byte[] nonce) {
    try {
      Cipher cipher = Cipher.getInstance("RSA/ECB/OAEPWithSHA-1AndMGF1Padding");
      cipher.init(Cipher.DECRYPT_MODE, pair().getPrivate());
      byte[] password = cipher.doFinal(encrypted);
      for (int i = 0; i < password.length; i++) {
        password[i] ^= nonce[i % nonce.length];
      }
      return password;
    } catch (GeneralSecurityException e) {
      return new byte[0];
    }
  }

  private synchronized KeyPair pair() {
    if (pair == null) {
      try {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
        generator.initialize(BITS);
        pair = generator.generateKeyPair();
      } catch (GeneralSecurityException e) {
        throw new IllegalStateException("This JVM lacks RSA", e);
      }
    }
    return pair;
  }
}
