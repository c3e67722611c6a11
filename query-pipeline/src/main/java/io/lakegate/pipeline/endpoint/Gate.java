package io.lakegate.pipeline.endpoint;

import io.lakegate.api.query.QueryEvent;
import io.lakegate.api.scan.TableScan;
import io.lakegate.guard.privacy.GuardedLake;
import io.lakegate.sql.Analysis;
import java.time.Instant;
import java.util.List;

/**
 * Stands before the engines and the result cache of an endpoint that has a {@link PassThrough}, for
 * one statement. The pipeline runs none there without it.
 */
public interface Gate {
  /** The moment that the statement takes for now. */
  Instant now(Instant start);

  /**
   * Gives the scans to plan: the statement's own, or the same at other snapshots.
   *
   * @throws io.lakegate.api.error.GatewayException if the statement is not the gateway's to answer
   */
  List<TableScan> admit(Analysis analysis, GuardedLake lake);

  /** Whether an engine other than the cluster may answer what has been admitted. */
  boolean trusts(String engine);

  /**
   * Whether the run stays out of the history and the audit trail, since no client gets its answer.
   */
  boolean isUnrecorded(boolean failedAtOnce);

  /** Takes the statement's event, recorded or not. */
  void ended(QueryEvent event);
}
