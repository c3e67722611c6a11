package io.lakegate.server.wiring;

import io.lakegate.server.StartupException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.function.Function;

/** Opens listeners, and says in an operator's terms why one could not be opened. */
public final class Ports {
  private Ports() {}

  /** The preferred port if it is free at the moment, or else 0 for any free one. */
  public static int preferring(String host, int port) {
    try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getByName(host))) {
      return probe.getLocalPort();
    } catch (IOException taken) {
      return 0;
    }
  }

  static <T> T bind(String host, int port, String key, Function<InetSocketAddress, T> listener) {
    InetSocketAddress address = new InetSocketAddress(host, port);
    if (address.isUnresolved()) {
      throw new StartupException("listen.host: \"" + host + "\" is not a known host name");
    }
    try {
      return listener.apply(address);
    } catch (RuntimeException e) {
      throw new StartupException(
          "cannot listen on %s: %s; free the port, or change listen.%s or listen.host"
              .formatted(authority(host, port), StartupException.rootMessage(e), key),
          e);
    }
  }

  static String authority(String host, int port) {
    boolean bareIpv6 = host.contains(":") && !host.startsWith("[");
    return (bareIpv6 ? "[" + host + "]" : host) + ":" + port;
  }
}
