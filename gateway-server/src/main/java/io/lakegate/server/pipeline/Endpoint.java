package io.lakegate.server.pipeline;

import io.lakegate.engine.Engine;
import io.lakegate.guard.Guards;
import java.util.List;

/**
 * An address that clients connect to.
 *
 * @param catalog the catalog of names that give none
 * @param embedded answers what reads no lake table, if the pool has no DuckDB
 */
public record Endpoint(
    String name, String catalog, List<PooledEngine> pool, PooledEngine embedded, Guards guards) {
  public List<String> engineNames() {
    return pool.stream().map(member -> member.profile().name()).toList();
  }

  Engine engine(String engineName) {
    int index = engineNames().indexOf(engineName);
    return (index < 0 ? embedded : pool.get(index)).engine();
  }
}
