package io.lakegate.pipeline.endpoint;

import io.lakegate.agent.work.RewriteCluster;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.engine.EngineQuery;
import io.lakegate.api.engine.EngineSql;
import io.lakegate.api.query.Caller;
import io.lakegate.api.table.Quoting;
import io.lakegate.api.table.TableName;
import io.lakegate.engine.Capability;
import io.lakegate.engine.Engine;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.function.Supplier;

/** Runs the agent's large rewrites as {@code ALTER TABLE … EXECUTE optimize}. */
public final class TrinoRewrites implements RewriteCluster {
  private static final Caller AGENT = new Caller("lakegate-maintenance", "", "", "");

  /** By default Trino takes statements of up to a million characters. */
  private static final int MAX_LIST_LENGTH = 900_000;

  private final Supplier<List<PooledEngine>> engines;

  public TrinoRewrites(Supplier<List<PooledEngine>> engines) {
    this.engines = engines;
  }

  @Override
  public Optional<Optimizer> optimizerOf(TableName table) {
    return engines.get().stream()
        .filter(pooled -> !pooled.tracker().status().draining())
        .map(PooledEngine::engine)
        .filter(engine -> engine.can(Capability.OPTIMIZE_FILES))
        .filter(engine -> engine.problem().isEmpty() && engine.refusalToModify(table).isEmpty())
        .findFirst()
        .map(engine -> new OnTrino(engine, table));
  }

  private record OnTrino(Engine engine, TableName table) implements Optimizer {
    @Override
    public String name() {
      return engine.name();
    }

    @Override
    public void optimize(List<String> locations, Cancellation cancellation) {
      for (int next = 0; next < locations.size(); ) {
        StringJoiner list = new StringJoiner(", ", "(", ")");
        while (next < locations.size() && list.length() < MAX_LIST_LENGTH) {
          list.add(Quoting.literal(locations.get(next++)));
        }
        EngineSql sql =
            new EngineSql(
                List.of(
                    "ALTER TABLE ",
                    " EXECUTE optimize(file_size_threshold => '1024GB') WHERE \"$path\" IN "
                        + list),
                List.of(EngineSql.TARGET));
        engine.modify(
            new EngineQuery(UUID.randomUUID().toString(), AGENT, sql, List.of(), List.of()),
            table,
            cancellation);
      }
    }
  }
}
