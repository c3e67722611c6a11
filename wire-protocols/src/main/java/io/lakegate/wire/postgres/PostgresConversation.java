package io.lakegate.wire.postgres;

import io.lakegate.api.access.Access;
import io.lakegate.api.access.Limits;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.Backend;
import io.lakegate.api.session.QueryService;
import io.lakegate.api.session.QuerySession;
import io.lakegate.wire.transport.Connection;
import io.lakegate.wire.transport.Conversation;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One connection: a login, then commands. Decides what an error means for the connection. */
final class PostgresConversation implements Conversation<Frame> {
  private static final Logger LOG = LoggerFactory.getLogger(PostgresConversation.class);
  private static final Duration NEXT_MESSAGE_WAIT = Duration.ofMillis(200);

  private final Connection connection;
  private final SessionRegistry sessions;
  private final Limits limits;
  private final Replies replies;
  private final Login login;
  private volatile @Nullable Commands commands;
  private SessionRegistry.@Nullable Key key;
  private boolean skippingToSync;

  PostgresConversation(
      Connection connection, QueryService service, SessionRegistry sessions, Access access) {
    this.connection = connection;
    this.sessions = sessions;
    this.limits = access.limits();
    this.replies = new Replies(connection.output());
    this.login = new Login(connection, replies, access.authenticator(), service, sessions);
  }

  @Override
  public void handle(Frame frame) {
    try {
      Commands current = commands;
      if (current == null) {
        login.handle(frame).ifPresent(this::begin);
      } else {
        dispatch(current, frame);
      }
    } catch (RuntimeException e) {
      replies.fatal(forClient(e));
      connection.close();
    }
  }

  private void begin(QuerySession session) {
    Commands opened = new Commands(session, replies, limits);
    commands = opened;
    session.onUpload(new CopyIn(connection, session, replies, limits));
    key = sessions.register(login.user(), opened.cancelSwitch()::request);
    session.attach(
        new Backend(
            key.processId(),
            connection.peer().address().getHostAddress(),
            opened.cancelSwitch()::request,
            connection::stop));
    connection.backlog().chargeTo(session);
    connection.markLoggedIn();
    opened.reportSettings();
    replies.backendKeyData(key);
    opened.ready();
  }

  private void dispatch(Commands current, Frame frame) {
    switch (frame.type()) {
      case 'Q' -> runAlone(current, frame, current::query);
      case 'F' -> runAlone(current, frame, PostgresConversation::refuseFunctionCall);
      case 'P' -> run(current, frame, current::parse);
      case 'B' -> run(current, frame, current::bind);
      case 'D' -> run(current, frame, current::describe);
      case 'E' -> run(current, frame, message -> current.execute(message, this::syncFollows));
      case 'C' -> run(current, frame, current::closeNamed);
      case 'H' -> replies.flush();
      case 'S' -> sync(current, frame);
      case 'X' -> connection.close();
      case 'd', 'c', 'f' -> {
        // The rest of a COPY that has failed; the protocol has the server ignore it.
      }
      default -> {
        frame.throwIfRefused();
        throw Frame.violation("invalid frontend message type " + (int) frame.type());
      }
    }
  }

  /** Runs a message that implies its own Sync. */
  private void runAlone(Commands current, Frame frame, Consumer<Frame> command) {
    if (!skippingToSync) {
      run(current, frame, command);
      sync(current, frame);
    }
  }

  private void run(Commands current, Frame frame, Consumer<Frame> command) {
    if (skippingToSync) {
      return;
    }
    current.cancelSwitch().markBusy();
    try {
      frame.throwIfRefused();
      command.accept(frame);
    } catch (RuntimeException | Error e) {
      skippingToSync = true;
      current.failed();
      GatewayException error = forClient(e);
      if (error.code() == ErrorCode.SESSION_REVOKED) {
        connection.stop(error);
      } else if (!connection.isStopping() || error.code() != ErrorCode.QUERY_CANCELED) {
        // A statement that shutdown cancelled is reported as the shutdown instead.
        replies.error(error);
      }
    }
  }

  /**
   * A client that waits for an answer before it sends more has sent a Flush, or broken the rules.
   */
  private boolean syncFollows() {
    return connection
        .peek(Frame.class, NEXT_MESSAGE_WAIT)
        .filter(next -> next.type() == 'S')
        .isPresent();
  }

  private void sync(Commands current, Frame frame) {
    run(current, frame, message -> current.commitImplicitTransaction());
    skippingToSync = false;
    if (!connection.isStopping()) {
      current.ready();
    }
  }

  private static void refuseFunctionCall(Frame frame) {
    throw new GatewayException(
        ErrorCode.FEATURE_NOT_SUPPORTED, "fast-path function calls are not supported");
  }

  private static GatewayException forClient(Throwable failure) {
    if (failure instanceof GatewayException known) {
      return known;
    }
    if (failure instanceof StackOverflowError) {
      return new GatewayException(ErrorCode.STATEMENT_TOO_COMPLEX, "stack depth limit exceeded")
          .withHint("Nest the statement less deeply.");
    }
    LOG.error("A command failed unexpectedly", failure);
    // The text of an unplanned exception may hold anything, so only the log gets it.
    return failure instanceof OutOfMemoryError
        ? new GatewayException(ErrorCode.OUT_OF_MEMORY, "out of memory")
        : new GatewayException(ErrorCode.INTERNAL_ERROR, "internal error")
            .withHint("The server's log has the details.");
  }

  @Override
  public void idle() {
    Commands current = commands;
    if (current != null) {
      current.cancelSwitch().markIdle();
    }
  }

  @Override
  public void abandon() {
    Commands current = commands;
    if (current != null) {
      current.cancelSwitch().request();
    }
  }

  @Override
  public void farewell(GatewayException reason) {
    replies.fatal(reason);
  }

  @Override
  public void close() {
    if (key != null) {
      sessions.remove(login.user(), key);
    }
    Commands current = commands;
    if (current != null) {
      current.close();
    }
  }
}
