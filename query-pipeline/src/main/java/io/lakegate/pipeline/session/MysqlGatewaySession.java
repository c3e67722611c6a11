package io.lakegate.pipeline.session;

import io.lakegate.api.access.Identity;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.MysqlService;
import io.lakegate.api.session.MysqlSession;
import io.lakegate.api.session.Outcome;
import io.lakegate.api.session.ParsedStatement;
import io.lakegate.api.session.PreparedQuery;
import io.lakegate.api.table.TableResolver;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.pipeline.QueryPipeline;
import io.lakegate.pipeline.catalog.CatalogView;
import io.lakegate.pipeline.catalog.MysqlFacts;
import io.lakegate.pipeline.catalog.MysqlSchema;
import io.lakegate.pipeline.catalog.SystemSchemas;
import io.lakegate.pipeline.endpoint.ClientTransaction;
import io.lakegate.pipeline.statement.LiteralRows;
import io.lakegate.sql.Analysis;
import io.lakegate.sql.AnalysisContext;
import io.lakegate.sql.Statement;
import io.lakegate.sql.analyzer.SqlAnalyzer;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A session with MySQL's dialect, variables, transaction rules and {@code SHOW} statements. */
final class MysqlGatewaySession extends GatewaySession implements MysqlSession {
  private final MysqlService.Link link;
  private final MysqlSessions server;
  private final Settings settings;
  private final SessionService.Shared shared;
  private final MysqlVariables variables;
  private final MysqlTransaction transaction;
  private final MysqlDiagnostics diagnostics = new MysqlDiagnostics();

  // Read by other sessions, for the process list.
  private volatile @Nullable String database;
  private volatile Activity activity;

  /** The statement that is running. */
  private QueryPipeline.@Nullable Request running;

  /** {@code sql} is null while the session is idle. */
  private record Activity(@Nullable String sql, Instant since) {}

  /** One statement of a script. If it is prepared, its names keep the database of that time. */
  private record Pinned(MysqlScript script, int index, @Nullable String database)
      implements ParsedStatement {
    ParsedStatement statement() {
      return script.statement(index);
    }

    @Override
    public String sql() {
      return statement().sql();
    }

    @Override
    public long weight() {
      return statement().weight();
    }
  }

  MysqlGatewaySession(Admission admission, MysqlService.Link link, MysqlSessions server) {
    super(admission);
    this.link = link;
    this.server = server;
    this.settings = admission.settings();
    this.shared = admission.shared();
    this.variables = new MysqlVariables(server.variables(), settings);
    this.transaction = new MysqlTransaction(block(), settings, commands(), variables);
    this.activity = new Activity(null, shared.clock().instant());
    onNotice(notice -> diagnostics.warn(notice.message()));
  }

  @Override
  public List<ParsedStatement> parse(String sql) {
    MysqlScript script = new MysqlScript(() -> super.parse(sql), variables.sqlModes());
    return IntStream.range(0, script.size())
        .<ParsedStatement>mapToObj(index -> new Pinned(script, index, database))
        .toList();
  }

  @Override
  public Set<String> sqlModes() {
    return Set.copyOf(variables.sqlModes());
  }

  @Override
  public PreparedQuery prepare(ParsedStatement statement, List<DataType> declaredTypes) {
    Pinned pinned = (Pinned) statement;
    PreparedQuery query = within(pinned, () -> super.prepare(pinned.statement(), declaredTypes));
    return new PreparedQuery(pinned, query.parameterTypes(), query.columns());
  }

  @Override
  List<Column> columns(Analysis analysis) {
    if (analysis.statement() instanceof Statement.ShowListing show) {
      return MysqlDiagnostics.answers(show)
          ? MysqlDiagnostics.columns(show)
          : super.prepare(listing(show), List.of()).columns();
    }
    return super.columns(analysis);
  }

  @Override
  public Outcome execute(PreparedQuery query, List<@Nullable Object> parameters) {
    Pinned pinned = (Pinned) query.statement();
    return within(pinned, () -> execute(pinned.statement(), query.parameterTypes(), parameters));
  }

  @Override
  public Outcome execute(ParsedStatement statement) {
    Pinned pinned = (Pinned) statement;
    pinned.script().follow(variables.sqlModes());
    return execute(pinned.statement(), List.of(), List.of());
  }

  private Outcome execute(
      ParsedStatement statement, List<DataType> types, List<@Nullable Object> parameters) {
    diagnostics.statementBegins();
    activity = new Activity(statement.sql(), shared.clock().instant());
    boolean usesNextModes = transaction.hasNextModes() && touchesLake(statement, types);
    OptionalLong limit = variables.selectLimit();
    Outcome outcome;
    try {
      ParsedStatement limited =
          limit.isPresent()
              ? LargeStatement.map(statement, tree -> SqlAnalyzer.limited(tree, limit.getAsLong()))
              : statement;
      running = new QueryPipeline.Request(limited, types, parameters, null);
      outcome = execute(running);
    } catch (GatewayException e) {
      transaction.failed(e);
      throw e;
    } finally {
      running = null;
      if (usesNextModes) {
        transaction.queryEnded();
      }
    }
    if (outcome instanceof Outcome.Done done) {
      done.notices().forEach(diagnostics::warn);
    }
    return outcome;
  }

  /** Drivers read variables between an application's statements, which begins no transaction. */
  private boolean touchesLake(ParsedStatement statement, List<DataType> types) {
    Statement bound = describe(statement, types).statement();
    return !(bound instanceof Statement.SessionCommand || bound instanceof Statement.CatalogQuery);
  }

  private <T> T within(Pinned pinned, Supplier<T> work) {
    if (Objects.equals(pinned.database(), database)) {
      return work.get();
    }
    searchIn(pinned.database());
    try {
      return work.get();
    } finally {
      searchIn(database);
    }
  }

  private void searchIn(@Nullable String schema) {
    settings.set(
        SettingCatalog.SEARCH_PATH, schema == null ? "" : SearchPath.format(List.of(schema)));
  }

  @Override
  public Outcome run(Statement.SessionCommand command) {
    if (command instanceof Statement.ShowListing show) {
      return MysqlDiagnostics.answers(show)
          ? new Outcome.Rows(
              "SHOW",
              new LiteralRows(
                  shared.allocator(), MysqlDiagnostics.columns(show), diagnostics.show(show)))
          : super.execute(listing(show));
    } else if (command instanceof Statement.SetVariables set) {
      set(set.variables());
    } else if (command instanceof Statement.SelectInto into) {
      QueryPipeline.Request request = Objects.requireNonNull(running);
      ParsedStatement query = LargeStatement.map(request.statement(), SqlAnalyzer::assignedValues);
      Outcome row =
          execute(
              new QueryPipeline.Request(
                  query, request.parameterTypes(), request.parameters(), null));
      set(SelectedVariables.of(into, ((Outcome.Rows) row).stream(), diagnostics::warn));
    } else if (command instanceof Statement.LockTables lock) {
      CatalogView catalogs = shared.pipeline().catalogs(this);
      lock.names()
          .forEach(
              name ->
                  MysqlListing.requireTable(
                      name.size() > 1 ? name.get(name.size() - 2) : database,
                      name.get(name.size() - 1),
                      catalogs));
      transaction.lock();
    } else if (command instanceof Statement.UnlockTables) {
      transaction.unlock();
    } else if (command instanceof Statement.Use use) {
      use(use.schema());
    } else if (command instanceof Statement.Kill kill) {
      server.kill(identity(), kill);
    } else if (!(command instanceof Statement.NothingToDrop)) {
      transaction.run(command);
    }
    return Outcome.Done.of("SET");
  }

  private void set(List<Statement.Variable> changes) {
    boolean wasAutocommit = variables.autocommit();
    variables.set(changes, diagnostics::warn);
    if (variables.autocommit() && !wasAutocommit) {
      transaction.commit();
    }
  }

  private ParsedStatement listing(Statement.ShowListing show) {
    String current = settings.searchPath().stream().findFirst().orElse(null);
    return super.parse(
            new MysqlListing(
                    show, current, variables.backslashEscapes(), shared.pipeline().catalogs(this))
                .sql())
        .get(0);
  }

  @Override
  public void use(String name) {
    refuseIfRevoked();
    String found = MysqlListing.existing(name, shared.pipeline().catalogs(this));
    searchIn(found);
    database = found;
  }

  @Override
  public void reset() {
    transaction.reset();
    variables.reset();
    numbers().reset();
    searchIn(database);
    diagnostics.statementBegins();
  }

  @Override
  public Status status() {
    return new Status(variables.autocommit(), variables.backslashEscapes(), diagnostics.count());
  }

  @Override
  public void failed(int number, String message) {
    diagnostics.fail(number, message);
  }

  @Override
  public void answered() {
    activity = new Activity(null, shared.clock().instant());
  }

  /** In MySQL, {@code NOW()} is the statement's start even inside a transaction. */
  @Override
  public AnalysisContext analysisContext(TableResolver tables, Instant statementStart) {
    return analysisContext(tables, statementStart, this::variable, server.serverVersion());
  }

  private Optional<String> variable(String name) {
    return switch (name) {
      case "pseudo_thread_id" -> Optional.of(String.valueOf(link.id()));
      case "warning_count", "error_count" ->
          Optional.of(String.valueOf(diagnostics.previousCount(name.equals("error_count"))));
      case "last_insert_id", "identity" -> Optional.of(Long.toString(numbers().lastInsertId()));
      default -> variables.find(name);
    };
  }

  @Override
  public SystemSchemas systemSchemas() {
    return new MysqlSchema(
        new MysqlFacts(variables::shown, server::status, () -> server.connections(identity())));
  }

  /** An approval holds only for the variables under which its statement was read. */
  @Override
  public Map<String, String> settings() {
    Map<String, String> all = new HashMap<>(super.settings());
    all.putAll(variables.affectingStatements());
    return all;
  }

  @Override
  public boolean isReadOnly() {
    return transaction.isReadOnly();
  }

  @Override
  public void wrote() {
    transaction.beginUnlessAutocommit();
    super.wrote();
  }

  @Override
  public ClientTransaction transaction() {
    return transaction;
  }

  boolean isBusy() {
    return activity.sql() != null;
  }

  MysqlService.Link link() {
    return link;
  }

  /** A statement's text may hold values that a mask hides, so only its own user gets it. */
  MysqlFacts.Connection activity(Identity asker) {
    Activity now = activity;
    long seconds = Duration.between(now.since(), shared.clock().instant()).toSeconds();
    return new MysqlFacts.Connection(
        link.id(),
        identity().user(),
        link.address(),
        database,
        seconds,
        now.sql() != null,
        asker.user().equals(identity().user()) ? now.sql() : null);
  }

  @Override
  public void close() {
    server.closed(link.id());
    super.close();
  }
}
