package io.lakegate.server.pipeline;

import io.lakegate.agent.MaintenanceAgent;
import io.lakegate.agent.procedure.Procedures;
import io.lakegate.agent.work.RunningQueries;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.engine.EngineQuery;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.query.QueryEvent;
import io.lakegate.api.query.QueryFacts;
import io.lakegate.api.result.ResultStream;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.api.session.Outcome;
import io.lakegate.api.session.ParsedStatement;
import io.lakegate.api.table.TableName;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.engine.Engine;
import io.lakegate.engine.remote.RemoteEngine;
import io.lakegate.lake.Lakehouse;
import io.lakegate.routing.RoutePlan;
import io.lakegate.routing.Rule;
import io.lakegate.server.approval.Approvals;
import io.lakegate.server.cache.ResultCache;
import io.lakegate.server.cache.StatementCache;
import io.lakegate.server.catalog.CatalogView;
import io.lakegate.server.catalog.PgCatalog;
import io.lakegate.server.privacy.DataGuards;
import io.lakegate.server.privacy.Discretion;
import io.lakegate.server.privacy.GuardedLake;
import io.lakegate.server.system.SystemTables;
import io.lakegate.sql.Analysis;
import io.lakegate.sql.AnalysisContext;
import io.lakegate.sql.SqlAnalyzer;
import io.lakegate.sql.Statement;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/**
 * The path of every statement: analyze, authorize, plan scans, route, admit, render, execute,
 * stream, event. This class makes each of those calls, and no stage calls another. Thread-safe.
 */
public final class QueryPipeline {
  /** The key of a statement's id in the log's diagnostic context. */
  public static final String LOG_KEY = "queryId";

  private final ActiveQueries active = new ActiveQueries();
  private final SqlAnalyzer analyzer;
  private final StatementCache statements;
  private final Lakehouse lakehouse;
  private final DataGuards dataGuards;
  private final SystemTables systemTables;
  private final PgCatalog pgCatalog;
  private final RunningQueries running;
  private final ProcedureCalls calls;
  private final Oversight oversight;
  private final ResultCache cache;
  private final Consumer<QueryEvent> events;
  private final BufferAllocator allocator;
  private final Clock clock;

  /**
   * A statement to run.
   *
   * @param described the columns that the client has been told to expect, if it has asked
   */
  public record Request(
      ParsedStatement statement,
      List<DataType> parameterTypes,
      List<@Nullable Object> parameters,
      @Nullable List<Column> described) {}

  public QueryPipeline(
      SqlAnalyzer analyzer,
      Lakehouse lakehouse,
      DataGuards dataGuards,
      SystemTables systemTables,
      PgCatalog pgCatalog,
      MaintenanceAgent agent,
      Oversight oversight,
      ResultCache cache,
      Consumer<QueryEvent> events,
      BufferAllocator allocator,
      Clock clock) {
    this.analyzer = analyzer;
    this.statements = new StatementCache(analyzer);
    this.lakehouse = lakehouse;
    this.dataGuards = dataGuards;
    this.systemTables = systemTables;
    this.pgCatalog = pgCatalog;
    this.running = agent.queries();
    this.calls = new ProcedureCalls(agent.procedures(), analyzer, allocator);
    this.oversight = oversight;
    this.cache = cache;
    this.events = events.andThen(event -> active.remove(event.id()));
    this.allocator = allocator;
    this.clock = clock;
  }

  public Approvals approvals() {
    return oversight.approvals();
  }

  public List<ParsedStatement> parse(Client client, String sql) {
    if (client.endpoint().policy().nativeSql() && !isForGateway(client, sql)) {
      analyzer.checkLength(sql);
      return List.of(NativeStatement.of(sql));
    }
    try {
      return switch (client.caller().protocol()) {
        case "postgres" -> statements.parse(sql);
        case "flight" -> analyzer.parseWithQuestionMarks(sql);
        default -> client.parseWith(analyzer, sql);
      };
    } catch (RuntimeException e) {
      throw record(client, sql).fail(e);
    }
  }

  private boolean isForGateway(Client client, String sql) {
    AnalysisContext context = client.analysisContext(tables(client), clock.instant());
    try {
      return client.parseWith(analyzer, sql).stream()
          .map(statement -> analyzer.describe(statement, context, List.of()))
          .allMatch(
              analysis ->
                  NativeSql.isForGateway(
                      analysis, name -> context.settings().apply(name).isPresent()));
    } catch (GatewayException notPostgres) {
      return false;
    }
  }

  /** Asks the engine for the columns, and runs nothing. */
  public List<Column> describeNative(
      Client client, NativeStatement statement, Cancellation cancellation) {
    QueryRecord record = record(client, statement.sql());
    try {
      return NativeSql.describe(client, statement, cancellation, record);
    } catch (RuntimeException e) {
      throw record.fail(e);
    }
  }

  /** Resolves names and types, and runs nothing. */
  public Analysis describe(Client client, ParsedStatement statement, List<DataType> declaredTypes) {
    try {
      return analyzer.describe(
          statement, client.analysisContext(tables(client), clock.instant()), declaredTypes);
    } catch (RuntimeException e) {
      throw record(client, statement.sql()).fail(e);
    }
  }

  /** The columns of any statement's result but that of {@code SHOW}, which the session names. */
  public static List<Column> resultColumns(Analysis analysis) {
    if (analysis.statement() instanceof Statement.Call call) {
      return EngineCalls.handles(call) ? List.of() : Procedures.columns(call.procedure());
    }
    return analysis.statement() instanceof Statement.ExplainRoute
        ? RouteExplanation.COLUMNS
        : analysis.facts().columns();
  }

  public Outcome execute(Client client, Request request, Cancellation cancellation) {
    QueryRecord record = record(client, request.statement().sql());
    active.add(record, cancellation);
    boolean streaming = false;
    MDC.put(LOG_KEY, record.id());
    try {
      Outcome outcome =
          request.statement() instanceof NativeStatement statement
              ? runNative(client, statement, request, cancellation, record)
              : run(client, request, cancellation, record);
      streaming = outcome instanceof Outcome.Rows && record.hasEngine();
      return outcome;
    } catch (RuntimeException e) {
      throw record.fail(e);
    } finally {
      MDC.remove(LOG_KEY);
      if (!streaming) {
        active.remove(record.id());
      }
    }
  }

  public ActiveQueries active() {
    return active;
  }

  /** Reads the {@code where} argument of a procedure that an admin calls with no session. */
  public ScanFilter condition(TableName table, String sql) {
    AnalysisContext context =
        new AnalysisContext(
            lakehouse.view(),
            "",
            table.catalog(),
            table.catalog(),
            List.of(table.schema()),
            ZoneOffset.UTC,
            clock.instant(),
            name -> Optional.empty(),
            "");
    return calls.filter(context, table, sql);
  }

  private static Outcome runNative(
      Client client,
      NativeStatement statement,
      Request request,
      Cancellation cancellation,
      QueryRecord record) {
    Outcome outcome = NativeSql.run(client, statement, cancellation, record);
    if (outcome instanceof Outcome.Rows rows) {
      try {
        DescribedColumns.require(request.described(), rows.stream().columns());
      } catch (GatewayException e) {
        record.fail(e);
        rows.stream().close();
        throw e;
      }
    }
    return outcome;
  }

  private Outcome run(
      Client client, Request request, Cancellation cancellation, QueryRecord record) {
    StatementTables tables = tables(client, record.discretion().lake());
    Analysis analysis =
        statements.analyze(
            request.statement(),
            client.analysisContext(tables, record.startedAt()),
            request.parameterTypes(),
            request.parameters());
    Statement statement = analysis.statement();
    QueryFacts facts = analysis.facts();
    record.analyzed(facts);
    record.discretion().analyzed(request.statement(), analysis);

    Authorization.check(client, analysis, record);
    if (statement instanceof Statement.SessionCommand command) {
      return client.run(command);
    }
    DescribedColumns.require(request.described(), resultColumns(analysis));
    if (statement instanceof Statement.CatalogQuery own) {
      Runnable changes = () -> own.changes().forEach(client::run);
      return new Outcome.Rows(
          "SELECT",
          pgCatalog.query(
              tables.catalogs(),
              own.query(),
              facts.scans(),
              record.caller(),
              cancellation,
              changes));
    }

    List<ScanPlan> plans = tables.plan(facts.scans(), client);
    record.closeAtEnd(running.hold(plans));

    Rule rule = RoutingRules.apply(client, analysis, plans, lakehouse, record);
    cancellation.throwIfCancelled();

    Checkpoint checkpoint = new Checkpoint(oversight, client, request, analysis, record);
    if (statement instanceof Statement.Call) {
      checkpoint.pass(plans, tables, null);
    }
    if (statement instanceof Statement.Call call && EngineCalls.handles(call)) {
      return finish(EngineCalls.run(call, client.endpoint()), record);
    }
    if (statement instanceof Statement.Call call) {
      return calls.run(
          call, client, client.analysisContext(tables, record.startedAt()), cancellation, record);
    }
    if (statement instanceof Statement.ExplainRoute explain) {
      Route explained = new Route(client, facts, plans, rule, new Renderings(explain.explained()));
      checkpoint.mark(explained);
      RoutePlan route = explained.explain();
      record.succeed();
      return new Outcome.Rows(
          "EXPLAIN",
          RouteExplanation.of(
              route,
              facts.shape(),
              record.discretion().hidesFigures() ? null : ScanPlan.total(plans),
              allocator));
    }
    Renderings renderings = new Renderings(statement);
    LakeWrites writes = new LakeWrites(lakehouse, client);
    if (!renderings.needsEngine()) {
      checkpoint.pass(plans, tables, null);
      return finish(writes.define(statement), record);
    }

    record.planned(plans);
    Route route = new Route(client, facts, plans, rule, renderings);
    checkpoint.pass(plans, tables, route);
    Failover engines = new Failover(route, record, cancellation);
    Function<Engine, EngineQuery> query =
        engine ->
            new EngineQuery(
                record.id(),
                record.caller(),
                renderings.sql(engine.dialect()),
                plans,
                renderings.columns());

    if (statement instanceof Statement.Query) {
      Supplier<ResultStream> run =
          () -> engines.read(engine -> engine.query(query.apply(engine), cancellation));
      ResultStream rows =
          new CachedReads(cache, client, record, cancellation).read(renderings, plans, rule, run);
      return new Outcome.Rows(
          "SELECT", new RecordedStream(LimitedRows.of(rows, client, record), record, cancellation));
    }
    if (statement instanceof Statement.Modify modify) {
      ToLongFunction<Engine> change =
          engine ->
              ((RemoteEngine) engine).modify(query.apply(engine), modify.table(), cancellation);
      return finish(writes.modify(modify, () -> engines.write(change)), record);
    }
    return finish(
        writes.store(
            statement,
            tables.lake(),
            target ->
                engines.write(engine -> engine.write(query.apply(engine), target, cancellation))),
        record);
  }

  private static Outcome finish(Outcome.Done done, QueryRecord record) {
    record.addRows(done.rows().orElse(0));
    record.succeed();
    return done;
  }

  /** The system catalogs as the client sees them now. */
  public CatalogView catalogs(Client client) {
    return tables(client).catalogs();
  }

  private StatementTables tables(Client client) {
    return tables(client, lake(client));
  }

  private StatementTables tables(Client client, GuardedLake lake) {
    return new StatementTables(
        lake, systemTables, pgCatalog.view(lake, client::catalogUser, client.mysqlFacts()));
  }

  private GuardedLake lake(Client client) {
    return dataGuards.view(client.guards().config().data());
  }

  private QueryRecord record(Client client, String sql) {
    return new QueryRecord(
        clock.instant(),
        client.caller(),
        sql,
        new Discretion(lake(client), client.caller()),
        events,
        oversight.audit());
  }
}
