package io.lakegate.server.login;

import io.lakegate.api.access.PasswordVerifier;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A certificate chain and the key that belongs to it, read from PEM files. */
record KeyFiles(List<X509Certificate> chain, PrivateKey key) {
  private static final Pattern CERTIFICATE =
      Pattern.compile("-----BEGIN CERTIFICATE-----([A-Za-z0-9+/=\\s]++)-----END");
  private static final Pattern KEY =
      Pattern.compile("-----BEGIN (RSA |EC )?PRIVATE KEY-----([A-Za-z0-9+/=\\s]++)-----END");
  private static final byte SEQUENCE = 0x30;
  private static final byte OCTET_STRING = 0x04;
  private static final byte[] VERSION_0 = {0x02, 0x01, 0x00};

  /**
   * Reads both files.
   *
   * @throws IllegalArgumentException with the fault, which quotes nothing of the key
   */
  static KeyFiles read(TlsConfig config) {
    List<X509Certificate> chain = chain(config.certificate());
    PublicKey publicKey = chain.get(0).getPublicKey();
    Matcher block = KEY.matcher(text(config.key()));
    if (!block.find()) {
      throw new IllegalArgumentException(
          config.key() + " holds no unencrypted private key in PEM form; openssl pkey writes one");
    }
    String mismatch =
        "the key in %s is not that of the first certificate in %s"
            .formatted(config.key(), config.certificate());
    try {
      byte[] bytes = Base64.getMimeDecoder().decode(block.group(2));
      byte[] pkcs8 = block.group(1) == null ? bytes : wrap(bytes, publicKey);
      PrivateKey key =
          KeyFactory.getInstance(publicKey.getAlgorithm())
              .generatePrivate(new PKCS8EncodedKeySpec(pkcs8));
      if (!belongTogether(key, publicKey)) {
        throw new IllegalArgumentException(mismatch);
      }
      return new KeyFiles(chain, key);
    } catch (GeneralSecurityException e) {
      throw new IllegalArgumentException(mismatch, e);
    }
  }

  /** Digests of the files, since a time stamp can stay the same across a change. */
  static List<String> versions(TlsConfig config) {
    return List.of(version(config.certificate()), version(config.key()));
  }

  private static String version(Path file) {
    try {
      return PasswordVerifier.fingerprintOf(text(file));
    } catch (IllegalArgumentException unreadable) {
      return "";
    }
  }

  private static List<X509Certificate> chain(Path file) {
    List<X509Certificate> chain = new ArrayList<>();
    Matcher block = CERTIFICATE.matcher(text(file));
    try {
      CertificateFactory factory = CertificateFactory.getInstance("X.509");
      while (block.find()) {
        byte[] bytes = Base64.getMimeDecoder().decode(block.group(1));
        chain.add((X509Certificate) factory.generateCertificate(new ByteArrayInputStream(bytes)));
      }
    } catch (GeneralSecurityException e) {
      throw new IllegalArgumentException(file + " holds a damaged certificate", e);
    }
    if (chain.isEmpty()) {
      throw new IllegalArgumentException(file + " holds no certificate in PEM form");
    }
    return List.copyOf(chain);
  }

  private static String text(Path file) {
    try {
      return Files.readString(file, StandardCharsets.ISO_8859_1);
    } catch (IOException e) {
      throw new IllegalArgumentException(
          Files.exists(file) ? "cannot read " + file : file + " does not exist", e);
    }
  }

  private static boolean belongTogether(PrivateKey key, PublicKey publicKey)
      throws GeneralSecurityException {
    Signature signature =
        Signature.getInstance(
            switch (key.getAlgorithm()) {
              case "RSA" -> "SHA256withRSA";
              case "EC" -> "SHA256withECDSA";
              default -> key.getAlgorithm();
            });
    signature.initSign(key);
    byte[] signed = signature.sign();
    signature.initVerify(publicKey);
    return signature.verify(signed);
  }

  /**
   * Puts one of OpenSSL's traditional keys into the PKCS #8 envelope, which alone Java reads. The
   * algorithm and curve that it must name are the first element of the encoded public key.
   */
  private static byte[] wrap(byte[] traditional, PublicKey publicKey) {
    ByteBuffer encoded = ByteBuffer.wrap(publicKey.getEncoded());
    readHeader(encoded);
    int start = encoded.position();
    int length = readHeader(encoded);
    byte[] algorithm = Arrays.copyOfRange(encoded.array(), start, encoded.position() + length);
    return element(SEQUENCE, VERSION_0, algorithm, element(OCTET_STRING, traditional));
  }

  /** Reads a DER tag and length, and returns the length. */
  private static int readHeader(ByteBuffer der) {
    int first = der.getShort() & 0xff;
    int length = first < 0x80 ? first : 0;
    for (int more = first - 0x80; more > 0; more--) {
      length = length << 8 | Byte.toUnsignedInt(der.get());
    }
    return length;
  }

  private static byte[] element(byte tag, byte[]... parts) {
    int length = Arrays.stream(parts).mapToInt(part -> part.length).sum();
    int lengthBytes = length < 0x80 ? 0 : (39 - Integer.numberOfLeadingZeros(length)) / 8;
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(tag);
    out.write(lengthBytes == 0 ? length : 0x80 + lengthBytes);
    for (int i = lengthBytes - 1; i >= 0; i--) {
      out.write(length >> (8 * i));
    }
    Arrays.stream(parts).forEach(out::writeBytes);
    return out.toByteArray();
  }
}
