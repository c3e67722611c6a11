package io.lakegate.pipeline;

import io.lakegate.agent.MaintenanceAgent;
import io.lakegate.agent.work.RunningQueries;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.query.QueryEvent;
import io.lakegate.api.query.QueryFacts;
import io.lakegate.api.result.ResultStream;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.session.Outcome;
import io.lakegate.api.session.ParsedStatement;
import io.lakegate.api.table.TableName;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.guard.approval.Approvals;
import io.lakegate.guard.privacy.DataGuards;
import io.lakegate.guard.privacy.GuardedLake;
import io.lakegate.guard.privacy.Redaction;
import io.lakegate.lake.LakeTransaction;
import io.lakegate.lake.Lakehouse;
import io.lakegate.pipeline.cache.ResultCache;
import io.lakegate.pipeline.cache.StatementCache;
import io.lakegate.pipeline.catalog.CatalogView;
import io.lakegate.pipeline.catalog.PgCatalog;
import io.lakegate.pipeline.counter.CounterStore;
import io.lakegate.pipeline.counter.StatementCounters;
import io.lakegate.pipeline.endpoint.Client;
import io.lakegate.pipeline.route.Route;
import io.lakegate.pipeline.statement.Execution;
import io.lakegate.pipeline.statement.JoinPruning;
import io.lakegate.pipeline.statement.LiteralRows;
import io.lakegate.pipeline.statement.ProcedureHandler;
import io.lakegate.pipeline.statement.StatementHandler;
import io.lakegate.pipeline.statement.StatementHandler.Reach;
import io.lakegate.pipeline.statement.StatementHandlers;
import io.lakegate.pipeline.statement.StatementTables;
import io.lakegate.pipeline.system.SystemTables;
import io.lakegate.sql.Analysis;
import io.lakegate.sql.AnalysisContext;
import io.lakegate.sql.analyzer.SqlAnalyzer;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/**
 * The path of every statement. {@link #run} takes it through the stages, once and in order, and
 * then gives it to its handler. No stage calls another. Thread-safe.
 */
public final class QueryPipeline {
  /** The key of a statement's id in the log's diagnostic context. */
  public static final String LOG_KEY = "queryId";

  private final ActiveQueries active = new ActiveQueries();
  private final JoinPruning joins = new JoinPruning();
  private final SqlAnalyzer analyzer;
  private final StatementCache statements;
  private final Lakehouse lakehouse;
  private final DataGuards dataGuards;
  private final SystemTables systemTables;
  private final PgCatalog pgCatalog;
  private final RunningQueries running;
  private final StatementHandlers handlers;
  private final GuardStores stores;
  private final CounterStore counters;
  private final Consumer<QueryEvent> events;
  private final Gates gates;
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
      GuardStores stores,
      CounterStore counters,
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
    this.handlers =
        new StatementHandlers(pgCatalog, agent.procedures(), analyzer, cache, allocator);
    this.stores = stores;
    this.counters = counters;
    this.events = events;
    this.gates = new Gates(lakehouse, dataGuards, events, active, stores.audit(), clock);
    this.clock = clock;
  }

  public Approvals approvals() {
    return stores.approvals();
  }

  /** Parses scripts as the client's settings have it now, whenever it is called. */
  public Function<String, List<ParsedStatement>> parser(Client client) {
    Set<String> modes = client.sqlModes();
    return sql -> {
      if (client.endpoint().policy().nativeSql() && !isForGateway(client, sql)) {
        analyzer.checkLength(sql);
        return List.of(NativeStatement.of(sql));
      }
      try {
        return statements.parse(sql, client.dialect(), modes);
      } catch (RuntimeException e) {
        throw record(client, sql).fail(e);
      }
    };
  }

  /** Refuses a text that is too long to be worth a turn. */
  public void checkLength(Client client, String sql) {
    try {
      analyzer.checkLength(sql);
    } catch (RuntimeException e) {
      throw record(client, sql).fail(e);
    }
  }

  private boolean isForGateway(Client client, String sql) {
    AnalysisContext context = client.analysisContext(tables(client), clock.instant());
    try {
      return analyzer.parse(sql).stream()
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
          statement, gates.context(client, tables(client), clock.instant()), declaredTypes);
    } catch (RuntimeException e) {
      throw record(client, statement.sql()).fail(e);
    }
  }

  /** The columns of any statement's result but that of {@code SHOW}, which the session names. */
  public List<Column> resultColumns(Analysis analysis) {
    return handlers.of(analysis).columns(analysis.facts()).orElse(analysis.facts().columns());
  }

  public Outcome execute(Client client, Request request, Cancellation cancellation) {
    QueryRecord record = record(client, request.statement().sql());
    active.add(record, cancellation);
    boolean streaming = false;
    MDC.put(LOG_KEY, record.id());
    try {
      Outcome outcome =
          request.statement() instanceof NativeStatement statement
              ? NativeSql.run(client, statement, request.described(), cancellation, record)
              : runAtomically(client, request, cancellation, record);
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

  public Gates gates() {
    return gates;
  }

  /** The transactions of a new session. */
  public LakeTransaction newSession() {
    return lakehouse.newSession();
  }

  /** Returns once the verdicts on a transaction's statements are on disk. */
  public void storeAuditTrail() {
    stores.audit().flush();
  }

  /** Records a failure that no statement of the client's stands for, and returns it. */
  public RuntimeException failed(Client client, String sql, RuntimeException failure) {
    return record(client, sql).fail(failure);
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
    return ProcedureHandler.filter(analyzer, context, table, sql);
  }

  private Outcome runAtomically(
      Client client, Request request, Cancellation cancellation, QueryRecord record) {
    Outcome outcome =
        new Attempts(client.transaction(), cancellation)
            .run(attempts -> run(client, request, cancellation, record, attempts));
    return deliver(outcome, client, cancellation, record);
  }

  /** Empty if the statement must be bound anew. */
  private Optional<Outcome> run(
      Client client,
      Request request,
      Cancellation cancellation,
      QueryRecord record,
      Attempts attempts) {
    Redaction redaction = new Redaction(lake(client), client.dialect());
    record.restart(redaction);
    StatementTables tables = tables(client, redaction.lake());
    Analysis analysis =
        client.withSyntax(
            request.statement(), syntax -> analyze(client, syntax, request, tables, record));
    QueryFacts facts = analysis.facts();
    record.enforce(Authorization.judge(client, analysis, redaction.lake()));
    List<TableScan> scans = Gates.admit(client, analysis, redaction.lake());

    StatementHandler handler = handlers.of(analysis);
    handler.columns(facts).ifPresent(all -> DescribedColumns.require(request.described(), all));
    record.reaches(handler.reach());
    if (!client.transaction().admit(analysis, redaction.lake().unguarded())) {
      return Optional.empty();
    } else if (handler.reach() == Reach.SESSION) {
      return Optional.of(
          handler.run(
              new Execution(
                  client, facts, tables, List.of(), null, true, joins, record, cancellation)));
    }

    List<ScanPlan> plans = tables.plan(scans, client);
    record.planned(plans, running.hold(plans));
    RuleMatch rules = RuleMatch.of(client, analysis, plans, redaction.lake());
    record.enforce(rules);
    cancellation.throwIfCancelled();
    Route route = new Route(client, facts, plans, rules.rule(), handler.renderings());
    Gates.narrow(client, route);

    CostControl costs =
        new CostControl(
            stores, client, request, analysis, redaction, record.id(), record.startedAt());
    if (handler.reach() == Reach.PLANS || record.isJudged()) {
      costs.mark(route);
    } else {
      record.enforce(costs.admit(plans, tables, route), client.transaction().isOpen());
    }

    Execution execution =
        new Execution(
            client,
            facts,
            tables,
            plans,
            route,
            redaction.hidesFigures(),
            joins,
            record,
            cancellation);
    if (!handler.canRunAgain()) {
      attempts.last();
    }
    return Optional.of(tables.numbering().serve(() -> handler.run(execution)));
  }

  private Analysis analyze(
      Client client,
      ParsedStatement syntax,
      Request request,
      StatementTables tables,
      QueryRecord record) {
    Analysis analysis =
        statements.analyze(
            syntax,
            gates.context(client, tables, record.startedAt()),
            request.parameterTypes(),
            request.parameters());
    record.analyzed(analysis.facts());
    record.redaction().analyzed(syntax, analysis);
    return analysis;
  }

  /** An engine's rows are limited and counted on their way out. Anything else has ended. */
  private static Outcome deliver(
      Outcome outcome, Client client, Cancellation cancellation, QueryRecord record) {
    Reach reach = record.reach();
    if (reach == Reach.SESSION) {
      return outcome;
    } else if (outcome instanceof Outcome.Done done) {
      record.addRows(done.rows().orElse(0));
    } else if (outcome instanceof Outcome.Rows rows && reach == Reach.LAKE) {
      if (!(rows.stream() instanceof LiteralRows literal)) {
        ResultStream limited = LimitedRows.of(rows.stream(), client, record);
        return new Outcome.Rows(rows.command(), new RecordedStream(limited, record, cancellation));
      }
      record.addRows(literal.batch().getRowCount());
    }
    record.succeed();
    return outcome;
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
        lake,
        systemTables,
        pgCatalog.view(lake, client::catalogUser, client.systemSchemas()),
        new StatementCounters(counters, lake.unguarded(), client.numbers()));
  }

  private GuardedLake lake(Client client) {
    return dataGuards.view(client.guards().config().data(), client.transaction().lake().view());
  }

  private QueryRecord record(Client client, String sql) {
    return new QueryRecord(
            clock.instant(),
            client.caller(),
            sql,
            new Redaction(lake(client), client.dialect()),
            events,
            active::remove,
            stores.audit())
        .behind(client.gate());
  }
}
