package io.lakegate.wire.postgres;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLSession;

/** RFC 5929's {@code tls-server-end-point}: the digest that ties a login to our certificate. */
final class ChannelBinding {
  private static final Pattern SIGNATURE = Pattern.compile("SHA(1|224|256|384|512)with.*");

  private ChannelBinding() {}

  /** Empty for a certificate whose signature names no digest, as Ed25519's does not. */
  static Optional<byte[]> of(SSLSession session) {
    Certificate[] chain = session.getLocalCertificates();
    if (chain == null || !(chain[0] instanceof X509Certificate certificate)) {
      return Optional.empty();
    }
    Matcher signature = SIGNATURE.matcher(certificate.getSigAlgName());
    if (!signature.matches()) {
      return Optional.empty();
    }
    String bits = signature.group(1).equals("1") ? "256" : signature.group(1);
    try {
      return Optional.of(MessageDigest.getInstance("SHA-" + bits).digest(certificate.getEncoded()));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Cannot digest the server's certificate", e);
    }
  }
}
