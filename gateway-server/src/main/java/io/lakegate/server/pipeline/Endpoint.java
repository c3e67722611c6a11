package io.lakegate.server.pipeline;

import io.lakegate.api.access.Identity;
import io.lakegate.engine.remote.NativeSession;
import io.lakegate.engine.remote.RemoteEngine;
import io.lakegate.guard.GuardStack;
import io.lakegate.routing.EndpointPolicy;
import io.lakegate.routing.Rule;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An address that clients connect to.
 *
 * @param catalog the catalog of names that give none
 * @param embedded answers what reads no lake table, if the pool has no DuckDB
 */
public record Endpoint(
    String name,
    String catalog,
    List<PooledEngine> pool,
    PooledEngine embedded,
    EndpointPolicy policy,
    List<Rule> rules,
    GuardStack guards) {
  /** Null unless the endpoint passes SQL through. */
  public @Nullable NativeSession openNativeSession() {
    return policy.nativeSql() ? ((RemoteEngine) pool.get(0).engine()).nativeSession() : null;
  }

  /** Whether a user's session can go on here. One with native SQL lives on its engine. */
  public boolean canReplace(Endpoint old, Identity user) {
    return policy.nativeSql()
        ? old.policy.nativeSql()
            && pool.equals(old.pool)
            && guards.of(user.user(), user.groups()).isEmpty()
        : !old.policy.nativeSql();
  }

  public List<String> engineNames() {
    return pool.stream().map(PooledEngine::name).toList();
  }
}
