package io.lakegate.pipeline.session;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.query.Caller;
import io.lakegate.api.result.ForwardingStream;
import io.lakegate.api.result.ResultStream;
import io.lakegate.api.session.Outcome;
import io.lakegate.api.session.ParsedStatement;
import io.lakegate.api.session.PreparedQuery;
import io.lakegate.api.session.TransactionState;
import io.lakegate.api.type.DataType;
import io.lakegate.guard.approval.ApprovalNeeded;
import io.lakegate.pipeline.NativeStatement;
import io.lakegate.pipeline.QueryPipeline;
import io.lakegate.pipeline.endpoint.Endpoint;
import io.lakegate.sql.Analysis;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Sends one session's statements down the pipeline: under their time limit, past approvals, and so
 * that a cancel or a drain finds them. Only {@link #cancel} and {@link #close} are for other
 * threads.
 */
final class StatementRunner {
  static final String WRITE_IS_FINAL =
      "this write has committed; ending the transaction with ROLLBACK will not undo it";

  private final GatewaySession session;
  private final Settings settings;
  private final SessionService.Shared shared;
  private final QueryPipeline pipeline;
  private final Transaction transaction;
  private final Backends.Entry activity;
  private final SessionMemory memory;

  private volatile @Nullable RunningStatement running;

  StatementRunner(
      GatewaySession session,
      Admission admission,
      Transaction transaction,
      Backends.Entry activity,
      SessionMemory memory) {
    this.memory = memory;
    this.session = session;
    this.settings = admission.settings();
    this.shared = admission.shared();
    this.pipeline = shared.pipeline();
    this.transaction = transaction;
    this.activity = activity;
  }

  /** A large text waits for its turn, so that has a time limit and can be cancelled. */
  List<ParsedStatement> parse(String sql) {
    pipeline.checkLength(session, sql);
    Function<String, List<ParsedStatement>> parser = pipeline.parser(session);
    if (!SessionMemory.isLarge(sql)) {
      return parser.apply(sql);
    }
    RunningStatement statement = begin();
    return statement.work(() -> memory.parse(sql, parser, statement.cancellation()));
  }

  /**
   * Finding the tables can wait for a catalog, so this too has a time limit and can be cancelled.
   */
  Analysis describe(ParsedStatement statement, List<DataType> declaredTypes) {
    RunningStatement describing = begin();
    return describing.work(
        () ->
            memory.describe(
                statement,
                describing.cancellation(),
                syntax -> pipeline.describe(session, syntax, declaredTypes)));
  }

  PreparedQuery prepareNative(NativeStatement text, List<DataType> declaredTypes) {
    if (!declaredTypes.isEmpty()) {
      throw new GatewayException(ErrorCode.FEATURE_NOT_SUPPORTED, "native SQL takes no parameters")
          .withHint(
              "Write the values into the text, or have the driver do so (pgjdbc: preferQueryMode=simple).");
    }
    RunningStatement statement = begin();
    return new PreparedQuery(
        text,
        List.of(),
        statement.work(() -> pipeline.describeNative(session, text, statement.cancellation())));
  }

  private RunningStatement begin() {
    session.refuseIfRevoked();
    RunningStatement statement =
        new RunningStatement(
            shared.timer(), session.endpoint().policy().timeoutMillis(settings.timeoutMillis()));
    running = statement;
    return statement;
  }

  /** A wait for approval lies between two runs, so it counts against no time limit. */
  Outcome execute(QueryPipeline.Request request) {
    while (true) {
      try {
        return runUnlessDraining(request);
      } catch (ApprovalNeeded needed) {
        session.tell(needed.notice());
        if (!settings.get(SettingCatalog.APPROVAL_WAIT).equals("on")) {
          throw needed.toError();
        }
        pipeline.approvals().await(needed.approval(), requireNonNull(running).cancellation());
      }
    }
  }

  /** A drain lets an open transaction go on to its end. */
  private Outcome runUnlessDraining(QueryPipeline.Request request) {
    shared.drain().add(this);
    try {
      if (!transaction.isOpen()) {
        shared.drain().refuseIfBegun();
      }
      return runOnce(request);
    } finally {
      releaseDrain();
    }
  }

  /** A drain waits for a transaction that has written. */
  void releaseDrain() {
    if (!transaction.hasWritten()) {
      shared.drain().remove(this);
    }
  }

  /** Commits a block for which the client sends no {@code COMMIT}. */
  void commit() {
    try {
      transaction.commit();
    } catch (RuntimeException e) {
      throw pipeline.failed(session, "COMMIT", e);
    } finally {
      releaseDrain();
    }
  }

  private Outcome runOnce(QueryPipeline.Request request) {
    refuseIfFailed(request.statement());
    activity.began(request.statement().sql());
    boolean hadWritten = transaction.hasWrittenForGood();
    RunningStatement statement = begin();
    Endpoint admittedBy = session.endpoint();
    Cancellation cancellation = statement.cancellation();
    Outcome outcome =
        statement.work(
            () ->
                memory.execute(
                    request, cancellation, () -> pipeline.execute(session, request, cancellation)));
    if (outcome instanceof Outcome.Rows rows) {
      SessionMemory.OpenResult room = roomFor(rows.stream(), request, cancellation);
      return new Outcome.Rows(
          rows.command(), new StoppableRows(rows.stream(), statement, room, admittedBy));
    }
    noteIdle();
    return outcome instanceof Outcome.Done done
        ? withNotices(done, !hadWritten && transaction.hasWrittenForGood())
        : outcome;
  }

  private SessionMemory.OpenResult roomFor(
      ResultStream rows, QueryPipeline.Request request, Cancellation cancellation) {
    try {
      return memory.open(request, rows.heldBytes());
    } catch (GatewayException noRoom) {
      cancellation.cancel(noRoom.getMessage());
      rows.close();
      throw noRoom;
    }
  }

  private Outcome withNotices(Outcome.Done done, boolean firstWriteInBlock) {
    List<String> notices = new ArrayList<>(done.notices());
    if (firstWriteInBlock) {
      notices.add(WRITE_IS_FINAL);
    }
    return new Outcome.Done(
        done.command(),
        done.rows(),
        settings.sendsNotices() ? notices : List.of(),
        done.counts(),
        done.insertId());
  }

  void refuseIfFailed(ParsedStatement statement) {
    if (transaction.state() == TransactionState.FAILED && !endsFailure(statement)) {
      throw new GatewayException(
          ErrorCode.IN_FAILED_TRANSACTION,
          "current transaction is aborted, commands ignored until end of transaction block");
    }
  }

  private boolean endsFailure(ParsedStatement statement) {
    try {
      return !(statement instanceof NativeStatement)
          && SessionCommands.endsFailure(describe(statement, List.of()).statement());
    } catch (GatewayException invalid) {
      return false;
    }
  }

  void noteIdle() {
    activity.ended(session.caller(), transaction.state());
  }

  void cancel() {
    RunningStatement statement = running;
    if (statement != null) {
      statement.cancellation().cancel("canceling statement due to user request");
    }
  }

  void close() {
    cancel();
    shared.drain().remove(this);
  }

  /** Of several open results, a cancel reaches the one that was last asked for rows. */
  private final class StoppableRows extends ForwardingStream {
    private final RunningStatement statement;

    private final SessionMemory.OpenResult room;
    private final Caller caller = session.caller();
    private final Endpoint admittedBy;
    private Endpoint checkedWith;

    StoppableRows(
        ResultStream rows,
        RunningStatement statement,
        SessionMemory.OpenResult room,
        Endpoint admittedBy) {
      super(rows);
      this.admittedBy = admittedBy;
      this.checkedWith = admittedBy;
      this.room = room;

      this.statement = statement;
      shared.drain().add(this);
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // a reload makes new endpoints
    public void checkAccess() {
      try {
        session.refuseIfRevoked();
        Endpoint newest = session.endpoint();
        if (newest != checkedWith) {
          newest.requireNoStricterThan(admittedBy, caller, session.groups());
          checkedWith = newest;
        }
      } catch (GatewayException e) {
        // So that the history does not take it for a result that its client had enough of.
        statement.cancellation().cancel(e.getMessage());
        throw e;
      }
    }

    @Override
    public boolean next() {
      checkAccess();
      running = statement;
      boolean more = statement.work(rows::next);
      if (more) {
        checkAccess();
        room.holds(ResultStream.bytes(rows.batch()));
      }
      return more;
    }

    @Override
    public void close() {

      room.close();
      noteIdle();
      shared.drain().remove(this);
      rows.close();
    }
  }
}
