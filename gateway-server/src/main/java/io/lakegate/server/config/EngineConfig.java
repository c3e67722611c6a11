package io.lakegate.server.config;

import io.lakegate.engine.remote.RemoteConfig;
import io.lakegate.lake.duckdb.process.Machine;
import io.lakegate.routing.Limits;
import io.lakegate.routing.Price;

/** One entry of {@code engines}. */
public record EngineConfig(String name, Backend backend, Price price, Limits limits) {
  public sealed interface Backend {}

  /** An embedded DuckDB. Sizes are in bytes. */
  public record DuckDb(long memory, int threads, long maxSpill) implements Backend {
    /** What fits the machine, for each of that many engines. */
    public static DuckDb defaults(int engines) {
      long memory = Machine.THIS.engineMemory(engines);
      return new DuckDb(memory, Machine.THIS.threads(memory), 100L << 30);
    }
  }

  /** An engine in another process. Its cores only serve the first guess at its speed. */
  public record Remote(RemoteConfig config, int cores) implements Backend {}
}
