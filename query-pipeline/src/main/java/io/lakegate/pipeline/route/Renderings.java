package io.lakegate.pipeline.route;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.engine.EngineSql;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.api.type.Column;
import io.lakegate.engine.Capability;
import io.lakegate.engine.Engine;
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
public final class Renderings {
  private final @Nullable RenderableSql source;
  private final Statement.@Nullable Modify modify;
  private final Map<EngineDialect, EngineSql> rendered = new EnumMap<>(EngineDialect.class);

  private Renderings(@Nullable RenderableSql source, Statement.@Nullable Modify modify) {
    this.source = source;
    this.modify = modify;
  }

  /** For what the gateway does itself. */
  public static Renderings none() {
    return new Renderings(null, null);
  }

  /** For rows that an engine computes. */
  public static Renderings of(RenderableSql rows) {
    return new Renderings(rows, null);
  }

  /** For a change that an engine commits itself. */
  public static Renderings of(Statement.Modify change) {
    return new Renderings(change.sql(), change);
  }

  /** False for what the gateway does itself. */
  public boolean needsEngine() {
    return source != null;
  }

  /** Whether it is for an engine that changes tables itself. */
  boolean changesRows() {
    return modify != null;
  }

  public boolean isRepeatable() {
    return requireNonNull(source).isRepeatable();
  }

  public EngineSql sql(EngineDialect dialect) {
    return rendered.computeIfAbsent(dialect, requireNonNull(source)::render);
  }

  public List<Column> columns() {
    return requireNonNull(source).columns();
  }

  /** Why the engine cannot run the statement, or null. */
  @Nullable String objection(Engine engine, List<ScanPlan> plans) {
    if (modify != null) {
      Optional<String> refusal = engine.refusalToModify(modify.table());
      if (refusal.isPresent()) {
        return refusal.get();
      } else if (!engine.can(Capability.MODIFY_TABLES)) {
        return modify.command()
            + " needs Trino, as an engine with type: trino in the endpoint's own pool";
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
}
