package io.lakegate.server.pipeline;

import io.lakegate.engine.Engine;
import io.lakegate.guard.Guards;
import java.util.List;

/**
 * An address that clients connect to.
 *
 * @param catalog the catalog of names that give none
 */
public record Endpoint(String name, String catalog, List<PooledEngine> pool, Guards guards) {
  public List<String> engineNames() {
    return pool.stream().map(member -> member.profile().name()).toList();
  }

  Engine engine(String engineName) {
    return pool.get(engineNames().indexOf(engineName)).engine();
  }
}
