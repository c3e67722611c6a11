package io.lakegate.server.config;

import io.lakegate.engine.remote.RemoteConfig;
import io.lakegate.routing.Limits;
import io.lakegate.routing.Price;

/** One entry of {@code engines}. */
public record EngineConfig(String name, Backend backend, Price price, Limits limits) {
  public sealed interface Backend {}

  /** An embedded DuckDB. Sizes are in bytes. */
  public record DuckDb(long memory, int threads, long maxSpill) implements Backend {
    public static final DuckDb DEFAULT =
        new DuckDb(2L << 30, Runtime.getRuntime().availableProcessors(), 100L << 30);
  }

  /** An engine in another process. Its cores only serve the first guess at its speed. */
  public record Remote(RemoteConfig config, int cores) implements Backend {}
}
