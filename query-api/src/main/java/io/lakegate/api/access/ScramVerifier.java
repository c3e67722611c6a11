package io.lakegate.api.access;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.text.Normalizer;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.codec.digest.HmacAlgorithms;
import org.apache.commons.codec.digest.HmacUtils;

/** A stored SCRAM-SHA-256 password (RFC 7677): enough to check a login, not enough to make one. */
public final class ScramVerifier {
  private static final int ITERATIONS = 4096;
  private static final SecureRandom RANDOM = new SecureRandom();
  private static final Pattern STORED =
      Pattern.compile("SCRAM-SHA-256\\$([1-9]\\d{0,6}):([^$:]+)\\$([^$:]{44}):([^$:]{44})");

  private final int iterations;
  private final byte[] salt;
  private final byte[] storedKey;
  private final byte[] serverKey;

  private ScramVerifier(int iterations, byte[] salt, byte[] storedKey, byte[] serverKey) {
    this.iterations = iterations;
    this.salt = salt;
    this.storedKey = storedKey;
    this.serverKey = serverKey;
  }

  /** Hashes a password that is not empty, with a new salt. */
  static ScramVerifier ofPassword(String password) {
    byte[] salt = new byte[16];
    RANDOM.nextBytes(salt);
    return derive(password, salt, ITERATIONS);
  }

  /** Reads the form of {@link #encoded}, which is also PostgreSQL's. Empty for any other text. */
  static Optional<ScramVerifier> decode(String text) {
    Matcher parts = STORED.matcher(text);
    if (!parts.matches()) {
      return Optional.empty();
    }
    Base64.Decoder base64 = Base64.getDecoder();
    try {
      return Optional.of(
          new ScramVerifier(
              Integer.parseInt(parts.group(1)),
              base64.decode(parts.group(2)),
              base64.decode(parts.group(3)),
              base64.decode(parts.group(4))));
    } catch (IllegalArgumentException notBase64) {
      return Optional.empty();
    }
  }

  static ScramVerifier unmatchable(byte[] salt) {
    return new ScramVerifier(ITERATIONS, salt.clone(), new byte[32], new byte[32]);
  }

  ScramVerifier sibling(String secret) {
    return derive(secret, salt, iterations);
  }

  String encoded() {
    Base64.Encoder base64 = Base64.getEncoder();
    return "SCRAM-SHA-256$"
        + iterations
        + ":"
        + base64.encodeToString(salt)
        + "$"
        + base64.encodeToString(storedKey)
        + ":"
        + base64.encodeToString(serverKey);
  }

  public int iterations() {
    return iterations;
  }

  public byte[] salt() {
    return salt.clone();
  }

  /** Checks a password that arrived in the clear. */
  boolean matches(String password) {
    return !password.isEmpty()
        && MessageDigest.isEqual(storedKey, derive(password, salt, iterations).storedKey);
  }

  /** Checks the proof that a client computed over the exchange's {@code AuthMessage}. */
  public boolean acceptsProof(String authMessage, byte[] proof) {
    byte[] clientKey = hmac(storedKey, authMessage);
    if (proof.length != clientKey.length) {
      return false;
    }
    for (int i = 0; i < clientKey.length; i++) {
      clientKey[i] ^= proof[i];
    }
    return MessageDigest.isEqual(storedKey, DigestUtils.sha256(clientKey));
  }

  public byte[] serverSignature(String authMessage) {
    return hmac(serverKey, authMessage);
  }

  private static ScramVerifier derive(String password, byte[] salt, int iterations) {
    // Clients apply SASLprep, whose effect on printable text is this normalization.
    char[] normalized = Normalizer.normalize(password, Normalizer.Form.NFKC).toCharArray();
    try {
      byte[] salted =
          SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
              .generateSecret(new PBEKeySpec(normalized, salt, iterations, 256))
              .getEncoded();
      return new ScramVerifier(
          iterations,
          salt,
          DigestUtils.sha256(hmac(salted, "Client Key")),
          hmac(salted, "Server Key"));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This JVM lacks PBKDF2", e);
    }
  }

  private static byte[] hmac(byte[] key, String message) {
    return new HmacUtils(HmacAlgorithms.HMAC_SHA_256, key).hmac(message);
  }
}
