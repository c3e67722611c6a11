package io.lakegate.server.admin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import io.lakegate.api.query.QueryTrace;
import io.lakegate.api.query.Shape;
import io.lakegate.api.query.StatementKind;
import io.lakegate.engine.Capability;
import io.lakegate.pipeline.endpoint.Endpoint;
import io.lakegate.pipeline.endpoint.PooledEngine;
import io.lakegate.routing.Match;
import io.lakegate.routing.RouteReplay;
import io.lakegate.routing.RouteReplay.Past;
import io.lakegate.routing.RouteReplay.Result;
import io.lakegate.routing.Work;
import io.lakegate.server.config.EditableSection;
import io.lakegate.server.http.AccessLevel;
import io.lakegate.server.http.ApiCall;
import io.lakegate.server.http.ApiRoute;
import io.lakegate.server.reload.LiveConfig;
import io.lakegate.server.state.QueryFilter;
import io.lakegate.server.state.QueryHistory;
import io.lakegate.server.state.StateStore;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Routes recent statements under the rules in force and under a draft, and compares. */
final class WhatIf {
  private static final int DEFAULT_QUERIES = 1000;
  private static final int MAX_QUERIES = 10_000;
  private static final int MAX_EXAMPLES = 100;
  private static final Set<StatementKind> CHANGES_ROWS =
      Set.of(StatementKind.UPDATE, StatementKind.DELETE, StatementKind.MERGE);
  private static final String BASIS =
      "An estimate: each statement is routed again from its recorded scan and the router's timings,"
          + " at today's prices. An engine that was never asked to run it is taken to be able to.";

  private final StateStore state;
  private final LiveConfig live;
  private final Visibility visibility;

  /**
   * The outcome of a replay.
   *
   * @param examples the newest of the statements that move
   */
  record Replay(
      int replayed,
      int moved,
      double costBefore,
      double costAfter,
      double costChange,
      List<Flow> flows,
      List<Move> examples,
      String basis) {}

  /** The statements that move the same way. An engine is null where they are refused. */
  record Flow(@Nullable String from, @Nullable String to, int queries, double costChange) {
    Flow plus(Flow other) {
      return new Flow(from, to, queries + other.queries, costChange + other.costChange);
    }
  }

  record Move(QueryView query, Result before, Result after) {}

  WhatIf(StateStore state, LiveConfig live, Visibility visibility) {
    this.state = state;
    this.live = live;
    this.visibility = visibility;
  }

  ApiRoute route() {
    return ApiRoute.post(
            "/api/v1/routing-rules/what-if",
            AccessLevel.VIEWER,
            "Check draft rules, and replay recent statements against them; changes nothing")
        .query("queries", Integer.class, "How many to replay: 1000 by default, and up to 10000")
        .accepts(ArrayNode.class)
        .returns(Replay.class, this::replay);
  }

  private Replay replay(ApiCall call) {
    Viewer viewer = visibility.of(call.identity());
    JsonNode draft = call.body(JsonNode.class);
    SettingsRoutes.check(EditableSection.ROUTING_RULES, draft, live);
    RouteReplay underCurrent = new RouteReplay(live.rules());
    RouteReplay underDraft = new RouteReplay(EditableSection.storedRules(draft, live.config()));
    Map<String, Endpoint> endpoints = live.endpoints().byName();
    List<Move> moves = new ArrayList<>();
    int replayed = 0;
    double costBefore = 0;
    double costAfter = 0;
    for (QueryHistory.Entry query : recent(call, viewer)) {
      Past past = past(query, endpoints.get(query.caller().endpoint())).orElse(null);
      if (past == null) {
        continue;
      }
      Result before = underCurrent.route(past);
      Result after = underDraft.route(past);
      replayed++;
      costBefore += before.cost();
      costAfter += after.cost();
      if (!Objects.equals(before.engine(), after.engine()) || before.refused() != after.refused()) {
        moves.add(new Move(QueryView.of(query, viewer), before, after));
      }
    }
    Collections.reverse(moves);
    return new Replay(
        replayed,
        moves.size(),
        costBefore,
        costAfter,
        costAfter - costBefore,
        flows(moves),
        moves.subList(0, Math.min(moves.size(), MAX_EXAMPLES)),
        BASIS);
  }

  /** Oldest first, as a warehouse would bill them. */
  private List<QueryHistory.Entry> recent(ApiCall call, Viewer viewer) {
    int count = (int) call.number("queries", DEFAULT_QUERIES, 1, MAX_QUERIES);
    state.events().flush();
    return state.queries().page(QueryFilter.ALL, Long.MAX_VALUE, count).stream()
        .map(Map.Entry::getValue)
        .filter(viewer::sees)
        .sorted(Comparator.comparing(QueryHistory.Entry::startedAt))
        .toList();
  }

  private static List<Flow> flows(List<Move> moves) {
    Map<Flow, Flow> flows = new LinkedHashMap<>();
    for (Move move : moves) {
      String from = move.before().engine();
      String to = move.after().engine();
      double change = move.after().cost() - move.before().cost();
      flows.merge(new Flow(from, to, 0, 0), new Flow(from, to, 1, change), Flow::plus);
    }
    return flows.values().stream().sorted(Comparator.comparing(Flow::queries).reversed()).toList();
  }

  private static Optional<Past> past(QueryHistory.Entry query, @Nullable Endpoint endpoint) {
    QueryTrace trace = query.trace();
    QueryTrace.Subject seen = trace.subject();
    if (seen == null || endpoint == null || query.shape() == null) {
      return Optional.empty();
    }
    Shape shape = Shape.valueOf(query.shape().toUpperCase(Locale.ROOT));
    Work work = new Work(query.fingerprint(), shape, seen.size());
    QueryTrace.Ranking ranking = trace.ranking();
    boolean routed =
        ranking != null
            ? !ranking.local()
            : query.status().equals("denied")
                && !seen.tables().isEmpty()
                && seen.kind() != StatementKind.DDL
                && seen.kind() != StatementKind.CALL;
    List<QueryTrace.Option> options = ranking == null ? List.of() : ranking.options();
    return Optional.of(
        new Past(
            query.startedAt(),
            new Match.Subject(
                query.caller(),
                seen.groups(),
                seen.kind(),
                shape,
                seen.tables(),
                seen.size().bytes()),
            endpoint.policy().goal(),
            ranking == null ? null : ranking.pinned(),
            routed
                ? endpoint.pool().stream()
                    .map(each -> run(each, work, seen.kind(), options))
                    .toList()
                : List.of()));
  }

  private static RouteReplay.Run run(
      PooledEngine engine, Work work, StatementKind kind, List<QueryTrace.Option> options) {
    boolean unfit =
        (CHANGES_ROWS.contains(kind) && !engine.engine().can(Capability.MODIFY_TABLES))
            || options.stream()
                .anyMatch(
                    then -> then.engine().equals(engine.name()) && then.estimatedMs() == null);
    return new RouteReplay.Run(
        engine.tracker().profile(), engine.tracker().millisAlone(work), unfit ? "unfit" : null);
  }
}
