package io.lakegate.server.session;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.access.Authenticator;
import io.lakegate.api.access.Identity;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.query.Caller;
import io.lakegate.api.result.ResultStream;
import io.lakegate.api.session.Backend;
import io.lakegate.api.session.Notice;
import io.lakegate.api.session.Outcome;
import io.lakegate.api.session.ParsedStatement;
import io.lakegate.api.session.PreparedQuery;
import io.lakegate.api.session.QuerySession;
import io.lakegate.api.session.TransactionState;
import io.lakegate.api.table.TableResolver;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.engine.remote.NativeSession;
import io.lakegate.server.approval.ApprovalNeeded;
import io.lakegate.server.catalog.CatalogUser;
import io.lakegate.server.pipeline.Client;
import io.lakegate.server.pipeline.Endpoint;
import io.lakegate.server.pipeline.NativeStatement;
import io.lakegate.server.pipeline.QueryPipeline;
import io.lakegate.sql.Analysis;
import io.lakegate.sql.AnalysisContext;
import io.lakegate.sql.Statement;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/** Holds a client's state between statements, and sends each statement down the pipeline. */
sealed class GatewaySession implements QuerySession, Client permits MysqlGatewaySession {
  static final String WRITE_IS_FINAL =
      "this write has committed; ending the transaction with ROLLBACK will not undo it";

  private final Identity identity;
  private final Authenticator authenticator;
  private final String protocol;
  private final Settings settings;
  private final SessionService.Shared shared;
  private final QueryPipeline pipeline;
  private final Transaction transaction;
  private final SessionCommands commands;
  private final String version;
  private final Backends.Entry activity;
  private final @Nullable NativeSession nativeSession;
  private volatile Endpoint endpoint;
  private volatile @Nullable RunningStatement running;
  private volatile @Nullable Consumer<Notice> noticeListener;

  GatewaySession(Admission admission) {
    this.identity = admission.identity();
    this.authenticator = admission.authenticator();
    this.endpoint = admission.endpoint();
    this.nativeSession = endpoint.openNativeSession();
    this.protocol = admission.protocol();
    this.settings = admission.settings();
    this.shared = admission.shared();
    this.pipeline = shared.pipeline();
    this.transaction = new Transaction(settings);
    this.commands = new SessionCommands(settings, transaction, shared.allocator(), shared.clock());
    this.activity = admission.backends().entry(caller());
    this.version =
        "PostgreSQL " + SettingCatalog.POSTGRES_VERSION + " (Lakegate " + shared.release() + ")";
  }

  @Override
  public List<ParsedStatement> parse(String sql) {
    return pipeline.parse(this, sql);
  }

  @Override
  public PreparedQuery prepare(ParsedStatement statement, List<DataType> declaredTypes) {
    refuseIfRevoked();
    refuseIfFailed(statement);
    if (statement instanceof NativeStatement text) {
      return prepareNative(text, declaredTypes);
    }
    Analysis analysis = pipeline.describe(this, statement, declaredTypes);
    return new PreparedQuery(statement, analysis.parameterTypes(), columns(analysis));
  }

  List<Column> columns(Analysis analysis) {
    return analysis.statement() instanceof Statement.Show show
        ? commands.columns(show)
        : QueryPipeline.resultColumns(analysis);
  }

  private PreparedQuery prepareNative(NativeStatement text, List<DataType> declaredTypes) {
    if (!declaredTypes.isEmpty()) {
      throw new GatewayException(ErrorCode.FEATURE_NOT_SUPPORTED, "native SQL takes no parameters")
          .withHint(
              "Write the values into the text, or have the driver do so (pgjdbc: preferQueryMode=simple).");
    }
    RunningStatement statement = begin();
    return new PreparedQuery(
        text,
        List.of(),
        statement.work(() -> pipeline.describeNative(this, text, statement.cancellation())));
  }

  /** Also takes up a reloaded endpoint: first, so that a removed user never meets it unguarded. */
  final void refuseIfRevoked() {
    Endpoint newest = shared.endpoints().byName().get(endpoint.name());
    if (newest == null || !newest.canReplace(endpoint, identity)) {
      throw new GatewayException(
              ErrorCode.SESSION_REVOKED,
              "terminating connection because its endpoint has been changed or removed")
          .withHint("Connect again.");
    }
    endpoint = newest;
    if (!authenticator.isCurrent(identity)) {
      throw new GatewayException(
              ErrorCode.SESSION_REVOKED,
              "terminating connection because the user's credentials or rights have changed")
          .withHint("Connect again.");
    }
  }

  private RunningStatement begin() {
    refuseIfRevoked();
    RunningStatement statement =
        new RunningStatement(
            shared.timer(), endpoint.policy().timeoutMillis(settings.timeoutMillis()));
    running = statement;
    return statement;
  }

  @Override
  public Outcome execute(PreparedQuery query, List<@Nullable Object> parameters) {
    return execute(
        new QueryPipeline.Request(
            query.statement(), query.parameterTypes(), parameters, query.columns()));
  }

  @Override
  public Outcome execute(ParsedStatement statement) {
    return execute(new QueryPipeline.Request(statement, List.of(), List.of(), null));
  }

  /** A wait for approval lies between two runs, so it counts against no time limit. */
  final Outcome execute(QueryPipeline.Request request) {
    while (true) {
      try {
        return runUnlessDraining(request);
      } catch (ApprovalNeeded needed) {
        tell(needed.notice());
        if (!settings.get(SettingCatalog.APPROVAL_WAIT).equals("on")) {
          throw needed.toError();
        }
        pipeline.approvals().await(needed.approval(), requireNonNull(running).cancellation());
      }
    }
  }

  /** A client whose {@code COMMIT} was refused would send again the writes that it has made. */
  private Outcome runUnlessDraining(QueryPipeline.Request request) {
    shared.drain().add(this);
    try {
      if (!transaction.isOpen()) {
        shared.drain().refuseIfBegun();
      }
      return runOnce(request);
    } finally {
      if (!transaction.hasWritten()) {
        shared.drain().remove(this);
      }
    }
  }

  private Outcome runOnce(QueryPipeline.Request request) {
    refuseIfFailed(request.statement());
    activity.began(request.statement().sql());
    boolean hadWritten = transaction.hasWritten();
    RunningStatement statement = begin();
    Outcome outcome =
        statement.work(() -> pipeline.execute(this, request, statement.cancellation()));
    if (outcome instanceof Outcome.Rows rows) {
      return new Outcome.Rows(rows.command(), new StoppableRows(rows.stream(), statement));
    }
    noteIdle();
    return outcome instanceof Outcome.Done done
        ? withNotices(done, !hadWritten && transaction.hasWritten())
        : outcome;
  }

  private Outcome withNotices(Outcome.Done done, boolean firstWriteInBlock) {
    List<String> notices = new ArrayList<>(done.notices());
    if (firstWriteInBlock) {
      notices.add(WRITE_IS_FINAL);
    }
    return new Outcome.Done(
        done.command(), done.rows(), settings.sendsNotices() ? notices : List.of());
  }

  private void refuseIfFailed(ParsedStatement statement) {
    if (transaction.state() == TransactionState.FAILED && !endsFailure(statement)) {
      throw new GatewayException(
          ErrorCode.IN_FAILED_TRANSACTION,
          "current transaction is aborted, commands ignored until end of transaction block");
    }
  }

  private boolean endsFailure(ParsedStatement statement) {
    try {
      return !(statement instanceof NativeStatement)
          && SessionCommands.endsFailure(pipeline.describe(this, statement, List.of()).statement());
    } catch (GatewayException invalid) {
      return false;
    }
  }

  @Override
  public void onNotice(Consumer<Notice> listener) {
    noticeListener = listener;
  }

  @Override
  public boolean tell(Notice notice) {
    Consumer<Notice> listener = noticeListener;
    if (listener != null) {
      listener.accept(notice);
    }
    return listener != null;
  }

  @Override
  public void attach(Backend backend) {
    activity.attach(backend);
  }

  private void noteIdle() {
    activity.ended(caller(), transaction.state());
  }

  @Override
  public void cancel() {
    RunningStatement statement = running;
    if (statement != null) {
      statement.cancellation().cancel("canceling statement due to user request");
    }
  }

  @Override
  public void statementFailed() {
    transaction.fail();
    noteIdle();
  }

  @Override
  public TransactionState transactionState() {
    return transaction.state();
  }

  @Override
  public ZoneId timeZone() {
    return settings.timeZone();
  }

  @Override
  public Map<String, String> reportedSettings() {
    return settings.reported();
  }

  @Override
  public void close() {
    cancel();
    shared.drain().remove(this);
    activity.close();
    if (nativeSession != null) {
      nativeSession.close();
    }
  }

  @Override
  public Caller caller() {
    return new Caller(
        identity.user(), endpoint.name(), protocol, settings.get(SettingCatalog.APPLICATION_NAME));
  }

  @Override
  public Identity identity() {
    return identity;
  }

  @Override
  public boolean isAdmin() {
    return identity.isAdmin();
  }

  @Override
  public List<String> groups() {
    return identity.groups();
  }

  @Override
  public NativeSession nativeSession() {
    return requireNonNull(nativeSession);
  }

  @Override
  public Endpoint endpoint() {
    return endpoint;
  }

  @Override
  public AnalysisContext analysisContext(TableResolver tables, Instant statementStart) {
    return analysisContext(tables, transaction.now(statementStart), settings::find, version);
  }

  final AnalysisContext analysisContext(
      TableResolver tables,
      Instant now,
      Function<String, Optional<String>> lookUp,
      String versionText) {
    return new AnalysisContext(
        tables,
        identity.user(),
        endpoint.name(),
        endpoint.catalog(),
        settings.searchPath(),
        settings.timeZone(),
        now.truncatedTo(ChronoUnit.MICROS),
        lookUp,
        versionText);
  }

  @Override
  public CatalogUser catalogUser() {
    return CatalogUsers.of(identity, endpoint, caller(), settings, activity);
  }

  @Override
  public Map<String, String> settings() {
    Map<String, String> values = new HashMap<>(settings.state().session());
    values.putAll(settings.state().local());
    values.remove(SettingCatalog.APPROVAL_WAIT);
    values.remove(SettingCatalog.CACHE);
    return values;
  }

  @Override
  public @Nullable String pinnedEngine() {
    String engine = settings.get(SettingCatalog.ENGINE);
    return engine.isEmpty() ? null : engine;
  }

  @Override
  public boolean usesCache() {
    return settings.get(SettingCatalog.CACHE).equals("on");
  }

  @Override
  public boolean isReadOnly() {
    return settings.readOnly();
  }

  @Override
  public Outcome run(Statement.SessionCommand command) {
    return commands.run(command);
  }

  @Override
  public void wrote() {
    transaction.wrote();
  }

  final Transaction transaction() {
    return transaction;
  }

  final SessionCommands commands() {
    return commands;
  }

  /** Of several open results, a cancel reaches the one that was last asked for rows. */
  private final class StoppableRows implements ResultStream {
    private final ResultStream rows;
    private final RunningStatement statement;

    StoppableRows(ResultStream rows, RunningStatement statement) {
      this.rows = rows;
      this.statement = statement;
      shared.drain().add(this);
    }

    @Override
    public List<Column> columns() {
      return rows.columns();
    }

    @Override
    public boolean next() {
      refuseIfRevoked();
      running = statement;
      return statement.work(rows::next);
    }

    @Override
    public VectorSchemaRoot batch() {
      return rows.batch();
    }

    @Override
    public void close() {
      noteIdle();
      shared.drain().remove(this);
      rows.close();
    }
  }
}
