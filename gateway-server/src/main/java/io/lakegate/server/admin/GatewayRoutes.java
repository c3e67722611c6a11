package io.lakegate.server.admin;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.query.StatementKind;
import io.lakegate.guard.GuardConfig;
import io.lakegate.pipeline.endpoint.PassThrough;
import io.lakegate.pipeline.endpoint.PooledEngine;
import io.lakegate.routing.EndpointPolicy;
import io.lakegate.routing.EngineProfile;
import io.lakegate.routing.EngineTracker;
import io.lakegate.routing.Goal;
import io.lakegate.server.config.ConfigException;
import io.lakegate.server.config.GatewayConfig;
import io.lakegate.server.http.AccessLevel;
import io.lakegate.server.http.ApiCall;
import io.lakegate.server.http.ApiRoute;
import io.lakegate.server.http.Problem;
import io.lakegate.server.reload.ConfigWatcher;
import io.lakegate.server.reload.ConfigWatcher.ReloadStatus;
import io.lakegate.server.reload.LiveConfig;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The endpoints and engines of this replica, and its configuration file. */
final class GatewayRoutes {
  private static final String ENGINES = "/api/v1/engines";

  private final LiveConfig live;
  private final ConfigWatcher file;

  /** A timeout of 0 is none. */
  record EndpointView(
      String name,
      String catalog,
      List<String> engines,
      Goal.Optimize optimize,
      long latencyTargetMs,
      int priority,
      List<StatementKind> statements,
      long statementTimeoutMs,
      boolean nativeSql,
      @Nullable String passThrough,
      PassThrough.@Nullable Offload offload,
      boolean readOnly,
      boolean guarded) {}

  record EngineView(
      String name,
      EngineDialect dialect,
      PooledEngine.State state,
      @Nullable String problem,
      int running,
      int queued,
      int maxConcurrent,
      double pricePerHour,
      double pricePerTb) {}

  GatewayRoutes(LiveConfig live, ConfigWatcher file) {
    this.live = live;
    this.file = file;
  }

  List<ApiRoute> routes() {
    return List.of(
        ApiRoute.get("/api/v1/endpoints", AccessLevel.VIEWER, "The endpoints")
            .returnsPage(
                EndpointView.class,
                call ->
                    call.page(
                        live.config().endpoints().stream().map(GatewayRoutes::view).toList())),
        ApiRoute.get(ENGINES, AccessLevel.VIEWER, "The engines, their health and their load")
            .returnsPage(
                EngineView.class,
                call -> call.page(live.engines().stream().map(GatewayRoutes::view).toList())),
        ApiRoute.get(ENGINES + "/{engine}", AccessLevel.VIEWER, "One engine")
            .returns(EngineView.class, call -> view(engine(call))),
        ApiRoute.post(
                ENGINES + "/{engine}/drain",
                AccessLevel.ADMIN,
                "Let an engine finish its statements, and send it no more")
            .returns(EngineView.class, call -> change(call, EngineTracker::drain)),
        ApiRoute.post(ENGINES + "/{engine}/resume", AccessLevel.ADMIN, "Use a drained engine again")
            .returns(EngineView.class, call -> change(call, EngineTracker::resume)),
        ApiRoute.get("/api/v1/reload", AccessLevel.ADMIN, "Whether the file as it stands applies")
            .returns(ReloadStatus.class, call -> file.status()),
        ApiRoute.post("/api/v1/reload", AccessLevel.ADMIN, "Read the configuration file again now")
            .returns(ReloadStatus.class, call -> reload()));
  }

  private ReloadStatus reload() {
    try {
      ReloadStatus status = file.reload();
      live.refresh();
      return status;
    } catch (ConfigException e) {
      throw Problem.conflict(String.valueOf(e.getMessage()));
    }
  }

  private EngineView change(ApiCall call, Consumer<EngineTracker> change) {
    PooledEngine engine = engine(call);
    change.accept(engine.tracker());
    return view(engine);
  }

  private PooledEngine engine(ApiCall call) {
    String name = call.path("engine");
    return live.engines().stream()
        .filter(engine -> engine.name().equals(name))
        .findFirst()
        .orElseThrow(() -> Problem.notFound("There is no engine \"" + name + "\"."));
  }

  private static EngineView view(PooledEngine engine) {
    EngineTracker.Status status = engine.tracker().status();
    EngineProfile profile = engine.tracker().profile();
    return new EngineView(
        engine.name(),
        engine.engine().dialect(),
        engine.state(),
        engine.problem(),
        status.running(),
        status.queued(),
        profile.limits().maxConcurrent(),
        profile.price().perHour(),
        profile.price().perTerabyte());
  }

  private static EndpointView view(GatewayConfig.Endpoint endpoint) {
    EndpointPolicy policy = endpoint.policy();
    GatewayConfig.Cluster cluster = endpoint.passThrough();
    return new EndpointView(
        endpoint.name(),
        endpoint.catalog(),
        endpoint.engines(),
        policy.goal().optimize(),
        policy.goal().latencyTarget().toMillis(),
        policy.priority(),
        policy.statements(),
        policy.statementTimeout().toMillis(),
        policy.nativeSql(),
        cluster == null ? null : cluster.settings().name(),
        cluster == null ? null : cluster.offload(),
        endpoint.guards().endpoint().readOnly(),
        !endpoint.guards().endpoint().equals(GuardConfig.NONE));
  }
}
