package io.lakegate.api.access;

import java.net.InetAddress;

/**
 * Where a login comes from.
 *
 * @param address the socket's, never one that the client reports
 * @param encrypted whether the connection uses TLS
 */
public record Peer(InetAddress address, boolean encrypted) {
  /** Whether a secret can travel in the clear without crossing a network so. */
  public boolean isConfidential() {
    return encrypted || address.isLoopbackAddress();
  }
}
