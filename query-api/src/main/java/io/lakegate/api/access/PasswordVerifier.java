package io.lakegate.api.access;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A stored password or token: enough to check a login by any protocol's method, not enough to make
 * one. It is PostgreSQL's SCRAM verifier, then the two digests that MySQL's methods need.
 *
 * <pre>
 * SCRAM-SHA-256$ITERATIONS:SALT$KEY:KEY$MYSQL:sha1(sha1(password)):sha256(sha256(password))
 * </pre>
 */
public final class PasswordVerifier {
  private static final String SHA_1 = "SHA-1";
  private static final String SHA_256 = "SHA-256";
  private static final byte[] NONE = {};
  private static final Pattern WITH_DIGESTS =
      Pattern.compile("(.*)\\$MYSQL:([A-Za-z0-9+/]{27}=):([A-Za-z0-9+/]{43}=)");

  private final ScramVerifier scram;
  private final byte[] sha1;
  private final byte[] sha256;

  private PasswordVerifier(ScramVerifier scram, byte[] sha1, byte[] sha256) {
    this.scram = scram;
    this.sha1 = sha1;
    this.sha256 = sha256;
  }

  /** Hashes a password that is not empty, with a new salt. */
  public static PasswordVerifier of(String password) {
    return of(password, ScramVerifier.ofPassword(password));
  }

  private static PasswordVerifier of(String password, ScramVerifier scram) {
    return new PasswordVerifier(scram, twice(SHA_1, password), twice(SHA_256, password));
  }

  /** Hashes a second secret with this one's salt, so that one SCRAM exchange can test both. */
  public PasswordVerifier sibling(String secret) {
    return of(secret, scram.sibling(secret));
  }

  /** One that looks like any other, and that no secret is known to fit. */
  public static PasswordVerifier unmatchable(byte[] salt) {
    return new PasswordVerifier(ScramVerifier.unmatchable(salt), new byte[20], new byte[32]);
  }

  /** Reads the form of {@link #encoded}, or its SCRAM part alone. Empty for any other text. */
  public static Optional<PasswordVerifier> decode(String text) {
    Matcher parts = WITH_DIGESTS.matcher(text);
    if (!parts.matches()) {
      return ScramVerifier.decode(text).map(scram -> new PasswordVerifier(scram, NONE, NONE));
    }
    byte[] sha1 = Base64.getDecoder().decode(parts.group(2));
    byte[] sha256 = Base64.getDecoder().decode(parts.group(3));
    return ScramVerifier.decode(parts.group(1))
        .map(scram -> new PasswordVerifier(scram, sha1, sha256));
  }

  public String encoded() {
    return servesMysql()
        ? scram.encoded() + "$MYSQL:" + base64(sha1) + ":" + base64(sha256)
        : scram.encoded();
  }

  public ScramVerifier scram() {
    return scram;
  }

  /** False for a verifier copied from PostgreSQL: a MySQL client must then send the password. */
  public boolean servesMysql() {
    return sha256.length > 0;
  }

  /** The same for the same secret whatever the salt, if it {@link #servesMysql}. Never show it. */
  public String fingerprint() {
    return servesMysql() ? base64(sha256) : scram.encoded();
  }

  public static String fingerprintOf(String secret) {
    return base64(twice(SHA_256, secret));
  }

  /** Checks a secret that arrived in the clear. Only a wrong one costs the slow hash. */
  public boolean matches(String secret) {
    return !secret.isEmpty()
        && (MessageDigest.isEqual(sha256, twice(SHA_256, secret)) || scram.matches(secret));
  }

  /** Checks a {@code mysql_native_password} answer to the server's 20 random bytes. */
  public boolean acceptsNativeScramble(byte[] nonce, byte[] answer) {
    return unmasks(SHA_1, sha1, digest(SHA_1, nonce, sha1), answer);
  }

  /** Checks a {@code caching_sha2_password} answer to the server's 20 random bytes. */
  public boolean acceptsSha2Scramble(byte[] nonce, byte[] answer) {
    return unmasks(SHA_256, sha256, digest(SHA_256, sha256, nonce), answer);
  }

  /** In both methods the answer is the password's first digest, XORed with a mask. */
  private static boolean unmasks(String algorithm, byte[] stored, byte[] mask, byte[] answer) {
    if (answer.length != mask.length) {
      return false;
    }
    for (int i = 0; i < mask.length; i++) {
      mask[i] ^= answer[i];
    }
    return MessageDigest.isEqual(stored, digest(algorithm, mask));
  }

  private static byte[] twice(String algorithm, String secret) {
    return digest(algorithm, digest(algorithm, secret.getBytes(StandardCharsets.UTF_8)));
  }

  private static byte[] digest(String algorithm, byte[]... parts) {
    try {
      MessageDigest digest = MessageDigest.getInstance(algorithm);
      for (byte[] part : parts) {
        digest.update(part);
      }
      return digest.digest();
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("This JVM lacks " + algorithm, e);
    }
  }

  private static String base64(byte[] bytes) {
    return Base64.getEncoder().encodeToString(bytes);
  }
}
