package io.lakegate.wire.postgres;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.access.PasswordVerifier;
import io.lakegate.api.access.ScramVerifier;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The server's half of one SCRAM-SHA-256 login (RFC 5802).
 *
 * <pre>
 * client: n,,n=,r=NONCE                  (p=tls-server-end-point,, to bind it to the certificate)
 * server: r=NONCE+MORE,s=SALT,i=ITERATIONS
 * client: c=biws,r=NONCE+MORE,p=PROOF
 * server: v=SIGNATURE
 * </pre>
 */
final class ScramExchange {
  private static final String PLAIN = "SCRAM-SHA-256";
  private static final String BOUND = "SCRAM-SHA-256-PLUS";
  private static final SecureRandom RANDOM = new SecureRandom();
  private static final Pattern CLIENT_FIRST =
      Pattern.compile(
          "((?:n|y|p=tls-server-end-point),,)(n=[^,]*,r=([\\x21-\\x7e&&[^,]]+)(?:,.*)?)");
  private static final Pattern CLIENT_FINAL =
      Pattern.compile("(c=([^,]*),r=([^,]*)(?:,.*)?),p=([A-Za-z0-9+/]{43}=)");

  private final String channel;
  private final String clientFirstBare;
  private final String nonce;
  private final String serverFirst;

  ScramExchange(
      ScramVerifier verifier, Optional<byte[]> binding, String mechanism, String clientFirst) {
    if (!mechanisms(binding).contains(mechanism)) {
      throw Frame.violation("client selected an invalid SASL authentication mechanism");
    }
    Matcher parts = match(CLIENT_FIRST, clientFirst);
    String header = parts.group(1);
    boolean bound = mechanism.equals(BOUND);
    // "y" says that the client saw no offer of binding, so someone in between has removed it.
    if (bound != header.startsWith("p") || (header.startsWith("y") && binding.isPresent())) {
      throw Frame.violation("SCRAM channel binding negotiation error");
    }
    ByteArrayOutputStream expected = new ByteArrayOutputStream();
    expected.writeBytes(header.getBytes(StandardCharsets.UTF_8));
    if (bound) {
      expected.writeBytes(binding.orElseThrow());
    }
    byte[] random = new byte[18];
    RANDOM.nextBytes(random);
    this.channel = base64(expected.toByteArray());
    this.clientFirstBare = parts.group(2);
    this.nonce = parts.group(3) + base64(random);
    this.serverFirst =
        "r=" + nonce + ",s=" + base64(verifier.salt()) + ",i=" + verifier.iterations();
  }

  static List<String> mechanisms(Optional<byte[]> binding) {
    return binding.isPresent() ? List.of(BOUND, PLAIN) : List.of(PLAIN);
  }

  String serverFirst() {
    return serverFirst;
  }

  Proof proof(String clientFinal) {
    Matcher parts = match(CLIENT_FINAL, clientFinal);
    if (!parts.group(2).equals(channel) || !parts.group(3).equals(nonce)) {
      throw Frame.violation("SCRAM response does not belong to this exchange or this certificate");
    }
    return new Proof(
        clientFirstBare + "," + serverFirst + "," + parts.group(1),
        Base64.getDecoder().decode(parts.group(4)));
  }

  /** The client's proof. The verifier that it fits also makes the server's. */
  static final class Proof {
    private final String authMessage;
    private final byte[] bytes;
    private @Nullable ScramVerifier fitting;

    private Proof(String authMessage, byte[] bytes) {
      this.authMessage = authMessage;
      this.bytes = bytes;
    }

    boolean fits(PasswordVerifier verifier) {
      boolean fits = verifier.scram().acceptsProof(authMessage, bytes);
      if (fits) {
        fitting = verifier.scram();
      }
      return fits;
    }

    String serverFinal() {
      return "v=" + base64(requireNonNull(fitting).serverSignature(authMessage));
    }
  }

  private static Matcher match(Pattern pattern, String message) {
    Matcher parts = pattern.matcher(message);
    if (!parts.matches()) {
      throw Frame.violation("malformed SCRAM message")
          .withHint("Authorization identities are not supported.");
    }
    return parts;
  }

  private static String base64(byte[] bytes) {
    return Base64.getEncoder().encodeToString(bytes);
  }
}
