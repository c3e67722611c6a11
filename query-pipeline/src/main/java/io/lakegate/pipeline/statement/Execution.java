package io.lakegate.pipeline.statement;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.engine.EngineQuery;
import io.lakegate.api.engine.EngineSql;
import io.lakegate.api.query.QueryFacts;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.api.type.Column;
import io.lakegate.engine.Engine;
import io.lakegate.lake.LakeChanges;
import io.lakegate.lake.WriteTarget;
import io.lakegate.pipeline.endpoint.Client;
import io.lakegate.pipeline.route.ExecutionLog;
import io.lakegate.pipeline.route.Failover;
import io.lakegate.pipeline.route.Renderings;
import io.lakegate.pipeline.route.Route;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A statement that has been let through.
 *
 * @param hidesFigures whether sizes and costs would tell its user about hidden rows
 */
public record Execution(
    Client client,
    QueryFacts facts,
    StatementTables tables,
    List<ScanPlan> plans,
    @Nullable Route planned,
    boolean hidesFigures,
    JoinPruning joins,
    ExecutionLog log,
    Cancellation cancellation) {
  /** A statement that stays in its session has none. */
  Route route() {
    return requireNonNull(planned);
  }

  Execution reading(List<ScanPlan> others) {
    return new Execution(
        client, facts, tables, others, planned, hidesFigures, joins, log, cancellation);
  }

  LakeChanges changes() {
    return tables.lake().changes();
  }

  Failover engines() {
    return new Failover(route(), log, cancellation);
  }

  EngineQuery queryFor(Engine engine) {
    Renderings sql = route().renderings();
    return query(sql.sql(engine.dialect()), sql.columns());
  }

  EngineQuery query(EngineSql sql, List<Column> columns) {
    return new EngineQuery(log.id(), log.caller(), sql, plans, columns);
  }

  /** The same statement, over no more files than its joins need, if the engine reads our plans. */
  Execution narrowedFor(Engine engine) {
    return engine.isRemote() ? this : reading(joins.narrow(this, engine));
  }

  /** Stores the statement's rows, and counts them. */
  long writeTo(WriteTarget target) {
    return engines()
        .write(engine -> engine.write(narrowedFor(engine).queryFor(engine), target, cancellation));
  }
}
