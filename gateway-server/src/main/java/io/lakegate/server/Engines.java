package io.lakegate.server;

import static java.util.Objects.requireNonNull;

import io.lakegate.engine.Engine;
import io.lakegate.engine.duckdb.DuckDbEngine;
import io.lakegate.engine.remote.RemoteEngine;
import io.lakegate.lake.Lakehouse;
import io.lakegate.lake.duckdb.DuckDbConfig;
import io.lakegate.routing.EngineProfile;
import io.lakegate.routing.EngineTracker;
import io.lakegate.routing.Limits;
import io.lakegate.routing.Price;
import io.lakegate.routing.Speed;
import io.lakegate.routing.Timings;
import io.lakegate.server.config.EngineConfig;
import io.lakegate.server.pipeline.PooledEngine;
import io.lakegate.sql.SqlAnalyzer;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The configured engines, started. None is reached over the network until it is running. */
final class Engines implements AutoCloseable {
  /** The DuckDB of a gateway that is configured with none. No configured name has a bracket. */
  private static final EngineConfig IMPLICIT =
      new EngineConfig("(embedded)", EngineConfig.DuckDb.DEFAULT, Price.FREE, Limits.DEFAULT);

  private final Map<String, PooledEngine> byName = new LinkedHashMap<>();
  private final Timings timings = new Timings();
  private final Deque<Engine> started = new ArrayDeque<>();
  private final Lakehouse lakehouse;
  private final Path spill;
  private final Clock clock;
  private @Nullable PooledEngine embedded;

  Engines(Lakehouse lakehouse, Path spill, Clock clock) {
    this.lakehouse = lakehouse;
    this.spill = spill;
    this.clock = clock;
  }

  void start(List<EngineConfig> configs) {
    EngineConfig first =
        configs.stream()
            .filter(config -> config.backend() instanceof EngineConfig.DuckDb)
            .findFirst()
            .orElse(IMPLICIT);
    embedded = start(first);
    configs.stream().filter(config -> !config.equals(first)).forEach(this::start);
  }

  List<PooledEngine> all() {
    return List.copyOf(byName.values());
  }

  PooledEngine named(String name) {
    return requireNonNull(byName.get(name));
  }

  /**
   * The first DuckDB. It stores the rows that remote engines compute, and answers what needs no
   * lake.
   */
  PooledEngine embedded() {
    return requireNonNull(embedded);
  }

  private PooledEngine start(EngineConfig config) {
    Engine engine;
    Speed speed;
    if (config.backend() instanceof EngineConfig.DuckDb duckDb) {
      DuckDbConfig limits =
          new DuckDbConfig(
              duckDb.memory(),
              duckDb.threads(),
              spill.resolve(config.name()),
              duckDb.maxSpill(),
              lakehouse.localFolders());
      engine = new DuckDbEngine(config.name(), limits, SqlAnalyzer.hostFunction(clock));
      speed = Speed.embedded(duckDb.threads(), duckDb.memory());
    } else {
      EngineConfig.Remote remote = (EngineConfig.Remote) config.backend();
      LogSecrets.add(remote.config().settings().secrets());
      engine = new RemoteEngine(remote.config(), lakehouse, embedded().engine(), clock);
      speed = Speed.remote(remote.cores());
    }
    started.push(engine);
    PooledEngine pooled =
        new PooledEngine(
            engine,
            new EngineTracker(
                new EngineProfile(config.name(), speed, config.price(), config.limits()),
                timings,
                clock));
    byName.put(config.name(), pooled);
    return pooled;
  }

  @Override
  public void close() {
    started.forEach(Engine::close);
  }
}
