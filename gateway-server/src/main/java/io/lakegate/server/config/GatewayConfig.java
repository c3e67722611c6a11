package io.lakegate.server.config;

import io.lakegate.agent.config.MaintenanceConfig;
import io.lakegate.engine.remote.RemoteSettings;
import io.lakegate.guard.GuardStack;
import io.lakegate.guard.privacy.PrivacyConfig;
import io.lakegate.pipeline.cache.ResultCacheConfig;
import io.lakegate.pipeline.endpoint.PassThrough;
import io.lakegate.routing.EndpointPolicy;
import io.lakegate.routing.Rule;
import io.lakegate.server.state.StateConfig;
import io.lakegate.server.webhook.Webhook;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A whole configuration, with its defaults filled in and every name known to resolve. */
public record GatewayConfig(
    Path dataDir,
    Listen listen,
    Duration drainTimeout,
    StateConfig state,
    List<Webhook> webhooks,
    LakeConfig lake,
    ResultCacheConfig resultCache,
    List<EngineConfig> engines,
    List<Endpoint> endpoints,
    SecurityConfig security,
    PrivacyConfig privacy,
    List<Rule> routingRules,
    AdminConfig admin,
    TelemetryConfig telemetry,
    MaintenanceConfig maintenance) {

  /** Port 0 takes any free one. */
  public record Listen(String host, int postgres, int mysql, int flight, int trino, int admin) {
    public static final Listen DEFAULT = new Listen("127.0.0.1", 5433, 3307, 32010, 8081, 8090);
  }

  public record Endpoint(
      String name,
      String catalog,
      List<String> engines,
      EndpointPolicy policy,
      GuardStack guards,
      @Nullable Cluster passThrough) {}

  /** An endpoint's {@code pass-through} engine, and its {@code offload}. */
  public record Cluster(RemoteSettings settings, PassThrough.Offload offload) {}
}
