package io.lakegate.wire.postgres;

import io.lakegate.api.access.Access;
import io.lakegate.api.access.Tls;
import io.lakegate.api.session.QueryService;
import io.lakegate.wire.transport.Connection;
import io.lakegate.wire.transport.Listener;
import io.lakegate.wire.transport.Protocol;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** Serves a {@link QueryService} to PostgreSQL clients. */
public final class PostgresServer implements AutoCloseable {
  private final Listener listener;

  private PostgresServer(Listener listener) {
    this.listener = listener;
  }

  /**
   * Starts listening.
   *
   * @throws java.io.UncheckedIOException if the address cannot be bound; for a port in use, its
   *     cause is a {@link java.net.BindException}
   */
  public static PostgresServer start(
      InetSocketAddress address, QueryService service, Access access) {
    SessionRegistry sessions = new SessionRegistry(access.limits());
    Protocol protocol =
        connection ->
            connection.serve(
                new FrameDecoder(
                    connection::isLoggedIn,
                    connection.backlog(),
                    access.limits(),
                    encryption(connection, access.tls())),
                Frame.class,
                Frame::size,
                new PostgresConversation(connection, service, sessions, access));
    return new PostgresServer(new Listener("postgres", address, access.limits(), protocol));
  }

  private static FrameDecoder.@Nullable Encryption encryption(
      Connection connection, @Nullable Tls tls) {
    return tls == null ? null : unread -> connection.startTls(tls, unread, "postgresql");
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
