package io.lakegate.wire.postgres;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.ScramVerifier;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The server's half of one SCRAM-SHA-256 login (RFC 5802), without channel binding.
 *
 * <pre>
 * client: n,,n=,r=NONCE
 * server: r=NONCE+MORE,s=SALT,i=ITERATIONS
 * client: c=biws,r=NONCE+MORE,p=PROOF
 * server: v=SIGNATURE
 * </pre>
 */
final class ScramExchange {
  static final String MECHANISM = "SCRAM-SHA-256";

  private static final SecureRandom RANDOM = new SecureRandom();
  private static final byte[] DECOY_SECRET = randomBytes(32);
  private static final Pattern CLIENT_FIRST =
      Pattern.compile("([ny],,)(n=[^,]*,r=([\\x21-\\x7e&&[^,]]+)(?:,.*)?)");
  private static final Pattern CLIENT_FINAL =
      Pattern.compile("(c=([^,]*),r=([^,]*)(?:,.*)?),p=([A-Za-z0-9+/]{43}=)");

  private final String user;
  private final boolean userExists;
  private final ScramVerifier verifier;
  private final String header;
  private final String clientFirstBare;
  private final String nonce;

  /** An unknown user gets an exchange that looks like any other, and that no proof can pass. */
  ScramExchange(String user, Optional<ScramVerifier> stored, String clientFirst) {
    Matcher parts = match(CLIENT_FIRST, clientFirst);
    this.user = user;
    this.userExists = stored.isPresent();
    this.verifier = stored.orElse(decoy(user));
    this.header = parts.group(1);
    this.clientFirstBare = parts.group(2);
    this.nonce = parts.group(3) + base64(randomBytes(18));
  }

  String serverFirst() {
    return "r=" + nonce + ",s=" + base64(verifier.salt()) + ",i=" + verifier.iterations();
  }

  /** Checks the client's proof, and returns the server's. */
  String serverFinal(String clientFinal) {
    Matcher parts = match(CLIENT_FINAL, clientFinal);
    if (!parts.group(2).equals(base64(header.getBytes(StandardCharsets.UTF_8)))
        || !parts.group(3).equals(nonce)) {
      throw Frame.violation("SCRAM response does not belong to this exchange");
    }
    String authMessage = clientFirstBare + "," + serverFirst() + "," + parts.group(1);
    if (!verifier.acceptsProof(authMessage, Base64.getDecoder().decode(parts.group(4)))
        || !userExists) {
      throw new GatewayException(
          ErrorCode.INVALID_PASSWORD, "password authentication failed for user \"" + user + "\"");
    }
    return "v=" + base64(verifier.serverSignature(authMessage));
  }

  /** Its salt is the same at every attempt, as a real user's is. */
  private static ScramVerifier decoy(String user) {
    MessageDigest digest;
    try {
      digest = MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("This JVM lacks SHA-256", e);
    }
    digest.update(DECOY_SECRET);
    String salt = base64(Arrays.copyOf(digest.digest(user.getBytes(StandardCharsets.UTF_8)), 16));
    String key = base64(randomBytes(32));
    return ScramVerifier.decode(
            MECHANISM + "$" + ScramVerifier.ITERATIONS + ":" + salt + "$" + key + ":" + key)
        .orElseThrow();
  }

  private static Matcher match(Pattern pattern, String message) {
    Matcher parts = pattern.matcher(message);
    if (!parts.matches()) {
      throw Frame.violation("malformed SCRAM message")
          .withHint("Channel binding and authorization identities are not supported.");
    }
    return parts;
  }

  private static byte[] randomBytes(int count) {
    byte[] bytes = new byte[count];
    RANDOM.nextBytes(bytes);
    return bytes;
  }

  private static String base64(byte[] bytes) {
    return Base64.getEncoder().encodeToString(bytes);
  }
}
