package io.lakegate.wire.flight;

import static io.lakegate.wire.flight.Commands.command;
import static io.lakegate.wire.flight.Commands.descriptor;
import static io.lakegate.wire.flight.Commands.handle;
import static io.lakegate.wire.flight.Commands.statementHandle;
import static io.lakegate.wire.flight.Commands.ticket;

import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import io.lakegate.api.access.Limits;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.QuerySession;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.arrow.flight.ActionType;
import org.apache.arrow.flight.CancelFlightInfoRequest;
import org.apache.arrow.flight.CancelStatus;
import org.apache.arrow.flight.CloseSessionRequest;
import org.apache.arrow.flight.CloseSessionResult;
import org.apache.arrow.flight.FlightConstants;
import org.apache.arrow.flight.FlightDescriptor;
import org.apache.arrow.flight.FlightEndpoint;
import org.apache.arrow.flight.FlightInfo;
import org.apache.arrow.flight.FlightProducer.ServerStreamListener;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.flight.GetSessionOptionsRequest;
import org.apache.arrow.flight.GetSessionOptionsResult;
import org.apache.arrow.flight.PutResult;
import org.apache.arrow.flight.Result;
import org.apache.arrow.flight.SchemaResult;
import org.apache.arrow.flight.SetSessionOptionsRequest;
import org.apache.arrow.flight.SetSessionOptionsResult;
import org.apache.arrow.flight.Ticket;
import org.apache.arrow.flight.sql.FlightSqlUtils;
import org.apache.arrow.flight.sql.NoOpFlightSqlProducer;
import org.apache.arrow.flight.sql.impl.FlightSql.ActionBeginSavepointRequest;
import org.apache.arrow.flight.sql.impl.FlightSql.ActionBeginSavepointResult;
import org.apache.arrow.flight.sql.impl.FlightSql.ActionBeginTransactionRequest;
import org.apache.arrow.flight.sql.impl.FlightSql.ActionBeginTransactionResult;
import org.apache.arrow.flight.sql.impl.FlightSql.ActionClosePreparedStatementRequest;
import org.apache.arrow.flight.sql.impl.FlightSql.ActionCreatePreparedStatementRequest;
import org.apache.arrow.flight.sql.impl.FlightSql.ActionCreatePreparedStatementResult;
import org.apache.arrow.flight.sql.impl.FlightSql.ActionEndTransactionRequest;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandPreparedStatementQuery;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandPreparedStatementUpdate;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandStatementIngest;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandStatementQuery;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandStatementUpdate;
import org.apache.arrow.flight.sql.impl.FlightSql.DoPutPreparedStatementResult;
import org.apache.arrow.flight.sql.impl.FlightSql.DoPutUpdateResult;
import org.apache.arrow.flight.sql.impl.FlightSql.TicketStatementQuery;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.Schema;

/** Takes Flight SQL's calls, each already logged in, to the session that they belong to. */
@SuppressWarnings("try") // the inherited close() does nothing
final class Producer extends NoOpFlightSqlProducer {
  private final Logins logins;
  private final Executor workers;
  private final BufferAllocator allocator;
  private final Limits limits;
  private final Listings listings;

  Producer(
      Logins logins, Executor workers, BufferAllocator allocator, Limits limits, String release) {
    this.logins = logins;
    this.workers = workers;
    this.allocator = allocator;
    this.limits = limits;
    this.listings = new Listings(allocator, new ServerInfo(release, limits));
  }

  private static FlightSession session() {
    return AuthInterceptor.SESSION.get();
  }

  private static <T> T call(Function<SessionCall, T> action) {
    try (SessionCall work = session().begin()) {
      return action.apply(work);
    } catch (RuntimeException e) {
      throw Statuses.of(e);
    }
  }

  private static <T> void answer(StreamListener<T> listener, Function<SessionCall, T> action) {
    listener.onNext(call(action));
    listener.onCompleted();
  }

  private static void require(SessionCall work, ByteString transaction) {
    inTurn(work, (transactions, session) -> transactions.require(session, transaction));
  }

  private static void inTurn(SessionCall work, BiConsumer<Transactions, QuerySession> action) {
    Transactions transactions = session().transactions();
    work.run(
        session -> {
          action.accept(transactions, session);
          return true;
        });
  }

  private static Optional<BoundQuery> query(Any command, SessionCall work) {
    if (command.is(CommandStatementQuery.class)) {
      CommandStatementQuery query =
          FlightSqlUtils.unpackOrThrow(command, CommandStatementQuery.class);
      require(work, query.getTransactionId());
      return Optional.of(Prepared.of(work, query.getQuery()).unbound());
    }
    return command.is(CommandPreparedStatementQuery.class)
        ? Optional.of(prepared(command).bound(work))
        : Optional.empty();
  }

  private static Prepared prepared(Any command) {
    return session().statement(handle(command));
  }

  /**
   * A query starts when its ticket is used, where clients can cancel it. A statement without a
   * result runs now, since a client has no reason to fetch one.
   */
  @Override
  public FlightInfo getFlightInfo(CallContext context, FlightDescriptor descriptor) {
    return call(
        work -> {
          Any command = command(descriptor);
          BoundQuery query = query(command, work).orElse(null);
          if (query == null) {
            return info(listings.of(command).schema(), descriptor, command, -1);
          }
          boolean hasResult = !query.columns().isEmpty();
          long written = hasResult ? -1 : query.update(work);
          TicketStatementQuery ticket =
              TicketStatementQuery.newBuilder()
                  .setStatementHandle(session().issue(hasResult ? query : BoundQuery.EMPTY))
                  .build();
          return info(
              ArrowSchemas.ofResult(query.columns()), descriptor, Any.pack(ticket), written);
        });
  }

  private static FlightInfo info(
      Schema schema, FlightDescriptor descriptor, Any ticket, long records) {
    FlightEndpoint here = new FlightEndpoint(new Ticket(ticket.toByteArray()));
    return new FlightInfo(schema, descriptor, List.of(here), -1, records);
  }

  @Override
  public SchemaResult getSchema(CallContext context, FlightDescriptor descriptor) {
    return call(
        work -> {
          Any command = command(descriptor);
          if (command.is(CommandPreparedStatementQuery.class)) {
            return new SchemaResult(ArrowSchemas.ofResult(prepared(command).currentColumns(work)));
          }
          return new SchemaResult(
              query(command, work)
                  .map(query -> ArrowSchemas.ofResult(query.columns()))
                  .orElseGet(() -> listings.of(command).schema()));
        });
  }

  /** Streams on another thread, because gRPC tells this one when the client wants more. */
  @Override
  public void getStream(CallContext context, Ticket ticket, ServerStreamListener listener) {
    FlightSession session = session();
    SessionCall work;
    try {
      work = session.begin();
    } catch (GatewayException e) {
      throw Statuses.of(e);
    }
    listener.setOnReadyHandler(work::wake);
    workers.execute(
        () -> {
          try (work) {
            stream(session, ticket(ticket), listener, work);
          } catch (RuntimeException | Error e) {
            listener.error(Statuses.of(e));
            return;
          }
          listener.completed();
        });
  }

  private void stream(
      FlightSession session, Any ticket, ServerStreamListener listener, SessionCall work) {
    if (ticket.is(TicketStatementQuery.class)) {
      BoundQuery query = session.redeem(statementHandle(ticket), work);
      Schema schema = ArrowSchemas.ofResult(query.columns());
      query.run(work, new BatchSender(schema, listener, work, limits.idleTimeout()));
    } else {
      Listings.Listing listing = listings.of(ticket);
      listing.send(work, new BatchSender(listing.schema(), listener, work, limits.idleTimeout()));
    }
  }

  @Override
  public Runnable acceptPut(
      CallContext context, FlightStream stream, StreamListener<PutResult> acknowledgements) {
    return () -> {
      byte[] reply = call(work -> put(command(descriptor(stream)), stream, work)).toByteArray();
      try (ArrowBuf buffer = allocator.buffer(reply.length)) {
        buffer.writeBytes(reply);
        acknowledgements.onNext(PutResult.metadata(buffer));
      }
    };
  }

  private Message put(Any command, FlightStream stream, SessionCall work) {
    if (command.is(CommandStatementUpdate.class)) {
      CommandStatementUpdate update =
          FlightSqlUtils.unpackOrThrow(command, CommandStatementUpdate.class);
      require(work, update.getTransactionId());
      return updated(Prepared.of(work, update.getQuery()).unbound().update(work));
    }
    if (command.is(CommandStatementIngest.class)) {
      CommandStatementIngest ingest =
          FlightSqlUtils.unpackOrThrow(command, CommandStatementIngest.class);
      require(work, ingest.getTransactionId());
      Upload.CURRENT.get().keepNothing();
      return updated(work.run(new Ingest(ingest, new IngestedRows(stream, work, limits))::run));
    }
    boolean update = command.is(CommandPreparedStatementUpdate.class);
    if (!update && !command.is(CommandPreparedStatementQuery.class)) {
      throw Listings.unsupported(command);
    }
    Prepared statement = prepared(command);
    Bindings values = Bindings.read(stream, statement.parameterTypes(), limits.messageBytes());
    if (update) {
      return updated(statement.bound(work, values).update(work));
    }
    session().bind(handle(command), values);
    return DoPutPreparedStatementResult.newBuilder()
        .setPreparedStatementHandle(handle(command))
        .build();
  }

  private static Message updated(long rows) {
    return DoPutUpdateResult.newBuilder().setRecordCount(rows).build();
  }

  @Override
  public void createPreparedStatement(
      ActionCreatePreparedStatementRequest request,
      CallContext context,
      StreamListener<Result> listener) {
    answer(
        listener,
        work -> {
          if (request.hasTransactionId()) {
            require(work, request.getTransactionId());
          }
          Prepared statement = Prepared.of(work, request.getQuery());
          ActionCreatePreparedStatementResult result =
              ActionCreatePreparedStatementResult.newBuilder()
                  .setDatasetSchema(bytes(ArrowSchemas.ofResult(statement.columns())))
                  .setParameterSchema(bytes(ArrowSchemas.ofParameters(statement.parameterTypes())))
                  .setIsUpdate(statement.columns().isEmpty())
                  .setPreparedStatementHandle(session().add(statement))
                  .build();
          return new Result(Any.pack(result).toByteArray());
        });
  }

  private static ByteString bytes(Schema schema) {
    return ByteString.copyFrom(schema.serializeAsMessage());
  }

  @Override
  public void closePreparedStatement(
      ActionClosePreparedStatementRequest request,
      CallContext context,
      StreamListener<Result> listener) {
    session().closeStatement(request.getPreparedStatementHandle());
    listener.onCompleted();
  }

  @Override
  public void cancelFlightInfo(
      CancelFlightInfoRequest request, CallContext context, StreamListener<CancelStatus> listener) {
    answer(
        listener,
        work ->
            request.getInfo().getEndpoints().stream()
                .findFirst()
                .map(endpoint -> ticket(endpoint.getTicket()))
                .filter(ticket -> ticket.is(TicketStatementQuery.class))
                .map(ticket -> session().cancel(statementHandle(ticket)))
                .orElse(CancelStatus.NOT_CANCELLABLE));
  }

  @Override
  public void beginTransaction(
      ActionBeginTransactionRequest request,
      CallContext context,
      StreamListener<ActionBeginTransactionResult> listener) {
    answer(
        listener,
        work ->
            ActionBeginTransactionResult.newBuilder()
                .setTransactionId(work.run(session().transactions()::begin))
                .build());
  }

  @Override
  public void endTransaction(
      ActionEndTransactionRequest request, CallContext context, StreamListener<Result> listener) {
    boolean commit =
        request.getAction() == ActionEndTransactionRequest.EndTransaction.END_TRANSACTION_COMMIT;
    call(
        work -> {
          // A query starts when its ticket is used, which must not be outside its transaction.
          session().withdrawTickets();
          inTurn(
              work,
              (transactions, session) ->
                  transactions.end(session, request.getTransactionId(), commit));
          return true;
        });
    listener.onCompleted();
  }

  /** Arrow's Java client sends a release for a rollback to one, which would keep the writes. */
  @Override
  public void beginSavepoint(
      ActionBeginSavepointRequest request,
      CallContext context,
      StreamListener<ActionBeginSavepointResult> listener) {
    throw Statuses.of(
        new GatewayException(ErrorCode.FEATURE_NOT_SUPPORTED, "BeginSavepoint is not supported")
            .withHint("Send SAVEPOINT and ROLLBACK TO as statements."));
  }

  @Override
  public void setSessionOptions(
      SetSessionOptionsRequest request,
      CallContext context,
      StreamListener<SetSessionOptionsResult> listener) {
    answer(listener, work -> new SessionOptions(work).set(request.getSessionOptions()));
  }

  @Override
  public void getSessionOptions(
      GetSessionOptionsRequest request,
      CallContext context,
      StreamListener<GetSessionOptionsResult> listener) {
    answer(listener, work -> new SessionOptions(work).get());
  }

  @Override
  public void closeSession(
      CloseSessionRequest request,
      CallContext context,
      StreamListener<CloseSessionResult> listener) {
    logins.logOut(AuthInterceptor.LOGIN.get());
    listener.onNext(new CloseSessionResult(CloseSessionResult.Status.CLOSED));
    listener.onCompleted();
  }

  @Override
  public void listActions(CallContext context, StreamListener<ActionType> listener) {
    Stream.of(
            FlightSqlUtils.FLIGHT_SQL_CREATE_PREPARED_STATEMENT,
            FlightSqlUtils.FLIGHT_SQL_CLOSE_PREPARED_STATEMENT,
            FlightSqlUtils.FLIGHT_SQL_CANCEL_QUERY,
            FlightSqlUtils.FLIGHT_SQL_BEGIN_TRANSACTION,
            FlightSqlUtils.FLIGHT_SQL_END_TRANSACTION,
            FlightConstants.CANCEL_FLIGHT_INFO,
            FlightConstants.SET_SESSION_OPTIONS,
            FlightConstants.GET_SESSION_OPTIONS,
            FlightConstants.CLOSE_SESSION)
        .forEach(listener::onNext);
    listener.onCompleted();
  }
}
