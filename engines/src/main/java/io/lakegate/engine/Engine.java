package io.lakegate.engine;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.engine.ChangeSteps;
import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.engine.EngineQuery;
import io.lakegate.api.engine.EngineSql;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.result.ResultStream;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.api.table.TableName;
import io.lakegate.api.type.Column;
import io.lakegate.lake.LakeView;
import io.lakegate.lake.WriteTarget;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Runs rendered queries, any number at once. Failures are {@link GatewayException}s, from these
 * methods or from a result's {@link ResultStream#next}.
 */
public interface Engine extends AutoCloseable {
  /** The name that the configuration gives this engine. */
  String name();

  /** The dialect in which queries for this engine are rendered. */
  EngineDialect dialect();

  /**
   * Whether it is another system's, which bills for its work and cannot read the gateway's rows.
   */
  default boolean isRemote() {
    return false;
  }

  default boolean can(Capability capability) {
    return false;
  }

  /**
   * When it was last seen ready to answer at once. Empty without {@link Capability#REPORT_AWAKE}.
   */
  default Optional<Instant> seenAwake() {
    return Optional.empty();
  }

  /** Why the engine is down, as far as it knows without being asked to run anything. */
  default Optional<String> problem() {
    return Optional.empty();
  }

  /**
   * Why this engine cannot read these scans or deliver these columns, in words for the client;
   * empty if it can. Snowflake may have to be asked, which takes a round trip per changed table.
   */
  default Optional<String> refusal(List<? extends ScanPlan> plans, List<Column> columns) {
    return Optional.empty();
  }

  /** Starts a query. The cancellation stops it until the result is closed. */
  ResultStream query(EngineQuery query, Cancellation cancellation);

  /**
   * Stores a query's rows in one commit, and returns their number. A cancellation that comes once
   * the commit has begun has no effect.
   *
   * @param query gives every column of the target, in order
   */
  long write(EngineQuery query, WriteTarget target, Cancellation cancellation);

  /**
   * Changes a table's rows through the view's {@link LakeView#changes}. All the steps are in
   * DuckDB's dialect, but that a remote engine computes an insert's rows in its own.
   */
  default Changed change(
      ChangeSteps<EngineQuery> steps, LakeView lake, TableName table, Cancellation cancellation) {
    throw new UnsupportedOperationException(name() + " works out no change");
  }

  /** Room for the {@link UploadedRows} of one load. Only an engine that is not remote has any. */
  default UploadedRows.Space uploadSpace() {
    throw new UnsupportedOperationException(name() + " reads no uploaded rows");
  }

  /** What keeps it from changing this table in particular; empty if nothing does. */
  default Optional<String> refusalToModify(TableName table) {
    return Optional.empty();
  }

  /**
   * Runs an {@code UPDATE}, {@code DELETE}, {@code MERGE} or {@code ALTER TABLE}, and returns the
   * number of rows that it changed. Views made afterwards show the change. If the engine is lost on
   * the way, the error is {@link ErrorCode#COMMIT_STATE_UNKNOWN}.
   *
   * @param statement names the table by {@link EngineSql#TARGET}
   * @throws UnsupportedOperationException without {@link Capability#MODIFY_TABLES}
   */
  default long modify(EngineQuery statement, TableName table, Cancellation cancellation) {
    throw new UnsupportedOperationException(name() + " changes no table");
  }

  /**
   * Empty if it takes no native SQL. It connects when it is first used, and the caller closes it.
   */
  default Optional<NativeSession> openNativeSession() {
    return Optional.empty();
  }

  /** Stops the queries that are still running. */
  @Override
  void close();
}
