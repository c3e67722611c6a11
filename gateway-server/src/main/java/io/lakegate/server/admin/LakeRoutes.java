package io.lakegate.server.admin;

import io.lakegate.agent.health.Insight;
import io.lakegate.agent.health.Severity;
import io.lakegate.agent.health.TableHealth;
import io.lakegate.agent.health.Tier;
import io.lakegate.agent.store.MaintenanceEvent;
import io.lakegate.api.table.TableName;
import io.lakegate.server.http.AccessLevel;
import io.lakegate.server.http.ApiCall;
import io.lakegate.server.http.ApiRoute;
import io.lakegate.server.http.Page;
import io.lakegate.server.state.StoredMaintenanceLog;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Lists over the whole lake: tables, insights and events. */
final class LakeRoutes {
  private static final String FRESH =
      "Wait for a new survey; a large lake otherwise shows its last";

  private final LakeSurvey survey;
  private final TableLookup lookup;
  private final Visibility visibility;
  private final StoredMaintenanceLog events;

  record TableInsight(
      String table, Insight.Kind kind, Severity severity, String cause, String remedy) {}

  LakeRoutes(
      LakeSurvey survey, TableLookup lookup, Visibility visibility, StoredMaintenanceLog events) {
    this.survey = survey;
    this.lookup = lookup;
    this.visibility = visibility;
    this.events = events;
  }

  List<ApiRoute> routes() {
    return List.of(
        ApiRoute.get("/api/v1/tables", AccessLevel.VIEWER, "Tables and their health")
            .query("search", String.class, "A part of the full name")
            .query("tier", Tier.class, "Only this grade")
            .query("sort", TableSearch.Order.class, "Worst first by default")
            .query("fresh", Boolean.class, FRESH)
            .returnsPage(TableSummary.class, this::tables),
        ApiRoute.get(
                "/api/v1/insights", AccessLevel.VIEWER, "What is wrong, worst and hottest first")
            .query("severity", Severity.class, "Only this severity")
            .query("kind", Insight.Kind.class, "Only this kind")
            .query("fresh", Boolean.class, FRESH)
            .returnsPage(TableInsight.class, this::insights),
        ApiRoute.get(
                "/api/v1/events", AccessLevel.VIEWER, "What maintenance has done, newest first")
            .query("table", String.class, "Only this table")
            .query("operation", MaintenanceEvent.Operation.class, "Only this operation")
            .query("status", MaintenanceEvent.Status.class, "Only this outcome")
            .returnsPage(EventView.class, this::events));
  }

  static List<TableInsight> ranked(List<TableHealth> tables, boolean withValues) {
    return TableSearch.WORST_FIRST.apply(tables, withValues).stream()
        .flatMap(
            table ->
                table.insights().stream()
                    .map(
                        each ->
                            new TableInsight(
                                table.name(),
                                each.kind(),
                                each.severity(),
                                each.cause(),
                                each.remedy())))
        .sorted(Comparator.comparing(TableInsight::severity).reversed())
        .toList();
  }

  private Page<TableSummary> tables(ApiCall call) {
    Viewer viewer = visibility.of(call.identity());
    TableSearch search =
        new TableSearch(
            call.query("search").orElse(null),
            call.choice("tier", Tier.class).orElse(null),
            call.choice("sort", TableSearch.Order.class).orElse(TableSearch.Order.WORST));
    return call.page(search.apply(surveyed(call, viewer), viewer.seesValues()));
  }

  private Page<TableInsight> insights(ApiCall call) {
    Viewer viewer = visibility.of(call.identity());
    Optional<Severity> severity = call.choice("severity", Severity.class);
    Optional<Insight.Kind> kind = call.choice("kind", Insight.Kind.class);
    return call.page(
        ranked(surveyed(call, viewer), viewer.seesValues()).stream()
            .filter(insight -> severity.map(insight.severity()::equals).orElse(true))
            .filter(insight -> kind.map(insight.kind()::equals).orElse(true))
            .toList());
  }

  private List<TableHealth> surveyed(ApiCall call, Viewer viewer) {
    return (call.flag("fresh") ? survey.fresh() : survey.current()).only(viewer);
  }

  private Page<EventView> events(ApiCall call) {
    Viewer viewer = visibility.of(call.identity());
    TableName table = call.query("table").map(lookup::name).orElse(null);
    MaintenanceEvent.Operation operation =
        call.choice("operation", MaintenanceEvent.Operation.class).orElse(null);
    MaintenanceEvent.Status status =
        call.choice("status", MaintenanceEvent.Status.class).orElse(null);
    return call.page(
            below -> events.page(table, operation, status, below, call.limit() + 1).stream(),
            Map.Entry::getKey,
            Map.Entry::getValue)
        .only(event -> viewer.test(event.table()))
        .map(EventView::of)
        .map(event -> viewer.seesValues() ? event : event.forViewer());
  }
}
