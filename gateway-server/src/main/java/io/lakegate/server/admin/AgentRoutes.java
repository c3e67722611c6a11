package io.lakegate.server.admin;

import io.lakegate.agent.MaintenanceAgent;
import io.lakegate.agent.trash.Trash;
import io.lakegate.api.table.TableName;
import io.lakegate.server.http.AccessLevel;
import io.lakegate.server.http.ApiCall;
import io.lakegate.server.http.ApiRoute;
import io.lakegate.server.http.Page;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The agent's pause button, and the trash. */
final class AgentRoutes {
  private static final String PATH = "/api/v1/maintenance";

  private final MaintenanceAgent agent;
  private final Visibility visibility;

  record AgentStatus(
      String mode, boolean paused, @Nullable String pausedBy, @Nullable Instant pausedAt) {}

  record TrashView(
      String id,
      String kind,
      String catalogName,
      String schemaName,
      String tableName,
      long files,
      long bytes,
      Instant removedAt,
      @Nullable Instant purgeAt) {
    static TrashView of(Trash.Item item) {
      TableName table = item.table();
      return new TrashView(
          item.id(),
          item.kind(),
          table.catalog(),
          table.schema(),
          table.name(),
          item.files(),
          item.bytes(),
          item.removedAt(),
          item.purgeAt());
    }
  }

  AgentRoutes(MaintenanceAgent agent, Visibility visibility) {
    this.agent = agent;
    this.visibility = visibility;
  }

  List<ApiRoute> routes() {
    return List.of(
        ApiRoute.get(PATH, AccessLevel.VIEWER, "The agent's mode, and whether it is paused")
            .returns(AgentStatus.class, call -> status()),
        ApiRoute.post(
                PATH + "/pause", AccessLevel.ADMIN, "Stop the agent's changes on every replica")
            .returns(AgentStatus.class, call -> change(call, agent::pause)),
        ApiRoute.post(PATH + "/resume", AccessLevel.ADMIN, "Let the agent work again")
            .returns(AgentStatus.class, call -> change(call, agent::resume)),
        ApiRoute.get(
                "/api/v1/trash", AccessLevel.VIEWER, "Dropped tables and swept files, newest first")
            .returnsPage(TrashView.class, this::trash));
  }

  private AgentStatus change(ApiCall call, Consumer<String> change) {
    change.accept(call.identity().user());
    return status();
  }

  private AgentStatus status() {
    String mode = agent.config().mode().label();
    return agent
        .paused()
        .map(pause -> new AgentStatus(mode, true, pause.by(), pause.at()))
        .orElse(new AgentStatus(mode, false, null, null));
  }

  private Page<TrashView> trash(ApiCall call) {
    Predicate<TableName> shown = visibility.inTrash(call.identity());
    return call.page(
        agent.trash().list().stream()
            .filter(item -> shown.test(item.table()))
            .map(TrashView::of)
            .toList());
  }
}
