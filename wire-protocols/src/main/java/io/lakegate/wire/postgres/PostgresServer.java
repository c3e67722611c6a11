package io.lakegate.wire.postgres;

import io.lakegate.api.session.QueryService;
import io.lakegate.wire.transport.Listener;
import io.lakegate.wire.transport.Protocol;
import java.net.InetSocketAddress;

/** Serves a {@link QueryService} to PostgreSQL clients. */
public final class PostgresServer implements AutoCloseable {
  /** Room for logins and cancel requests while every session is taken. */
  private static final int SPARE_SOCKETS = 1_000;

  private final Listener listener;

  private PostgresServer(Listener listener) {
    this.listener = listener;
  }

  /** Starts with {@link PostgresLimits#DEFAULT}. */
  public static PostgresServer start(InetSocketAddress address, QueryService service) {
    return start(address, service, PostgresLimits.DEFAULT);
  }

  /**
   * Starts listening.
   *
   * @throws java.io.UncheckedIOException if the address cannot be bound; for a port in use, its
   *     cause is a {@link java.net.BindException}
   */
  public static PostgresServer start(
      InetSocketAddress address, QueryService service, PostgresLimits limits) {
    SessionRegistry sessions = new SessionRegistry(limits.connections());
    Protocol protocol =
        connection ->
            connection.serve(
                new FrameDecoder(connection::isLoggedIn, limits.messageBytes()),
                Frame.class,
                Frame::size,
                new PostgresConversation(connection, service, sessions, limits));
    int maxSockets = (int) Math.min(Integer.MAX_VALUE, (long) limits.connections() + SPARE_SOCKETS);
    return new PostgresServer(
        new Listener("postgres", address, maxSockets, limits.loginTimeout(), protocol));
  }

  /** The port in use, which is the one to ask for after starting on port 0. */
  public int port() {
    return listener.port();
  }

  /** Cancels running statements, tells clients why, and closes their sessions. */
  @Override
  public void close() {
    listener.close();
  }
}
