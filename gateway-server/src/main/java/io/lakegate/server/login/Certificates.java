package io.lakegate.server.login;

import io.lakegate.api.access.Tls;
import java.net.Socket;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedKeyManager;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives each handshake the certificate that is in the files now. Open connections are not touched,
 * and while the files are unusable, as between two writes of a renewal, the last good pair serves.
 */
public final class Certificates extends X509ExtendedKeyManager {
  private static final Logger LOG = LoggerFactory.getLogger(Certificates.class);

  private final TlsConfig config;

  /** By alias, so that a handshake that overlaps a renewal gets a key and a chain that match. */
  private final Map<String, KeyFiles> pairs = new ConcurrentHashMap<>();

  private int generation;
  private List<String> versions;
  private KeyFiles current;

  private Certificates(TlsConfig config) {
    this.config = config;
    this.versions = KeyFiles.versions(config);
    this.current = KeyFiles.read(config);
    pairs.put(Integer.toString(generation), current);
  }

  /**
   * Reads the files.
   *
   * @throws IllegalArgumentException with what is wrong with them
   */
  public static Tls open(TlsConfig config) {
    return new Tls(new Certificates(config), config.required());
  }

  private synchronized @Nullable String aliasFor(String keyType) {
    List<String> latest = KeyFiles.versions(config);
    if (!latest.equals(versions)) {
      versions = latest;
      reload();
    }
    return current.key().getAlgorithm().equals(keyType) ? Integer.toString(generation) : null;
  }

  private void reload() {
    try {
      current = KeyFiles.read(config);
    } catch (IllegalArgumentException e) {
      LOG.warn("Keeping the old certificate: {}", e.getMessage());
      return;
    }
    pairs.remove(Integer.toString(generation - 1));
    pairs.put(Integer.toString(++generation), current);
    LOG.info("Loaded a new certificate from {}", config.certificate());
  }

  @Override
  public @Nullable String chooseEngineServerAlias(
      String keyType, Principal[] issuers, SSLEngine engine) {
    return aliasFor(keyType);
  }

  @Override
  public @Nullable String chooseServerAlias(String keyType, Principal[] issuers, Socket socket) {
    return aliasFor(keyType);
  }

  @Override
  public String @Nullable [] getServerAliases(String keyType, Principal[] issuers) {
    String alias = aliasFor(keyType);
    return alias == null ? null : new String[] {alias};
  }

  @Override
  public X509Certificate @Nullable [] getCertificateChain(String alias) {
    KeyFiles pair = pairs.get(alias);
    return pair == null ? null : pair.chain().toArray(X509Certificate[]::new);
  }

  @Override
  public @Nullable PrivateKey getPrivateKey(String alias) {
    KeyFiles pair = pairs.get(alias);
    return pair == null ? null : pair.key();
  }

  @Override
  public String @Nullable [] getClientAliases(String keyType, Principal[] issuers) {
    return null;
  }

  @Override
  public @Nullable String chooseClientAlias(String[] keyTypes, Principal[] issuers, Socket socket) {
    return null;
  }
}
