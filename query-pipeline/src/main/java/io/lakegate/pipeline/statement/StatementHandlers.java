package io.lakegate.pipeline.statement;

import static java.util.Objects.requireNonNull;

import io.lakegate.agent.procedure.Procedures;
import io.lakegate.lake.change.FreeKeys;
import io.lakegate.pipeline.cache.ResultCache;
import io.lakegate.pipeline.catalog.PgCatalog;
import io.lakegate.sql.Analysis;
import io.lakegate.sql.Explanation;
import io.lakegate.sql.Statement;
import io.lakegate.sql.analyzer.SqlAnalyzer;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;

/** The handler of each kind of statement. Thread-safe. */
public final class StatementHandlers {
  private final Map<Class<?>, Function<Statement, StatementHandler>> byKind = new HashMap<>();
  private final BufferAllocator allocator;

  public StatementHandlers(
      PgCatalog catalogs,
      Procedures procedures,
      SqlAnalyzer analyzer,
      ResultCache cache,
      BufferAllocator allocator) {
    this.allocator = allocator;
    on(Statement.SessionCommand.class, SessionHandler::new);
    on(Statement.CatalogQuery.class, query -> new CatalogQueryHandler(query, catalogs));
    on(Statement.Query.class, query -> new QueryHandler(query, cache));
    on(
        Statement.ExplainRoute.class,
        explain -> new ExplainHandler(of(explain.explained()), allocator));
    FreeKeys keys = new FreeKeys();
    on(Statement.Insert.class, insert -> BatchedWrite.of(insert, keys));
    on(Statement.ChangeRows.class, change -> BatchedWrite.of(change, keys));
    on(Statement.Truncate.class, TruncateHandler::new);
    on(Statement.AlterTables.class, TableAlterations::new);
    on(Statement.Load.class, load -> new LoadHandler(load, of(load.insert()), allocator));
    on(Statement.CreateTable.class, CreateTableHandler::new);
    on(Statement.DropTables.class, SchemaChanges::dropTables);
    on(Statement.ChangeViews.class, ViewHandler::new);
    on(Statement.CreateSchema.class, SchemaChanges::createSchema);
    on(Statement.DropSchema.class, SchemaChanges::dropSchema);
    on(
        Statement.Skip.class,
        skip -> execution -> LakeWrites.done(skip.command(), false, skip.notice()));
    on(
        Statement.Call.class,
        call ->
            EngineCallHandler.handles(call)
                ? new EngineCallHandler(call)
                : new ProcedureHandler(call, procedures, analyzer, allocator));
    for (Class<?> kind : Statement.class.getPermittedSubclasses()) {
      requireNonNull(byKind.get(kind), () -> "no handler for " + kind.getSimpleName());
    }
  }

  private <S extends Statement> void on(Class<S> kind, Function<S, StatementHandler> handler) {
    register(kind, statement -> handler.apply(kind.cast(statement)));
  }

  private void register(Class<?> kind, Function<Statement, StatementHandler> handler) {
    byKind.put(kind, handler);
    if (kind.isSealed()) {
      Stream.of(kind.getPermittedSubclasses()).forEach(each -> register(each, handler));
    }
  }

  public StatementHandler of(Analysis analysis) {
    StatementHandler handler = of(analysis.statement());
    Explanation explanation = analysis.explanation();
    return explanation == null ? handler : new PlanHandler(explanation, handler, allocator);
  }

  private StatementHandler of(Statement statement) {
    return requireNonNull(byKind.get(statement.getClass())).apply(statement);
  }
}
