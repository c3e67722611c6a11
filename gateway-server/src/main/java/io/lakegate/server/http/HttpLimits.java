package io.lakegate.server.http;

import io.lakegate.api.access.Limits;
import jakarta.servlet.http.HttpServletRequest;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;
import org.eclipse.jetty.server.NetworkConnectionLimit;
import org.eclipse.jetty.server.ServerConnector;

/** What the limits on clients mean for HTTP. */
record HttpLimits(Limits limits) {
  /** Room for probes, and for saying no, while every connection is taken. */
  private static final int SPARE_SOCKETS = 1_000;

  ServerConnector applyTo(ServerConnector connector) {
    connector.setIdleTimeout(Math.min(connector.getIdleTimeout(), limits.idleTimeout().toMillis()));
    connector.addBean(new NetworkConnectionLimit(limits.connections() + SPARE_SOCKETS, connector));
    return connector;
  }

  int bodyBytes() {
    return Math.min(ApiRoute.MAX_BODY, limits.messageBytes());
  }

  void refuseIfCrowded(HttpServletRequest request) {
    int open =
        ServletContextRequest.getServletContextRequest(request)
            .getConnectionMetaData()
            .getConnector()
            .getConnectedEndPoints()
            .size();
    if (open > limits.connections()) {
      throw new Problem(
          503,
          "The server takes %d connections. Close some, or raise limits.connections."
              .formatted(limits.connections()));
    }
  }
}
