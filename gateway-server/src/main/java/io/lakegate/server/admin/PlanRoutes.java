package io.lakegate.server.admin;

import io.lakegate.agent.MaintenanceAgent;
import io.lakegate.agent.work.PlannedStep;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.server.http.AccessLevel;
import io.lakegate.server.http.ApiCall;
import io.lakegate.server.http.ApiRoute;
import io.lakegate.server.system.DailySavings;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** What maintenance would do, and what the gateway has saved. */
final class PlanRoutes {
  private final MaintenanceAgent agent;
  private final DailySavings savings;
  private final Visibility visibility;

  /** The totals are of all steps, and those listed are the first {@code limit}. */
  record Plan(
      int stepCount,
      long bytesRewritten,
      long bytesFreed,
      double estimatedCost,
      List<Step> steps) {}

  record Step(
      String catalogName,
      String schemaName,
      String tableName,
      String operation,
      String reason,
      long bytesRewritten,
      long bytesFreed,
      @Nullable Double predictedGain,
      double estimatedCost) {
    static Step of(PlannedStep step) {
      return new Step(
          step.table().catalog(),
          step.table().schema(),
          step.table().name(),
          step.operation().label(),
          step.reason(),
          step.bytesRewritten(),
          step.bytesFreed(),
          step.predictedGain(),
          step.estimatedCost());
    }
  }

  PlanRoutes(MaintenanceAgent agent, DailySavings savings, Visibility visibility) {
    this.agent = agent;
    this.savings = savings;
    this.visibility = visibility;
  }

  List<ApiRoute> routes() {
    return List.of(
        ApiRoute.get(
                "/api/v1/maintenance/plan",
                AccessLevel.VIEWER,
                "What the agent would do now, the best gain for its cost first")
            .query("scope", String.class, "A catalog, a namespace or a table, by its full name")
            .query("limit", Integer.class, "The most steps to list: all by default")
            .returns(Plan.class, this::plan),
        ApiRoute.get(
                "/api/v1/savings", AccessLevel.VIEWER, "Savings by day and source, newest first")
            .returnsPage(DailySavings.Entry.class, call -> call.page(savings.entries())));
  }

  private Plan plan(ApiCall call) {
    long limit = call.number("limit", Integer.MAX_VALUE, 0, Integer.MAX_VALUE);
    String scope = call.query("scope").filter(text -> !text.equals("*")).orElse(null);
    Viewer viewer = visibility.of(call.identity());
    AtomicBoolean found = new AtomicBoolean(scope == null);
    List<PlannedStep> steps =
        agent.plan(
            table -> {
              boolean wanted =
                  (scope == null || (table + ".").startsWith(scope + ".")) && viewer.test(table);
              found.compareAndSet(false, wanted);
              return wanted;
            });
    if (!found.get()) {
      throw new GatewayException(ErrorCode.UNDEFINED_TABLE, "no table lies in \"" + scope + "\"")
          .withHint("A scope starts with its catalog, as in lake.shop or lake.shop.orders.");
    }
    return new Plan(
        steps.size(),
        steps.stream().mapToLong(PlannedStep::bytesRewritten).sum(),
        steps.stream().mapToLong(PlannedStep::bytesFreed).sum(),
        steps.stream().mapToDouble(PlannedStep::estimatedCost).sum(),
        steps.stream().limit(limit).map(Step::of).toList());
  }
}
