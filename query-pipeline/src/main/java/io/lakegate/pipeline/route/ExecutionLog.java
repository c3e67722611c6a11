package io.lakegate.pipeline.route;

import io.lakegate.api.query.Caller;
import io.lakegate.api.query.QueryTrace;
import java.time.Instant;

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

  void charge(double cost);

  /** What the statement would have cost on the dearest engine of its pool. */
  void baseline(double cost);
}
