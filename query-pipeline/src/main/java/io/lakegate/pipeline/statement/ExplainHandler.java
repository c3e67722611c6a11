package io.lakegate.pipeline.statement;

import io.lakegate.api.query.QueryEvent;
import io.lakegate.api.query.QueryFacts;
import io.lakegate.api.query.Shape;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.api.session.Outcome;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.lake.LakeView;
import io.lakegate.pipeline.endpoint.PooledEngine;
import io.lakegate.pipeline.route.Renderings;
import io.lakegate.routing.Estimate;
import io.lakegate.routing.RoutePlan;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/** {@code EXPLAIN ROUTE}: a row for each engine of the pool, best first. */
record ExplainHandler(StatementHandler explained, BufferAllocator allocator)
    implements StatementHandler {
  private static final List<Column> COLUMNS =
      List.of(
          new Column("engine", DataType.TEXT),
          new Column("chosen", DataType.BOOLEAN),
          new Column("reason", DataType.TEXT),
          new Column("shape", DataType.TEXT),
          new Column("files", DataType.BIGINT),
          new Column("bytes", DataType.BIGINT),
          new Column("estimated_ms", DataType.DOUBLE),
          new Column("estimated_cost", DataType.DOUBLE),
          new Column("fetch_bytes", DataType.BIGINT),
          new Column("fetch_requests", DataType.BIGINT));

  private static final MathContext ESTIMATE_DIGITS = new MathContext(3);

  @Override
  public Reach reach() {
    return Reach.PLANS;
  }

  @Override
  public Optional<List<Column>> columns(QueryFacts facts) {
    return Optional.of(COLUMNS);
  }

  @Override
  public Renderings renderings() {
    return explained.renderings();
  }

  @Override
  public Outcome run(Execution execution) {
    ScanPlan.Size size = execution.hidesFigures() ? null : ScanPlan.total(execution.plans());
    QueryEvent.Fetched toFetch = LakeView.toFetch(execution.plans());
    String note = JoinPruning.outlook(execution);
    Set<String> embedded =
        execution.route().engines().stream()
            .filter(engine -> !engine.isRemote())
            .map(PooledEngine::name)
            .collect(Collectors.toSet());
    List<List<@Nullable Object>> rows =
        execution.route().explain().options().stream()
            .map(
                option ->
                    row(
                        option,
                        embedded.contains(option.engine()) ? note : "",
                        execution.facts().shape(),
                        size,
                        toFetch))
            .toList();
    return new Outcome.Rows("EXPLAIN", new LiteralRows(allocator, COLUMNS, rows));
  }

  /** The size is null where a row filter hides it, and with it every figure. */
  private static List<@Nullable Object> row(
      RoutePlan.Option option,
      String note,
      Shape shape,
      ScanPlan.@Nullable Size size,
      QueryEvent.Fetched toFetch) {
    Estimate estimate = option.estimate();
    if (size == null) {
      String reason = estimate == null ? option.reason() : "a row filter hides the estimate";
      return Arrays.asList(
          option.engine(),
          option.chosen(),
          reason,
          shape.label(),
          null,
          null,
          null,
          null,
          null,
          null);
    }
    return Arrays.asList(
        option.engine(),
        option.chosen(),
        estimate == null ? option.reason() : option.reason() + note,
        shape.label(),
        size.files(),
        size.bytes(),
        estimate == null ? null : rounded(estimate.millis()),
        estimate == null ? null : rounded(estimate.cost()),
        toFetch.bytes(),
        toFetch.requests());
  }

  private static double rounded(double estimate) {
    return BigDecimal.valueOf(estimate).round(ESTIMATE_DIGITS).doubleValue();
  }
}
