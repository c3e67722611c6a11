package io.lakegate.api.access;

import java.security.GeneralSecurityException;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.X509ExtendedKeyManager;

/**
 * The server's side of TLS. Each handshake gets the newest certificate, so a listener sets itself
 * up once. A handshake may read files.
 */
public final class Tls {
  private final X509ExtendedKeyManager keyManager;
  private final SSLContext context;
  private final boolean required;

  public Tls(X509ExtendedKeyManager keyManager, boolean required) {
    this.keyManager = keyManager;
    this.required = required;
    try {
      context = SSLContext.getInstance("TLS");
      context.init(new KeyManager[] {keyManager}, null, null);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This JVM lacks TLS", e);
    }
  }

  public SSLContext context() {
    return context;
  }

  /** For a library that builds a context of its own. */
  public X509ExtendedKeyManager keyManager() {
    return keyManager;
  }

  /** If not, each port takes clients with TLS and clients without. */
  public boolean required() {
    return required;
  }
}
