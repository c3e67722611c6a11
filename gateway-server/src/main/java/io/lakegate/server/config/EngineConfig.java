package io.lakegate.server.config;

import io.lakegate.engine.remote.RemoteConfig;
import io.lakegate.routing.Price;

/** One entry of {@code engines}. */
public record EngineConfig(String name, Backend backend, Price price) {
  public sealed interface Backend {}

  /** An embedded DuckDB. Sizes are in bytes. */
  public record DuckDb(long memory, int threads, long maxSpill) implements Backend {
    public static final DuckDb DEFAULT =
        new DuckDb(2L << 30, Runtime.getRuntime().availableProcessors(), 100L << 30);
  }

  public record Remote(RemoteConfig config) implements Backend {}
}
