package io.lakegate.server.pipeline;

import io.lakegate.api.query.Shape;
import io.lakegate.api.result.ResultStream;
import io.lakegate.api.scan.ScanPlan;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.routing.Estimate;
import io.lakegate.routing.RoutePlan;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/** The result of {@code EXPLAIN ROUTE}: a row for each engine of the pool, best first. */
final class RouteExplanation {
  static final List<Column> COLUMNS =
      List.of(
          new Column("engine", DataType.TEXT),
          new Column("chosen", DataType.BOOLEAN),
          new Column("reason", DataType.TEXT),
          new Column("shape", DataType.TEXT),
          new Column("files", DataType.BIGINT),
          new Column("bytes", DataType.BIGINT),
          new Column("estimated_ms", DataType.DOUBLE),
          new Column("estimated_cost", DataType.DOUBLE));

  private static final MathContext ESTIMATE_DIGITS = new MathContext(3);

  private RouteExplanation() {}

  /** The size is null where a row filter hides it, and with it every figure. */
  static ResultStream of(
      RoutePlan plan, Shape shape, ScanPlan.@Nullable Size size, BufferAllocator allocator) {
    return new LiteralRows(
        allocator,
        COLUMNS,
        plan.options().stream().map(option -> row(option, shape, size)).toList());
  }

  private static List<@Nullable Object> row(
      RoutePlan.Option option, Shape shape, ScanPlan.@Nullable Size size) {
    Estimate estimate = option.estimate();
    if (size == null) {
      String reason = estimate == null ? option.reason() : "a row filter hides the estimate";
      return Arrays.asList(
          option.engine(), option.chosen(), reason, shape.label(), null, null, null, null);
    }
    return Arrays.asList(
        option.engine(),
        option.chosen(),
        option.reason(),
        shape.label(),
        size.files(),
        size.bytes(),
        estimate == null ? null : rounded(estimate.millis()),
        estimate == null ? null : rounded(estimate.cost()));
  }

  private static double rounded(double estimate) {
    return BigDecimal.valueOf(estimate).round(ESTIMATE_DIGITS).doubleValue();
  }
}
