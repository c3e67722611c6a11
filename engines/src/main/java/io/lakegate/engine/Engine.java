package io.lakegate.engine;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.engine.EngineQuery;
import io.lakegate.api.result.ResultStream;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.api.type.Column;
import io.lakegate.lake.WriteTarget;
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

  /** Stops the queries that are still running. */
  @Override
  void close();
}
