package io.lakegate.wire.flight;

import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.grpc.Context;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.apache.arrow.flight.FlightDescriptor;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.flight.Ticket;
import org.apache.arrow.flight.sql.FlightSqlUtils;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandPreparedStatementQuery;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandPreparedStatementUpdate;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandStatementQuery;
import org.apache.arrow.flight.sql.impl.FlightSql.TicketStatementQuery;

/** Reads Flight SQL's commands and handles out of Flight's descriptors and tickets. */
final class Commands {
  private static final String COMMAND_PREFIX = "type.googleapis.com/";

  private Commands() {}

  /** Plain Flight clients cannot build Flight SQL's messages, so bare SQL counts as a query. */
  static Any command(FlightDescriptor descriptor) {
    if (!descriptor.isCommand()) {
      throw new GatewayException(
          ErrorCode.FEATURE_NOT_SUPPORTED, "a descriptor must be a command, not a path");
    }
    ByteString bytes = ByteString.copyFrom(descriptor.getCommand());
    Optional<Any> message = message(bytes);
    if (message.isEmpty() && !bytes.isValidUtf8()) {
      throw new GatewayException(
          ErrorCode.PROTOCOL_VIOLATION, "the command is neither a Flight SQL message nor SQL text");
    }
    return message.orElseGet(
        () -> Any.pack(CommandStatementQuery.newBuilder().setQueryBytes(bytes).build()));
  }

  private static Optional<Any> message(ByteString bytes) {
    try {
      return Optional.of(Any.parseFrom(bytes))
          .filter(any -> any.getTypeUrl().startsWith(COMMAND_PREFIX));
    } catch (InvalidProtocolBufferException e) {
      return Optional.empty();
    }
  }

  static Any ticket(Ticket ticket) {
    return message(ByteString.copyFrom(ticket.getBytes()))
        .orElseThrow(
            () ->
                new GatewayException(ErrorCode.UNDEFINED_CURSOR, "this server gave no such ticket")
                    .withHint("Send the SQL as the command of GetFlightInfo, and use its ticket."));
  }

  static ByteString handle(Any command) {
    return command.is(CommandPreparedStatementUpdate.class)
        ? FlightSqlUtils.unpackOrThrow(command, CommandPreparedStatementUpdate.class)
            .getPreparedStatementHandle()
        : FlightSqlUtils.unpackOrThrow(command, CommandPreparedStatementQuery.class)
            .getPreparedStatementHandle();
  }

  static ByteString statementHandle(Any ticket) {
    return FlightSqlUtils.unpackOrThrow(ticket, TicketStatementQuery.class).getStatementHandle();
  }

  static FlightDescriptor descriptor(FlightStream stream) {
    return whileCalled(stream::getDescriptor, new Cancellation());
  }

  /** Flight's own waits would outlast a client that leaves, and a statement that is cancelled. */
  static <T> T whileCalled(Supplier<T> wait, Cancellation cancellation) {
    Thread waiter = Thread.currentThread();
    AtomicBoolean waiting = new AtomicBoolean(true);
    Runnable interrupt =
        () -> {
          synchronized (waiting) {
            if (waiting.get()) {
              waiter.interrupt();
            }
          }
        };
    Context call = Context.current();
    Context.CancellationListener onEnd = ended -> interrupt.run();
    call.addListener(onEnd, Runnable::run);
    Cancellation.Registration onCancel = cancellation.onCancel(interrupt);
    try (onCancel) {
      return wait.get();
    } finally {
      call.removeListener(onEnd);
      synchronized (waiting) {
        waiting.set(false);
      }
      if (call.isCancelled() || cancellation.isCancelled()) {
        // Left set, the flag would break the files and sockets of whatever tidies up.
        Thread.interrupted();
        cancellation.throwIfCancelled();
      }
    }
  }
}
