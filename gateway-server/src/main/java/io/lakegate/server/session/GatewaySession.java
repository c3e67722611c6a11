package io.lakegate.server.session;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.access.Authenticator;
import io.lakegate.api.access.Identity;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.query.Caller;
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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A client's state between statements, as its protocol and the pipeline see it. */
sealed class GatewaySession implements QuerySession, Client permits MysqlGatewaySession {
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
  private final StatementRunner runner;
  private final @Nullable NativeSession nativeSession;
  private volatile Endpoint endpoint;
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
    this.runner = new StatementRunner(this, admission, transaction, activity);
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
    runner.refuseIfFailed(statement);
    if (statement instanceof NativeStatement text) {
      return runner.prepareNative(text, declaredTypes);
    }
    Analysis analysis = runner.describe(statement, declaredTypes);
    return new PreparedQuery(statement, analysis.parameterTypes(), columns(analysis));
  }

  List<Column> columns(Analysis analysis) {
    return analysis.statement() instanceof Statement.Show show
        ? commands.columns(show)
        : QueryPipeline.resultColumns(analysis);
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
}
