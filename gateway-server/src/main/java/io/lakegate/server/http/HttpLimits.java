package io.lakegate.server.http;

import io.lakegate.api.access.Limits;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Collection;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.io.ssl.SslConnection;
import org.eclipse.jetty.server.ConnectionMetaData;
import org.eclipse.jetty.server.NetworkConnectionLimit;
import org.eclipse.jetty.server.ServerConnector;
import org.jspecify.annotations.Nullable;

/** What the limits on clients mean for HTTP. */
record HttpLimits(Limits limits) {
  /** Room for probes, and for saying no, while every connection is taken. */
  private static final int SPARE_SOCKETS = 1_000;

  private static final String USER = "lakegate.user";

  ServerConnector applyTo(ServerConnector connector) {
    connector.setIdleTimeout(Math.min(connector.getIdleTimeout(), limits.idleTimeout().toMillis()));
    connector.addBean(new NetworkConnectionLimit(limits.connections() + SPARE_SOCKETS, connector));
    return connector;
  }

  int bodyBytes() {
    return Math.min(ApiRoute.MAX_BODY, limits.messageBytes());
  }

  /** A connection counts as that of the user who last used it. Those who have few are let in. */
  void refuseIfCrowded(HttpServletRequest request, String user) {
    ConnectionMetaData connection =
        ServletContextRequest.getServletContextRequest(request).getConnectionMetaData();
    connection.setAttribute(USER, user);
    Collection<EndPoint> open = connection.getConnector().getConnectedEndPoints();
    if (open.size() > limits.connections()
        && Math.max(1, open.stream().filter(each -> user.equals(userOf(each))).count())
            > limits.spareConnections()) {
      throw new Problem(
          503,
          "The server takes %d connections. Close some, or raise limits.connections."
              .formatted(limits.connections()));
    }
  }

  private static @Nullable Object userOf(EndPoint socket) {
    Connection connection = socket.getConnection();
    if (connection instanceof SslConnection tls) {
      return userOf(tls.getSslEndPoint());
    }
    return connection instanceof ConnectionMetaData http ? http.getAttribute(USER) : null;
  }
}
