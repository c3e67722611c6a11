package io.lakegate.server.admin;

import io.lakegate.agent.MaintenanceAgent;
import io.lakegate.api.session.QueryService;
import io.lakegate.lake.Lakehouse;
import io.lakegate.pipeline.ActiveQueries;
import io.lakegate.pipeline.QueryPipeline;
import io.lakegate.server.Ticker;
import io.lakegate.server.config.EditableSection;
import io.lakegate.server.console.ConsoleRoutes;
import io.lakegate.server.http.AccessLevel;
import io.lakegate.server.http.ApiRoute;
import io.lakegate.server.metrics.Metrics;
import io.lakegate.server.reload.ConfigWatcher;
import io.lakegate.server.reload.LiveConfig;
import io.lakegate.server.state.EngineUse;
import io.lakegate.server.state.EventQueue;
import io.lakegate.server.state.StateStore;
import io.lakegate.server.system.DailySavings;
import io.lakegate.server.webhook.Webhook;
import io.lakegate.server.webhook.Webhooks;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Puts the admin API together, and runs the chores behind it. */
public final class Administration implements AutoCloseable {
  private static final Duration SECOND = Duration.ofSeconds(1);
  private static final Duration TRIM_PAUSE = Duration.ofMinutes(10);
  private static final String PROMETHEUS = "text/plain; version=0.0.4; charset=utf-8";

  private final Parts parts;
  private final Metrics metrics;
  private final LakeSurvey survey;
  private final Jobs jobs;
  private final Ticker ticker = new Ticker();

  /** The parts of the gateway that the API shows and changes. */
  public record Parts(
      LiveConfig live,
      ConfigWatcher file,
      StateStore state,
      Lakehouse lake,
      Visibility visibility,
      MaintenanceAgent agent,
      QueryPipeline pipeline,
      QueryService sessions,
      Clock clock) {}

  public Administration(Parts parts, MaintenanceFeed feed, Metrics metrics, Webhooks webhooks) {
    this.parts = parts;
    this.metrics = metrics;
    this.survey = new LakeSurvey(parts.lake(), parts.agent(), parts.clock());
    this.jobs =
        new Jobs(
            parts.agent().procedures(),
            parts.pipeline()::condition,
            parts.state().jobs(),
            parts.clock());
    Alerts alerts = new Alerts(webhooks, parts.state().alerts());
    List.of(survey, jobs, alerts, metrics).forEach(feed::add);
    registerMetrics();
    ticker.every(SECOND, "grade the tables", survey::renewIfWanted);
    ticker.every(SECOND, "store the progress of jobs", jobs::report);
    ticker.every(TRIM_PAUSE, "remove old events", this::trim);
    if (parts.live().config().webhooks().stream()
        .anyMatch(hook -> hook.events().contains(Webhook.Event.INSIGHT_CRITICAL))) {
      ticker.every(
          parts.agent().config().interval(),
          "look for critical insights",
          () -> alerts.look(survey.current().all()));
    }
  }

  public List<ApiRoute> routes() {
    StateStore state = parts.state();
    LiveConfig live = parts.live();
    ActiveQueries active = parts.pipeline().active();
    TableLookup lookup = new TableLookup(parts.lake());
    Visibility visibility = parts.visibility();
    List<ApiRoute> routes = new ArrayList<>(ConsoleRoutes.routes());
    routes.addAll(
        new OverviewRoutes(survey, visibility, state, active, parts.agent(), parts.clock())
            .routes());
    for (EditableSection section : EditableSection.values()) {
      routes.addAll(new SettingsRoutes(section, state.settings(), live).routes());
    }
    routes.add(new PolicyWhatIf(survey, parts.agent(), live, visibility).route());
    routes.add(new WhatIf(state, live, visibility).route());
    routes.addAll(new GatewayRoutes(live, parts.file()).routes());
    routes.addAll(new AgentRoutes(parts.agent(), visibility).routes());
    DailySavings savings =
        new DailySavings(state, table -> parts.agent().config().policyFor(table));
    routes.addAll(new PlanRoutes(parts.agent(), savings, visibility).routes());
    routes.addAll(new QueryRoutes(state, active, visibility).routes());
    routes.add(new ExplainRoutes(parts.sessions()).route());
    routes.addAll(new LakeRoutes(survey, lookup, visibility, state.maintenance()).routes());
    routes.addAll(new TableRoutes(lookup, visibility, survey, parts.agent(), state).routes());
    routes.addAll(new JobRoutes(jobs, state.jobs(), lookup, visibility).routes());
    routes.add(
        ApiRoute.get("/metrics", AccessLevel.VIEWER, "Metrics for Prometheus")
            .writes(PROMETHEUS, call -> call.context().result(scrape())));
    return routes;
  }

  private void registerMetrics() {
    metrics.gauge(
        "queries.running", "Statements that have not ended", parts.pipeline().active()::count);
    metrics.gauge(
        "config.valid",
        "0 while the configuration file has a fault that keeps it from being reloaded",
        () -> parts.file().status().error() == null ? 1 : 0);
    metrics.gauge(
        "maintenance.paused",
        "1 while the agent is paused",
        () -> parts.agent().wasPaused() ? 1 : 0);
    for (EditableSection section : EditableSection.values()) {
      metrics.gauge(
          "settings.version",
          "The version that this replica applies",
          () -> parts.live().version(section),
          "section",
          section.key());
    }
    metrics.counter(
        "history.dropped",
        "Statements that are missing from the history",
        parts.state().events(),
        EventQueue::dropped);
  }

  private String scrape() {
    metrics.note(parts.live().engines());
    survey.known().ifPresent(known -> metrics.noteHealth(known.all()));
    return metrics.scrape();
  }

  private void trim() {
    Instant now = parts.clock().instant();
    Instant oldest = now.minus(parts.live().config().admin().keepEventsFor());
    parts.state().maintenance().removeBefore(oldest);
    parts.state().jobs().removeBefore(oldest);
    parts.state().engineUse().removeBefore(now.minus(EngineUse.KEPT));
  }

  @Override
  public void close() {
    try (jobs) {
      ticker.close();
    }
  }
}
