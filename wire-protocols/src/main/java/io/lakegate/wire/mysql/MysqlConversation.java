package io.lakegate.wire.mysql;

import io.lakegate.api.access.Identity;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.ClientDialect;
import io.lakegate.api.session.MysqlService;
import io.lakegate.api.session.MysqlSession;
import io.lakegate.api.session.SessionRequest;
import io.lakegate.wire.transport.Connection;
import io.lakegate.wire.transport.Conversation;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One connection: a login, then commands. Decides what an error means for the connection. */
final class MysqlConversation implements Conversation<Packet> {
  private static final int QUIT = 0x01;
  private static final int STATISTICS = 0x09;
  private static final int CHANGE_USER = 0x11;

  private final Connection connection;
  private final int id;
  private final MysqlServer.Shared server;
  private final Replies replies;
  private final byte[] nonce = Login.newNonce();
  private Capabilities capabilities;
  private @Nullable Login login;
  private volatile @Nullable Commands commands;
  private @Nullable String seated;

  MysqlConversation(Connection connection, int id, MysqlServer.Shared server) {
    this.connection = connection;
    this.id = id;
    this.server = server;
    this.replies = new Replies(connection.output());
    this.capabilities = Capabilities.offered(server.access().tls() != null);
  }

  /** The server speaks first. One small message, so this does not block. */
  void greet() {
    replies.greeting(server.service().serverVersion(), id, nonce, capabilities, Login.SHA2);
    connection.output().flush();
  }

  @Override
  public void handle(Packet packet) {
    replies.answer(packet);
    try {
      packet.throwIfRefused();
      Commands current = commands;
      if (current != null) {
        dispatch(current, packet);
      } else if (login != null) {
        Login begun = login;
        begun.next(packet.restBytes()).ifPresent(identity -> open(identity, begun.request()));
      } else {
        logIn(LoginRequest.ofHandshake(packet, capabilities), nonce);
      }
    } catch (RuntimeException e) {
      replies.error(MysqlError.of(e));
      connection.close();
    }
  }

  private void logIn(LoginRequest request, byte[] challenge) {
    capabilities = request.capabilities();
    replies.agreeOn(capabilities);
    login =
        new Login(
            request,
            challenge,
            connection.peer(),
            server.access().authenticator(),
            server.key(),
            replies);
    login.start().ifPresent(identity -> open(identity, request));
  }

  private void open(Identity identity, LoginRequest request) {
    login = null;
    takeSeat(identity.user());
    MysqlSession session =
        server
            .service()
            .open(
                new SessionRequest(
                    identity, request.endpoint(), "mysql", ClientDialect.MYSQL, request.settings()),
                new MysqlService.Link(
                    id,
                    connection.peer().address().getHostAddress(),
                    this::abandon,
                    connection::disconnect));
    Commands opened = new Commands(session, replies, capabilities, server.access().limits());
    commands = opened;
    session.onUpload(
        new LocalInfile(connection, session, replies, capabilities, server.access().limits()));
    connection.backlog().chargeTo(session);
    if (!request.database().isEmpty()) {
      session.use(request.database());
    }
    if (!connection.isLoggedIn()) {
      connection.markLoggedIn();
    }
    opened.ok();
  }

  private void takeSeat(String user) {
    leaveSeat();
    if (!server.seats().take(user)) {
      throw new GatewayException(ErrorCode.TOO_MANY_CONNECTIONS, "Too many connections")
          .withHint(
              "The server takes %d. Close some, or share a pool."
                  .formatted(server.access().limits().connections()));
    }
    seated = user;
  }

  private void leaveSeat() {
    if (seated != null) {
      server.seats().leave(seated);
      seated = null;
    }
  }

  private void dispatch(Commands current, Packet packet) {
    int command = packet.int1();
    switch (command) {
      case QUIT -> connection.close();
      case STATISTICS ->
          replies.text(
              "Uptime: "
                  + TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - server.startNanos())
                  + "  Threads: "
                  + server.seats().taken());
      case CHANGE_USER -> {
        commands = null;
        current.close();
        logIn(LoginRequest.ofChangeUser(packet, capabilities), Login.newNonce());
      }
      default -> current.run(command, packet);
    }
  }

  @Override
  public void idle() {}

  @Override
  public void abandon() {
    Commands current = commands;
    if (current != null) {
      current.cancel();
    }
  }

  @Override
  public void farewell(GatewayException reason) {
    replies.unasked(MysqlError.of(reason));
  }

  @Override
  public void close() {
    leaveSeat();
    Commands current = commands;
    if (current != null) {
      current.close();
    }
  }
}
