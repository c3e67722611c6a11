package io.lakegate.pipeline.session;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.access.Authenticator;
import io.lakegate.api.access.Identity;
import io.lakegate.api.access.Lease;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.query.Caller;
import io.lakegate.api.session.Backend;
import io.lakegate.api.session.ClientDialect;
import io.lakegate.api.session.Notice;
import io.lakegate.api.session.Outcome;
import io.lakegate.api.session.ParsedStatement;
import io.lakegate.api.session.PreparedQuery;
import io.lakegate.api.session.QuerySession;
import io.lakegate.api.session.TransactionState;
import io.lakegate.api.session.Uploader;
import io.lakegate.api.table.TableResolver;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.engine.NativeSession;
import io.lakegate.pipeline.NativeStatement;
import io.lakegate.pipeline.QueryPipeline;
import io.lakegate.pipeline.catalog.CatalogUser;
import io.lakegate.pipeline.catalog.PostgresSchemas;
import io.lakegate.pipeline.catalog.SystemSchemas;
import io.lakegate.pipeline.counter.SessionNumbers;
import io.lakegate.pipeline.endpoint.Client;
import io.lakegate.pipeline.endpoint.ClientTransaction;
import io.lakegate.pipeline.endpoint.Endpoint;
import io.lakegate.pipeline.endpoint.Gate;
import io.lakegate.sql.Analysis;
import io.lakegate.sql.AnalysisContext;
import io.lakegate.sql.Statement;
import io.lakegate.sql.verbatim.NativeEffects;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A client's state between statements, as its protocol and the pipeline see it. */
sealed class GatewaySession implements QuerySession, Client
    permits MysqlGatewaySession, TrinoGatewaySession {
  private final SessionNumbers numbers = new SessionNumbers();
  private final Identity identity;
  private final Authenticator authenticator;
  private final String protocol;
  private final ClientDialect dialect;
  private final Settings settings;
  private final SessionService.Shared shared;

  private final Transaction transaction;
  private final SessionCommands commands;
  private final String version;
  private final Backends.Entry activity;
  private final SessionMemory memory;
  private final StatementRunner runner;
  private final @Nullable NativeSession nativeSession;
  private final NativeEffects nativeEffects;
  private volatile Endpoint endpoint;
  private volatile boolean checked;
  private volatile @Nullable Gate gate;
  private volatile @Nullable Consumer<Notice> noticeListener;
  private volatile @Nullable Uploader uploader;

  GatewaySession(Admission admission) {
    this.identity = admission.identity();
    this.authenticator = admission.authenticator();
    this.endpoint = admission.endpoint();
    this.nativeSession = endpoint.openNativeSession();
    this.nativeEffects = new NativeEffects(endpoint.pool().get(0).engine().dialect());
    this.protocol = admission.protocol();
    this.dialect = admission.dialect();
    this.settings = admission.settings();
    this.shared = admission.shared();

    this.transaction =
        new Transaction(
            settings, shared.pipeline().newSession(), shared.pipeline()::storeAuditTrail);
    this.commands = new SessionCommands(settings, transaction, shared.allocator(), shared.clock());
    this.activity = admission.backends().entry(caller());
    this.memory = new SessionMemory(admission.memory(), identity.user(), shared.timer());
    this.runner = new StatementRunner(this, admission, transaction, activity, memory);
    this.version =
        "PostgreSQL " + SettingCatalog.POSTGRES_VERSION + " (Lakegate " + shared.release() + ")";
  }

  @Override
  public List<ParsedStatement> parse(String sql) {
    return runner.parse(sql);
  }

  @Override
  public <T> T withSyntax(ParsedStatement statement, Function<ParsedStatement, T> step) {
    return memory.analyze(statement, step);
  }

  @Override
  public Lease receive(long bytes) {
    return memory.receive(bytes);
  }

  @Override
  public Lease keep(Object kept, long bytes) {
    return memory.keep(kept, bytes);
  }

  @Override
  public PreparedQuery prepare(ParsedStatement statement, List<DataType> declaredTypes) {
    refuseIfRevoked();
    runner.refuseIfFailed(statement);
    if (statement instanceof NativeStatement text) {
      return runner.prepareNative(text, declaredTypes);
    }
    Analysis analysis = describe(statement, declaredTypes);
    return new PreparedQuery(statement, analysis.parameterTypes(), columns(analysis));
  }

  final Analysis describe(ParsedStatement statement, List<DataType> declaredTypes) {
    return runner.describe(statement, declaredTypes);
  }

  List<Column> columns(Analysis analysis) {
    return analysis.statement() instanceof Statement.Show show
        ? commands.columns(show)
        : shared.pipeline().resultColumns(analysis);
  }

  /**
   * Also takes up a reloaded endpoint. Every change of users, guards or rules makes new endpoints,
   * so the same one needs no second look.
   */
  @SuppressWarnings("ReferenceEquality")
  final void refuseIfRevoked() {
    Endpoint newest = shared.endpoints().byName().get(endpoint.name());
    if (checked && newest == endpoint) {
      return;
    } else if (newest == null || !newest.canReplace(endpoint, identity)) {
      throw new GatewayException(
              ErrorCode.SESSION_REVOKED,
              "terminating connection because its endpoint has been changed or removed")
          .withHint("Connect again.");
    }
    if (!authenticator.isCurrent(identity)) {
      throw new GatewayException(
              ErrorCode.SESSION_REVOKED,
              "terminating connection because the user's credentials or rights have changed")
          .withHint("Connect again.");
    }
    authenticator.requireKnownGroups(identity, newest.deniedGroups());
    endpoint = newest;
    checked = true;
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

  final Outcome execute(QueryPipeline.Request request) {
    return runner.execute(request);
  }

  @Override
  public void onNotice(Consumer<Notice> listener) {
    noticeListener = listener;
  }

  @Override
  public void onUpload(@Nullable Uploader newUploader) {
    uploader = newUploader;
  }

  @Override
  public Optional<Uploader> uploader() {
    return Optional.ofNullable(uploader);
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

  @Override
  public void cancel() {
    runner.cancel();
  }

  @Override
  public void statementFailed() {
    transaction.fail();
    runner.noteIdle();
    runner.releaseDrain();
  }

  @Override
  public void beginImplicitTransaction() {
    if (!transaction.isOpen()) {
      shared.drain().refuseIfBegun();
      transaction.beginImplicit(shared.clock().instant());
    }
  }

  @Override
  public void endImplicitTransaction() {
    if (transaction.isImplicit()) {
      runner.commit();
    }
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
    runner.close();
    transaction.lake().close();
    memory.close();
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
  public ClientDialect dialect() {
    return dialect;
  }

  @Override
  public SystemSchemas systemSchemas() {
    return new PostgresSchemas();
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

  final void standBehind(Gate front) {
    gate = front;
  }

  @Override
  public @Nullable Gate gate() {
    return gate;
  }

  @Override
  public NativeSession nativeSession() {
    return requireNonNull(nativeSession);
  }

  @Override
  public NativeEffects nativeEffects() {
    return nativeEffects;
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
  public SessionNumbers numbers() {
    return numbers;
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
    transaction.wroteForGood();
  }

  @Override
  public ClientTransaction transaction() {
    return transaction;
  }

  final Transaction block() {
    return transaction;
  }

  final SessionCommands commands() {
    return commands;
  }
}
