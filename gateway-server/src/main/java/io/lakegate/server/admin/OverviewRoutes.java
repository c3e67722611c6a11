package io.lakegate.server.admin;

import io.lakegate.agent.MaintenanceAgent;
import io.lakegate.agent.health.FileCounts;
import io.lakegate.agent.health.TableHealth;
import io.lakegate.agent.health.Tier;
import io.lakegate.pipeline.ActiveQueries;
import io.lakegate.server.Release;
import io.lakegate.server.admin.LakeRoutes.TableInsight;
import io.lakegate.server.http.AccessLevel;
import io.lakegate.server.http.ApiCall;
import io.lakegate.server.http.ApiRoute;
import io.lakegate.server.state.AvoidedWork;
import io.lakegate.server.state.EngineUse.Slot;
import io.lakegate.server.state.EngineUse.Sum;
import io.lakegate.server.state.StateStore;
import io.lakegate.server.system.DailySavings;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** The state of the lake, and where the money goes. Apart, so that neither waits for the other. */
final class OverviewRoutes {
  private static final int TOP_INSIGHTS = 10;

  private final LakeSurvey survey;
  private final Visibility visibility;
  private final StateStore state;
  private final ActiveQueries active;
  private final MaintenanceAgent agent;
  private final InstantSource clock;

  record Overview(
      String release,
      Instant surveyedAt,
      int tables,
      long healthy,
      long warning,
      long critical,
      long dataFiles,
      long smallFiles,
      long bytes,
      int runningQueries,
      boolean maintenancePaused,
      int insights,
      List<TableInsight> topInsights) {}

  enum Range {
    HOUR(60, Duration.ofMinutes(1)),
    DAY(48, Duration.ofMinutes(30)),
    WEEK(56, Duration.ofHours(3)),
    MONTH(30, Duration.ofDays(1));

    private final int steps;
    private final Duration step;

    Range(int steps, Duration step) {
      this.steps = steps;
      this.step = step;
    }
  }

  /**
   * Statements and estimated spend over time.
   *
   * @param times the start of each step, oldest first; each engine has a figure for every one
   */
  record Spend(
      long stepSeconds,
      List<Instant> times,
      List<EngineSeries> engines,
      Sum total,
      Saving routingSaving,
      Saving bytesSkipped) {}

  record EngineSeries(String engine, Sum total, List<Long> queries, List<Double> cost) {}

  record Saving(double estimate, String basis) {}

  OverviewRoutes(
      LakeSurvey survey,
      Visibility visibility,
      StateStore state,
      ActiveQueries active,
      MaintenanceAgent agent,
      InstantSource clock) {
    this.agent = agent;
    this.survey = survey;
    this.visibility = visibility;
    this.state = state;
    this.active = active;
    this.clock = clock;
  }

  List<ApiRoute> routes() {
    return List.of(
        ApiRoute.get("/api/v1/overview", AccessLevel.VIEWER, "Health tiers and the worst insights")
            .returns(Overview.class, this::overview),
        ApiRoute.get("/api/v1/spend", AccessLevel.VIEWER, "Statements, spend and savings by engine")
            .query("range", Range.class, "How far back: a day by default")
            .returns(
                Spend.class, call -> spend(call.choice("range", Range.class).orElse(Range.DAY))));
  }

  private Overview overview(ApiCall call) {
    Viewer viewer = visibility.of(call.identity());
    LakeSurvey.Survey surveyed = survey.current();
    List<TableHealth> tables = surveyed.only(viewer);
    List<TableInsight> insights = LakeRoutes.ranked(tables, viewer.seesValues());
    return new Overview(
        Release.VERSION,
        surveyed.at(),
        tables.size(),
        count(tables, Tier.HEALTHY),
        count(tables, Tier.WARNING),
        count(tables, Tier.CRITICAL),
        sum(tables, FileCounts::dataFiles),
        sum(tables, FileCounts::smallFiles),
        sum(tables, FileCounts::bytes),
        active.count(),
        agent.wasPaused(),
        insights.size(),
        insights.stream().limit(TOP_INSIGHTS).toList());
  }

  private static long count(List<TableHealth> tables, Tier tier) {
    return tables.stream().filter(table -> table.tier() == tier).count();
  }

  private static long sum(List<TableHealth> tables, ToLongFunction<FileCounts> figure) {
    return tables.stream().map(table -> table.observed().shape().files()).mapToLong(figure).sum();
  }

  private Spend spend(Range range) {
    state.events().flush();
    long step = range.step.toSeconds();
    Instant from =
        Instant.ofEpochSecond((clock.instant().getEpochSecond() / step - range.steps + 1) * step);
    List<Instant> times =
        Stream.iterate(from, time -> time.plus(range.step)).limit(range.steps).toList();
    Map<Slot, Sum> sums = state.engineUse().since(from, range.step);
    List<EngineSeries> engines =
        sums.keySet().stream()
            .map(Slot::engine)
            .distinct()
            .sorted()
            .map(engine -> series(engine, times, sums))
            .toList();
    Sum total = engines.stream().map(EngineSeries::total).reduce(Sum.ZERO, Sum::plus);
    return new Spend(
        step,
        times,
        engines,
        total,
        new Saving(total.baselineCost() - total.cost(), DailySavings.Source.ROUTING.basis()),
        new Saving(
            state.avoidedWork().bySorting(from).stream().mapToDouble(AvoidedWork.Day::bytes).sum(),
            DailySavings.Source.LAYOUT.basis()));
  }

  private static EngineSeries series(String engine, List<Instant> times, Map<Slot, Sum> sums) {
    List<Sum> steps =
        times.stream().map(time -> sums.getOrDefault(new Slot(time, engine), Sum.ZERO)).toList();
    return new EngineSeries(
        engine,
        steps.stream().reduce(Sum.ZERO, Sum::plus),
        steps.stream().map(Sum::queries).toList(),
        steps.stream().map(Sum::cost).toList());
  }
}
