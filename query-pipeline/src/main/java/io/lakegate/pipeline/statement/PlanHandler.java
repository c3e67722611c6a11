package io.lakegate.pipeline.statement;

import io.lakegate.api.query.QueryFacts;
import io.lakegate.api.result.ResultStream;
import io.lakegate.api.session.Outcome;
import io.lakegate.api.type.Column;
import io.lakegate.pipeline.explain.Plan;
import io.lakegate.pipeline.explain.PlanNode;
import io.lakegate.pipeline.route.Renderings;
import io.lakegate.pipeline.route.Route;
import io.lakegate.sql.Explanation;
import java.util.List;
import java.util.Optional;
import org.apache.arrow.memory.BufferAllocator;

/**
 * {@code EXPLAIN} and {@code EXPLAIN ANALYZE}. Every stage has seen the explained statement itself,
 * so with {@code ANALYZE} it is guarded, charged and recorded as if it had been sent alone.
 */
record PlanHandler(Explanation explanation, StatementHandler explained, BufferAllocator allocator)
    implements StatementHandler {
  @Override
  public Reach reach() {
    return explanation.options().analyze() || explained.reach() == Reach.SESSION
        ? explained.reach()
        : Reach.PLANS;
  }

  @Override
  public Optional<List<Column>> columns(QueryFacts facts) {
    return Optional.of(Plan.columns(explanation.options().format()));
  }

  @Override
  public Renderings renderings() {
    return explained.renderings();
  }

  @Override
  public Outcome run(Execution execution) {
    Explanation.Options options = explanation.options();
    PlanNode root =
        PlanNode.of(
            explanation.outline(), execution.facts(), execution.plans(), execution.hidesFigures());
    Route route = execution.planned();
    if (route != null && route.renderings().needsEngine()) {
      Route.Choice choice = route.next().orElseThrow(route::refusal);
      root = root.with("Engine", choice.engine().name());
      if (options.verbose() && !execution.hidesFigures()) {
        root = root.with("Route", choice.reason());
      }
    }
    double planningMillis = execution.log().elapsedMillis();
    Plan plan =
        new Plan(options, root, planningMillis, options.analyze() ? measure(execution) : null);
    return new Outcome.Rows(
        "EXPLAIN", new LiteralRows(allocator, Plan.columns(options.format()), plan.rows()));
  }

  private Plan.Run measure(Execution execution) {
    long start = System.nanoTime();
    Outcome outcome =
        explained instanceof QueryHandler
            ? new Outcome.Rows("SELECT", QueryHandler.uncached(execution))
            : explained.run(execution);
    if (!(outcome instanceof Outcome.Rows result)) {
      double millis = millisSince(start);
      return new Plan.Run(
          millis, millis, outcome instanceof Outcome.Done done ? done.rows().orElse(0) : 0);
    }
    try (ResultStream stream = result.stream()) {
      boolean more = stream.next();
      double firstRowMillis = millisSince(start);
      long rows = 0;
      for (; more; more = stream.next()) {
        rows += stream.batch().getRowCount();
      }
      return new Plan.Run(firstRowMillis, millisSince(start), rows);
    }
  }

  private static double millisSince(long nanos) {
    return (System.nanoTime() - nanos) / 1e6;
  }
}
