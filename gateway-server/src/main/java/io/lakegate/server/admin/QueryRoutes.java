package io.lakegate.server.admin;

import io.lakegate.agent.config.TableNames;
import io.lakegate.api.query.QueryTrace;
import io.lakegate.guard.AuditEntry;
import io.lakegate.pipeline.ActiveQueries;
import io.lakegate.server.http.AccessLevel;
import io.lakegate.server.http.ApiCall;
import io.lakegate.server.http.ApiRoute;
import io.lakegate.server.http.Page;
import io.lakegate.server.http.Problem;
import io.lakegate.server.state.AuditTrail;
import io.lakegate.server.state.QueryFilter;
import io.lakegate.server.state.QueryHistory;
import io.lakegate.server.state.StateStore;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Running and past statements. */
final class QueryRoutes {
  private static final String PATH = "/api/v1/queries";
  private static final int MAX_VERDICTS = 20;
  private static final int MAX_SEARCH = 1000;

  private final StateStore state;
  private final ActiveQueries active;
  private final Visibility visibility;

  /**
   * A statement and what was decided about it. Messages may quote its constants, so those who may
   * not see its SQL get none.
   *
   * @param rule the routing rule that decided
   * @param route the engines, best first
   */
  record QueryDetail(
      QueryView query,
      List<String> tables,
      @Nullable String rule,
      List<QueryTrace.Option> route,
      List<GuardVerdict> verdicts,
      @Nullable String error) {}

  record GuardVerdict(
      Instant at,
      AuditEntry.Verdict verdict,
      @Nullable String reason,
      @Nullable String approvalId,
      @Nullable String decidedBy) {}

  QueryRoutes(StateStore state, ActiveQueries active, Visibility visibility) {
    this.state = state;
    this.active = active;
    this.visibility = visibility;
  }

  List<ApiRoute> routes() {
    return List.of(
        ApiRoute.get(PATH, AccessLevel.VIEWER, "Past statements or running ones, newest first")
            .query(
                "status", QueryView.Status.class, "Those that run are listed only when asked for")
            .query(
                "search", String.class, "A part of the SQL; only an admin searches that of others")
            .query("user", String.class, "Who sent it")
            .query("endpoint", String.class, "Where it was sent")
            .query("engine", String.class, "What ran it")
            .query(
                "fingerprint", String.class, "Equal for statements that differ only in constants")
            .query("from", Instant.class, "The earliest start")
            .query("to", Instant.class, "A time after the latest start")
            .query("minDurationMs", Long.class, "Leaves out quicker statements")
            .returnsPage(QueryView.class, this::list),
        ApiRoute.get(PATH + "/{id}", AccessLevel.VIEWER, "A statement, its route and its verdicts")
            .returns(QueryDetail.class, this::detail),
        ApiRoute.post(PATH + "/{id}/cancel", AccessLevel.ADMIN, "Stop a running statement")
            .returnsNothing(this::cancel));
  }

  private Page<QueryView> list(ApiCall call) {
    Viewer viewer = visibility.of(call.identity());
    QueryView.Status status = call.choice("status", QueryView.Status.class).orElse(null);
    String text = call.query("search").orElse(null);
    String user = call.query("user").orElse(null);
    if (text != null && text.length() > MAX_SEARCH) {
      throw Problem.badRequest("search may have up to " + MAX_SEARCH + " characters.");
    } else if (text != null && !viewer.seesValues()) {
      // Whether a search matches would give the text away, a letter at a time.
      if (user != null && !user.equals(viewer.user())) {
        throw Problem.forbidden("Only an admin may search the SQL of other users.");
      }
      user = viewer.user();
    }
    QueryFilter filter =
        new QueryFilter(
            text,
            user,
            call.query("endpoint").orElse(null),
            call.query("engine").orElse(null),
            status == null ? null : status.label(),
            call.query("fingerprint").orElse(null),
            call.time("from").orElse(null),
            call.time("to").orElse(null),
            call.number("minDurationMs", 0, 0, Integer.MAX_VALUE));
    if (status == QueryView.Status.RUNNING) {
      return call.page(
          active.list().stream()
              .map(QueryView::running)
              .filter(filter::matches)
              .filter(viewer::sees)
              .map(query -> QueryView.of(query, viewer))
              .toList());
    }
    state.events().flush();
    return call.page(
            below -> state.queries().page(filter, below, call.limit() + 1).stream(),
            Map.Entry::getKey,
            Map.Entry::getValue)
        .only(viewer::sees)
        .map(query -> QueryView.of(query, viewer));
  }

  private QueryDetail detail(ApiCall call) {
    Viewer viewer = visibility.of(call.identity());
    String id = call.path("id");
    QueryHistory.Entry query =
        active
            .find(id)
            .map(QueryView::running)
            .or(() -> past(id))
            .filter(viewer::sees)
            .orElseThrow(() -> unknown(id));
    boolean open = viewer.seesTextOf(query.caller());
    QueryTrace trace = query.trace();
    QueryTrace.Subject subject = trace.subject();
    QueryTrace.Ranking ranking = trace.ranking();
    return new QueryDetail(
        QueryView.of(query, viewer),
        subject == null
            ? List.of()
            : subject.tables().stream().distinct().map(TableNames::spell).toList(),
        trace.rule(),
        ranking == null
            ? List.of()
            : ranking.options().stream().map(each -> open ? each : withoutMessage(each)).toList(),
        verdicts(id, open),
        open ? trace.error() : null);
  }

  /** The router's own reasons hold only names. An objection may be an engine's message. */
  private static QueryTrace.Option withoutMessage(QueryTrace.Option option) {
    return option.estimatedMs() != null
        ? option
        : new QueryTrace.Option(option.engine(), false, "could not run it", null, null);
  }

  private List<GuardVerdict> verdicts(String id, boolean open) {
    List<GuardVerdict> verdicts = new ArrayList<>();
    AuditTrail.Filter filter = new AuditTrail.Filter(null, null, id, null);
    for (var row : state.audit().page(filter, Long.MAX_VALUE, MAX_VERDICTS)) {
      AuditEntry entry = row.getValue();
      verdicts.add(
          new GuardVerdict(
              entry.at(),
              entry.verdict(),
              open ? entry.reason() : null,
              entry.approvalId(),
              entry.decidedBy()));
    }
    Collections.reverse(verdicts);
    return verdicts;
  }

  private void cancel(ApiCall call) {
    String id = call.path("id");
    if (!active.cancel(id, "canceling statement at the request of an administrator")) {
      throw past(id).isPresent() ? Problem.conflict("The statement has ended.") : unknown(id);
    }
  }

  private Optional<QueryHistory.Entry> past(String id) {
    state.events().flush();
    return state.queries().find(id);
  }

  private static Problem unknown(String id) {
    return Problem.notFound("No statement " + id + " runs on this replica or is in the history.");
  }
}
