package io.lakegate.pipeline.route;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.engine.ChangeSteps;
import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.engine.EngineSql;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.api.type.Column;
import io.lakegate.engine.Capability;
import io.lakegate.engine.Engine;
import io.lakegate.lake.change.RowLevelMode;
import io.lakegate.lake.scan.FileScan;
import io.lakegate.sql.JoinKeys;
import io.lakegate.sql.RenderableSql;
import io.lakegate.sql.Statement;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * One statement's SQL for the engines of a pool. An engine is only eligible if the statement can be
 * written in its dialect, so each dialect is rendered once and kept for the run.
 */
public final class Renderings {
  private final @Nullable RenderableSql source;
  private final Statement.@Nullable ChangeRows change;
  private final boolean hasSteps;
  private final Map<EngineDialect, EngineSql> rendered = new EnumMap<>(EngineDialect.class);

  private Renderings(
      @Nullable RenderableSql source, Statement.@Nullable ChangeRows change, boolean hasSteps) {
    this.source = source;
    this.hasSteps = hasSteps;
    this.change = change;
  }

  /** For what the gateway does itself. */
  public static Renderings none() {
    return new Renderings(null, null, false);
  }

  /** For rows that an engine computes. */
  public static Renderings of(RenderableSql rows) {
    return new Renderings(rows, null, false);
  }

  /** A remote engine computes an insert's rows, and makes any other change all by itself. */
  public static Renderings of(Statement.ChangeRows change) {
    return new Renderings(
        change.steps().rows().query(), change.whole() == null ? null : change, true);
  }

  /** False for what the gateway does itself. */
  public boolean needsEngine() {
    return source != null;
  }

  /** Whether it is one that a remote engine would commit itself. */
  boolean changesRows() {
    return change != null;
  }

  public boolean isRepeatable() {
    return requireNonNull(source).isRepeatable();
  }

  /** None for a change of rows, whose later steps read the same plans for other ends. */
  public List<JoinKeys> joinKeys(IntPredicate scans) {
    return source == null || hasSteps ? List.of() : source.joinKeys(scans);
  }

  public EngineSql sql(EngineDialect dialect) {
    RenderableSql sql = change != null && dialect != EngineDialect.DUCKDB ? change.whole() : source;
    return rendered.computeIfAbsent(dialect, requireNonNull(sql)::render);
  }

  public List<Column> columns() {
    return requireNonNull(source).columns();
  }

  /** Why the engine cannot run the statement, or null. */
  @Nullable String objection(Engine engine, List<ScanPlan> plans) {
    boolean handedOver = change != null && engine.isRemote();
    String objection = change != null && handedOver ? objection(engine, change, plans) : null;
    if (objection != null) {
      return objection;
    } else if (!needsEngine()) {
      return "the gateway runs this statement itself";
    }
    try {
      sql(engine.dialect());
      return engine.refusal(plans, handedOver ? List.of() : columns()).orElse(null);
    } catch (GatewayException e) {
      if (e.code() != ErrorCode.FEATURE_NOT_SUPPORTED) {
        throw e;
      }
      return e.getMessage();
    }
  }

  private static @Nullable String objection(
      Engine remote, Statement.ChangeRows change, List<ScanPlan> plans) {
    ChangeSteps.Verb verb = change.steps().verb();
    FileScan target = (FileScan) plans.get(requireNonNull(change.steps().target()).scan());
    Optional<String> refusal = remote.refusalToModify(change.table());
    if (refusal.isPresent()) {
      return refusal.get();
    } else if (!remote.can(Capability.MODIFY_TABLES)) {
      return verb + " needs an engine with type: duckdb or type: trino in the endpoint's own pool";
    }
    return RowLevelMode.insistsOnCopies(target.table().metadata().properties(), verb)
        ? "the table asks for copy-on-write, which only the embedded engine does"
        : null;
  }
}
