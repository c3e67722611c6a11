package io.lakegate.server.reload;

import static java.util.Objects.requireNonNull;

import io.lakegate.engine.Engine;
import io.lakegate.engine.duckdb.DuckDbEngine;
import io.lakegate.engine.remote.RemoteEngine;
import io.lakegate.lake.Lakehouse;
import io.lakegate.lake.duckdb.DuckDbConfig;
import io.lakegate.pipeline.ActiveQueries;
import io.lakegate.pipeline.endpoint.PooledEngine;
import io.lakegate.routing.EngineProfile;
import io.lakegate.routing.EngineTracker;
import io.lakegate.routing.Limits;
import io.lakegate.routing.Price;
import io.lakegate.routing.Speed;
import io.lakegate.routing.Timings;
import io.lakegate.server.LogSecrets;
import io.lakegate.server.config.EngineConfig;
import io.lakegate.sql.analyzer.SqlAnalyzer;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The configured engines, started. None is reached over the network until it is running. */
public final class Engines implements AutoCloseable {
  /** The DuckDB of a gateway that is configured with none. No configured name has a bracket. */
  private static final EngineConfig IMPLICIT =
      new EngineConfig("(embedded)", EngineConfig.DuckDb.defaults(1), Price.FREE, Limits.DEFAULT);

  /** Covers a statement that has taken its endpoint and is not yet among the active ones. */
  private static final Duration GRACE = Duration.ofSeconds(5);

  private final Timings timings;
  private final List<Retired> retired = new ArrayList<>();
  private final Lakehouse lakehouse;
  private final Path spill;
  private final Clock clock;

  /** The embedded DuckDB comes first. */
  private volatile Map<EngineConfig, PooledEngine> running = Map.of();

  private int generation;

  private record Retired(Engine engine, Instant unusedBy) {}

  public Engines(Lakehouse lakehouse, Path spill, Timings timings, Clock clock) {
    this.timings = timings;
    this.lakehouse = lakehouse;
    this.spill = spill;
    this.clock = clock;
  }

  /**
   * Makes these the engines, or fails and changes nothing. One whose settings are the same goes on
   * as it is. Any other is left to finish its statements, until {@link #closeRetired}.
   */
  public synchronized void start(List<EngineConfig> configs) {
    EngineConfig first =
        configs.stream()
            .filter(config -> config.backend() instanceof EngineConfig.DuckDb)
            .findFirst()
            .orElse(IMPLICIT);
    // The remote engines hold on to the embedded one.
    boolean sameEmbedded = running.keySet().stream().limit(1).anyMatch(first::equals);
    Map<EngineConfig, PooledEngine> kept = sameEmbedded ? running : Map.of();
    Map<EngineConfig, PooledEngine> next = new LinkedHashMap<>();
    generation++;
    try {
      for (EngineConfig config :
          Stream.concat(Stream.of(first), configs.stream()).distinct().toList()) {
        PooledEngine engine = kept.get(config);
        next.put(config, engine != null ? engine : start(config, next.get(first)));
      }
    } catch (RuntimeException e) {
      retire(next, running);
      throw e;
    }
    retire(running, next);
    running = next;
  }

  private void retire(
      Map<EngineConfig, PooledEngine> all, Map<EngineConfig, PooledEngine> staying) {
    for (PooledEngine engine : all.values()) {
      if (!staying.containsValue(engine)) {
        retired.add(0, new Retired(engine.engine(), clock.instant().plus(GRACE)));
      }
    }
  }

  /** Closes the replaced engines that no active statement can still be using. */
  public synchronized void closeRetired(ActiveQueries active) {
    for (Retired each : List.copyOf(retired)) {
      if (each.unusedBy().isBefore(clock.instant()) && !active.anyBeganBefore(each.unusedBy())) {
        retired.remove(each);
        each.engine().close();
      }
    }
  }

  /** What the DuckDB engines may take together. */
  public long memory() {
    return running.keySet().stream()
        .mapToLong(
            config -> config.backend() instanceof EngineConfig.DuckDb duckDb ? duckDb.memory() : 0)
        .sum();
  }

  public List<PooledEngine> all() {
    return List.copyOf(running.values());
  }

  PooledEngine named(String name) {
    return find(name).orElseThrow();
  }

  private Optional<PooledEngine> find(String name) {
    return running.values().stream().filter(engine -> engine.name().equals(name)).findFirst();
  }

  /**
   * The first DuckDB. It stores the rows that remote engines compute, and answers what needs no
   * lake.
   */
  public PooledEngine embedded() {
    return running.values().iterator().next();
  }

  private PooledEngine start(EngineConfig config, @Nullable PooledEngine embedded) {
    Engine engine;
    Speed speed;
    if (config.backend() instanceof EngineConfig.DuckDb duckDb) {
      DuckDbConfig limits =
          new DuckDbConfig(
              duckDb.memory(),
              duckDb.threads(),
              spill.resolve(generation == 1 ? config.name() : config.name() + "." + generation),
              duckDb.maxSpill(),
              lakehouse.localFolders());
      engine = new DuckDbEngine(config.name(), limits, SqlAnalyzer.hostFunction(clock));
      speed = Speed.embedded(duckDb.threads(), duckDb.memory());
    } else {
      EngineConfig.Remote remote = (EngineConfig.Remote) config.backend();
      LogSecrets.add(remote.config().settings().secrets());
      engine =
          new RemoteEngine(remote.config(), lakehouse, requireNonNull(embedded).engine(), clock);
      speed = Speed.remote(remote.cores());
    }
    PooledEngine pooled =
        new PooledEngine(
            engine,
            new EngineTracker(
                new EngineProfile(config.name(), speed, config.price(), config.limits()),
                timings,
                clock));
    if (find(config.name()).filter(old -> old.tracker().status().draining()).isPresent()) {
      pooled.tracker().drain();
    }
    return pooled;
  }

  @Override
  public synchronized void close() {
    retire(running, Map.of());
    retired.forEach(each -> each.engine().close());
    retired.clear();
  }
}
