package io.lakegate.server.config;

import io.lakegate.engine.trino.TrinoConfig;
import io.lakegate.pipeline.endpoint.PassThrough;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An endpoint's {@code pass-through} and {@code offload}. */
final class PassThroughReader {
  private static final String KEY = "pass-through";

  private PassThroughReader() {}

  static GatewayConfig.@Nullable Cluster read(Section endpoint, List<EngineConfig> engines) {
    if (!endpoint.filled(KEY, "offload").has(KEY)) {
      if (endpoint.has("offload")) {
        throw endpoint.error("offload", "this only applies with pass-through");
      }
      return null;
    }
    List<String> names = engines.stream().map(EngineConfig::name).toList();
    String name = endpoint.reference(KEY, "engine", names);
    if (!(engines.get(names.indexOf(name)).backend() instanceof EngineConfig.Remote remote
        && remote.config() instanceof TrinoConfig trino)) {
      throw endpoint.error(KEY, "\"" + name + "\" must be an engine with type: trino");
    } else if (endpoint.flag("native-sql", false)) {
      throw endpoint.error(KEY, "an endpoint has either this or native-sql");
    } else if (endpoint.has("statements")) {
      throw endpoint.error(
          "statements",
          "what is passed through is never analyzed, so this could not be enforced; use the cluster's access rules");
    }
    return new GatewayConfig.Cluster(
        trino.settings(), endpoint.choice("offload", PassThrough.Offload.VERIFIED));
  }
}
