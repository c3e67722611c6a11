package io.lakegate.wire.mysql;

import io.lakegate.api.access.Access;
import io.lakegate.api.access.Limits;
import io.lakegate.api.access.Tls;
import io.lakegate.api.session.MysqlService;
import io.lakegate.wire.transport.Listener;
import io.lakegate.wire.transport.Protocol;
import io.lakegate.wire.transport.SessionLimit;
import java.net.InetSocketAddress;
import java.security.SecureRandom;
import java.util.concurrent.atomic.AtomicInteger;

/** Serves a {@link MysqlService} to MySQL clients. */
public final class MysqlServer implements AutoCloseable {
  private final Listener listener;

  /** What all connections have in common. */
  record Shared(
      MysqlService service, Access access, PasswordKey key, SessionLimit seats, long startNanos) {}

  private MysqlServer(Listener listener) {
    this.listener = listener;
  }

  /**
   * Starts listening.
   *
   * @throws java.io.UncheckedIOException if the address cannot be bound
   */
  public static MysqlServer start(InetSocketAddress address, MysqlService service, Access access) {
    Limits limits = access.limits();
    Shared shared =
        new Shared(service, access, new PasswordKey(), new SessionLimit(limits), System.nanoTime());
    // Replicas count from different places, so that a KILL sent to the wrong one hits nothing.
    AtomicInteger ids = new AtomicInteger(new SecureRandom().nextInt(1 << 30));
    Protocol protocol =
        connection -> {
          Tls tls = access.tls();
          MysqlConversation conversation =
              new MysqlConversation(
                  connection, ids.updateAndGet(id -> id % Integer.MAX_VALUE + 1), shared);
          connection.serve(
              new PacketDecoder(
                  connection::isLoggedIn,
                  connection.backlog(),
                  limits,
                  tls == null ? null : unread -> connection.startTls(tls, unread)),
              Packet.class,
              Packet::size,
              conversation);
          conversation.greet();
        };
    return new MysqlServer(new Listener("mysql", address, limits, protocol));
  }

  /** The port in use, which is the one to ask for after starting on port 0. */
  public int port() {
    return listener.port();
  }

  /** Cancels running statements, and closes the sessions. */
  @Override
  public void close() {
    listener.close();
  }
}
