package io.lakegate.pipeline.route;

import io.lakegate.api.query.Caller;
import io.lakegate.api.query.QueryTrace;
import io.lakegate.api.scan.ScanPlan;
import java.time.Instant;
import java.util.List;

/** Takes what only running a statement can tell. Some of it comes while the rows are read. */
public interface ExecutionLog {
  String id();

  Instant startedAt();

  double elapsedMillis();

  Caller caller();

  void ranked(QueryTrace.Ranking engines);

  /** Called for each engine that is tried. */
  void routed(String engine, String why);

  void answeredFromCache();

  /** The engine that is being tried reads these in place of the statement's plans. */
  void narrowed(List<ScanPlan> plans, String how);

  void charge(double cost);

  /** What the statement would have cost on the dearest engine of its pool. */
  void baseline(double cost);
}
