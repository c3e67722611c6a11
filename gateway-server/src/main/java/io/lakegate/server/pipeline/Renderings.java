package io.lakegate.server.pipeline;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.engine.EngineSql;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.api.type.Column;
import io.lakegate.engine.Engine;
import io.lakegate.engine.remote.RemoteEngine;
import io.lakegate.sql.RenderableSql;
import io.lakegate.sql.Statement;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One statement's SQL for the engines of a pool. An engine is only eligible if the statement can be
 * written in its dialect, so each dialect is rendered once and kept for the run.
 */
final class Renderings {
  private final Statement statement;
  private final Map<EngineDialect, EngineSql> rendered = new EnumMap<>(EngineDialect.class);

  Renderings(Statement statement) {
    this.statement = statement;
  }

  /** False for what the gateway does itself. */
  boolean needsEngine() {
    return source() != null;
  }

  /** Whether it is for an engine that changes tables itself. */
  boolean changesRows() {
    return statement instanceof Statement.Modify;
  }

  boolean isRepeatable() {
    return requireNonNull(source()).isRepeatable();
  }

  EngineSql sql(EngineDialect dialect) {
    return rendered.computeIfAbsent(dialect, requireNonNull(source())::render);
  }

  List<Column> columns() {
    return requireNonNull(source()).columns();
  }

  /** Why the engine cannot run the statement, or null. */
  @Nullable String objection(Engine engine, List<ScanPlan> plans) {
    if (statement instanceof Statement.Modify modify) {
      if (!(engine instanceof RemoteEngine remote)) {
        return modify.command()
            + " needs Trino, as an engine with type: trino in the endpoint's own pool";
      }
      Optional<String> refusal = remote.refusalToModify(modify.table());
      if (refusal.isPresent()) {
        return refusal.get();
      }
    }
    if (!needsEngine()) {
      return "the gateway runs this statement itself";
    }
    try {
      sql(engine.dialect());
      return engine.refusal(plans, columns()).orElse(null);
    } catch (GatewayException e) {
      if (e.code() != ErrorCode.FEATURE_NOT_SUPPORTED) {
        throw e;
      }
      return e.getMessage();
    }
  }

  private @Nullable RenderableSql source() {
    if (statement instanceof Statement.Query query) {
      return query.query();
    }
    if (statement instanceof Statement.Insert insert) {
      return insert.rows();
    }
    if (statement instanceof Statement.Modify modify) {
      return modify.sql();
    }
    return statement instanceof Statement.CreateTable create ? create.rows() : null;
  }
}
